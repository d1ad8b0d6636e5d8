/* A scenario's nodes as lapse-server's own code on simulated machines, with one for the runner. */
#pragma once

#include "harness/cluster/sim/audit.h"
#include "harness/cluster/sim/plant.h"
#include "harness/cluster/sim/sim.h"
#include "harness/run/run.h"

/* `plant` may be NULL. The scenario must outlive the cluster. */
struct cluster *sim_cluster_new(const struct scenario *scenario, uint64_t seed,
                                const struct plant *plant);
/* Free the run first. */
void sim_cluster_free(struct cluster *cluster);

struct sim *sim_cluster_world(struct cluster *cluster);
/* Lets the next thing happen. */
void sim_cluster_turn(struct cluster *cluster);
struct audit *sim_cluster_audit(struct cluster *cluster);
const char *sim_cluster_log(struct cluster *cluster, size_t node);

/* Fails a completed run if its nodes broke one of the invariants in harness/cluster/sim/audit.h. */
void sim_cluster_report_breach(struct cluster *cluster, struct run_result *result);
