/* Makes a failing plan as small as it can while it still fails in the same way. */
#pragma once

#include "harness/explore/workers.h"

struct counterexample {
    struct scenario plan;
    struct kind kind;
    struct trial trial; /* which has a failure of that kind */
};

struct shrinking {
    const struct subject *subject;
    const known_kinds *known;
    size_t workers;
    const char *scratch; /* a folder that it may make and fill */
};

/* It drops faults, nodes and settings, then replaces the workloads with their commands and drops
 * those. The plan's seed may change too: a smaller plan has other timing, and may need other luck
 * to meet the same bug. An interrupt leaves the smallest so far. */
void shrink(struct counterexample *example, const struct shrinking *shrinking);
