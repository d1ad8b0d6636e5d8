/*
 * Looks for an order in which a timeline's units can have taken effect, and records the versions
 * that its keys go through on the way. sweep.h explains how.
 */
#pragma once

#include "harness/check/states/attempt.h"

enum search_trouble {
    SEARCH_NO_ORDER,
    SEARCH_OUT_OF_STEPS,
    SEARCH_OUT_OF_MEMORY,
    SEARCH_LOST_KEYS, /* scripts went on reaching keys that they had not been known to */
};

struct search_failure {
    enum search_trouble trouble;
    struct unit *unit;            /* that no order explains, or at which the search gave up */
    struct candidates candidates; /* what its keys may have held, if there is no order */
};

typedef ARRAY(struct search_failure) search_failures;

/* After a unit that no order explains, it forgets that unit's keys and goes on. */
search_failures search_timeline(struct checking *checking, struct timeline *timeline);
void search_failures_free(search_failures *failures);
