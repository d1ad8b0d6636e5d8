/* The seeds that stand for a conformance scenario, and not for a drawn plan. */
#pragma once

#include "harness/explore/subject.h"

enum {
    CONFORMANCE_STRIDE = 4 /* so seed 4 is the first scenario, seed 8 the second, and so on */
};

/* False if the seed stands for none, or the subject cannot run that one. */
bool conformance_plan(struct scenario *plan, int64_t seed, const struct subject *subject);
