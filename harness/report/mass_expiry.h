/* When keys fell due fastest on a node, and how long their memory took to come free. */
#pragma once

#include "harness/history/history.h"

/* It is read from samples, so `start` may be a sample early, and `freed_us` a sample too long. */
struct mass_expiry {
    int64_t start;
    int64_t keys;     /* that fell due from then on */
    int64_t freed_us; /* until 95% of it was free; TIME_NEVER if the run ended first */
};

/* False if too few keys fell due to speak of it. */
bool mass_expiry_find(struct mass_expiry *expiry, const struct history *history, int node);
