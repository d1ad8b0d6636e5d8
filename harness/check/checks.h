/* The checks, each in the file of its name. */
#pragma once

#include "harness/check/order/search.h"
#include "harness/check/states/follow.h"

/* Any may be NULL. */
struct check {
    /* It has nothing to judge unless a client sent one of these commands. */
    const char *only_with;
    /* Whether it will ask what keys held, which the search must then record. */
    bool (*needs_versions)(const struct facts *facts);
    /* Returns true when it has explained the surprise, so that no later check need hear it. */
    bool (*hear)(struct checking *checking, const struct surprise *surprise);
    bool hears_last; /* since it has an answer to every surprise */
    /* Called once, when every timeline is finished. */
    void (*judge)(struct checking *checking);
};

#define CHECK(id, file, ...) PART(file)
#define PART(file) extern const struct check file##_check;
#include "harness/check/check_table.h"

void linearizability_give_up(struct checking *checking, const struct search_failure *failure);

/* In coverage.c. Counts the evidence that units give, and the operations that none judged. */
void coverage_count(struct checking *checking);

/* In toll.c. Call it once the units are judged. */
struct write_toll toll_count(struct checking *checking);
