/*
 * A scenario's members on simulated machines, with one more for the runner. Each runs either
 * lapse-server's own code, in this process, or a real server in lockstep.
 */
#pragma once

#include "harness/cluster/sim/audit.h"
#include "harness/cluster/sim/plant.h"
#include "harness/cluster/sim/sim.h"
#include "harness/run/run.h"

struct sim_options {
    uint64_t seed;
    const char *server;        /* for the nodes that name none; NULL for lapse-server's own code */
    const struct plant *plant; /* in lapse-server's own code; may be NULL */
};

/* The scenario must outlive the cluster. */
struct cluster *sim_cluster_new(const struct scenario *scenario, const struct sim_options *options,
                                struct error *error);
/* Kills every member. Their logs stay. */
void sim_cluster_stop(struct cluster *cluster);
/* Free the run first. */
void sim_cluster_free(struct cluster *cluster);

struct sim *sim_cluster_world(struct cluster *cluster);
/* Lets the next thing happen. */
void sim_cluster_turn(struct cluster *cluster);
/* NULL, or why a real server could not be held in lockstep. The run is then void. */
const char *sim_cluster_obstacle(struct cluster *cluster);
struct audit *sim_cluster_audit(struct cluster *cluster);
const char *sim_cluster_log(struct cluster *cluster, size_t node);

/* Fails a completed run if its nodes broke one of the invariants in harness/cluster/sim/audit.h. */
void sim_cluster_report_breach(struct cluster *cluster, struct run_result *result);
