/* Makes a failing plan as small as it can while it still fails in the same way. */
#pragma once

#include "harness/explore/workers.h"

struct counterexample {
    struct scenario plan;
    struct trial trial;
};

/* The plan's seed may change too: a smaller plan has other timing, and may need other luck to
 * meet the same bug. An interrupt leaves the smallest so far. */
void shrink(struct counterexample *example, const struct subject *subject, size_t workers);
