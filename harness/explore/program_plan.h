/* The scenario that a seed stands for when the clients are the user's own program. */
#pragma once

#include "harness/scenario/scenario.h"

struct program {
    const char *command; /* for a shell */
    int64_t duration_us; /* about how long it takes with no faults, or 0 if that is not known */
};

/* Three nodes, and faults of the kinds that production has, for as long as the program runs. If
 * its duration is not known, there are no faults. */
struct scenario program_plan_draw(int64_t seed, const struct program *program);
