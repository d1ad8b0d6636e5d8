/*
 * The scenario that a seed stands for: a topology, settings and workloads, a minute of faults,
 * and then calm, in which every replica must catch up.
 */
#pragma once

#include "harness/scenario/scenario.h"

enum {
    PLAN_MIN_FAULTS = 3
};

/* Where a plan is to run. Each allows all that the one before it does. */
enum venue {
    VENUE_REAL_TIME,
    VENUE_VIRTUAL_TIME, /* adds power loss and disk faults */
    VENUE_SIMULATOR,    /* adds what only lapse-server has */
};

/* Who changes the roles: the plan itself, Sentinels, or the shards of a Cluster. */
enum plan_topology {
    PLAN_REPLICATION,
    PLAN_SENTINEL,
    PLAN_CLUSTER,
};

/* `workload`, if given, is the enum workload_kind of all its clients. */
struct scenario plan_draw(int64_t seed, enum venue venue, enum plan_topology topology,
                          struct optional workload);

/* How many of its steps are faults. */
int64_t plan_count_faults(const struct scenario *plan);
