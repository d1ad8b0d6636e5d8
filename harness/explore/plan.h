/*
 * The scenario that a seed stands for: a topology, settings and workloads, a minute of faults,
 * and then calm, in which every replica must catch up.
 */
#pragma once

#include "harness/scenario/scenario.h"

enum {
    PLAN_MIN_FAULTS = 3
};

/* Without `is_simulated`, it leaves out what only the simulator or lapse-server can do.
 * `workload`, if given, is the enum workload_kind of all its clients. */
struct scenario plan_draw(int64_t seed, bool is_simulated, struct optional workload);

/* How many of its steps are faults. */
int64_t plan_count_faults(const struct scenario *plan);
