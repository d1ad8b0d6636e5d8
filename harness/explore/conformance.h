/* The seeds that stand for a conformance scenario, and not for a drawn plan. */
#pragma once

#include "harness/explore/subject.h"

enum {
    CONFORMANCE_STRIDE = 5 /* so seed 5 is the first scenario, seed 10 the second, and so on */
};

/* False if the seed stands for none, or the subject cannot run that one. */
bool conformance_plan(struct scenario *plan, int64_t seed, const struct subject *subject);
