/* The outcomes of one request, without repeats. */
#pragma once

#include "harness/model/attempt.h"

enum {
    RECENT_VALUES = 256
};

/* Where values are kept for good. A search runs one write many times, and gets one value. */
struct value_store {
    struct pool pool;
    const struct model_value *recent[RECENT_VALUES];
};

const struct model_value *value_store_keep(struct value_store *store,
                                           const struct model_value *value);

struct outcome_entry {
    struct model_touch *touches;
    size_t count;
    bool is_guess;
    struct outcome_entry *next;
    struct outcome_entry *next_in_bucket;
};

struct outcomes {
    struct value_store *store;
    struct pool *pool;
    struct outcome_entry *first;
    struct outcome_entry *last;
    size_t count;
    /* Most requests have few, which are not worth hashing. Later ones are in `buckets`. */
    struct outcome_entry *few;
    struct outcome_entry **buckets;
};

/* Adds what the attempt left, or widens an outcome that differs only by a neighbouring deadline.
 * Then what the attempt took from the store, since `mark`, is given back. */
void outcomes_add(struct outcomes *outcomes, const struct attempt *attempt, struct pool_mark mark);
