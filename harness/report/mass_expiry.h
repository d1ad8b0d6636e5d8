/* When keys fell due fastest on a node, and how long their memory took to come free. */
#pragma once

#include "harness/history/history.h"

struct mass_expiry {
    int64_t start; /* up to a sample early, unless a clock was moved then */
    int64_t keys;  /* that fell due from then on */
    /* How long it took until 95% of their memory was free, which happens between two samples. */
    int64_t least_us;
    int64_t most_us; /* TIME_NEVER if the run ended first */
};

/* False if too few keys fell due to speak of it. */
bool mass_expiry_find(struct mass_expiry *expiry, const struct history *history, int node);
