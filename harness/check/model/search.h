/*
 * Looks for an order of a cell's accesses that agrees with their times and with the model.
 *
 * It goes through the history once, keeping every way of having got that far, and puts a write off
 * until some access closes (Lowe's just-in-time linearization). Three things keep the ways few: a
 * read takes effect as soon as it can; a blind write lets the other open writes pass unseen just
 * before it; and a way is dropped when another can do all that it can. If there are still too
 * many, it runs again with only the best, which can prove success, and with similar ones merged,
 * which can prove failure, each time with more room.
 */
#pragma once

#include "harness/check/model/model.h"
#include "harness/check/model/schedule.h"

enum search_result {
    SEARCH_FOUND,
    SEARCH_IMPOSSIBLE,
    SEARCH_OUT_OF_STEPS,
    SEARCH_OUT_OF_MEMORY,
};

struct search {
    const struct model *model;
    const struct schedule *schedule; /* arranged */
    const struct state_set *initial;
    uint64_t max_steps;
    size_t max_memory;

    /* If no order is found: the access that nothing explains, and what it could have found. */
    const struct access *culprit;
    struct state_set possible;
};

enum search_result search_run(struct search *search);
