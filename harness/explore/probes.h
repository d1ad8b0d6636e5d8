/* Faults that make a server promise something, and then test the promise. */
#pragma once

#include "harness/explore/planner.h"

/* FAILOVER loses nothing, and tells a blocked client of the demotion. */
void probe_failover(struct planner *planner);
/* One that no replica can take up leaves the primary taking writes. */
void probe_abandoned_failover(struct planner *planner);
/* CLIENT PAUSE holds writes and reaping for its whole time, and no longer. */
void probe_pause(struct planner *planner);
/* A primary refuses writes once its replicas are silent, and takes them when they are back. */
void probe_min_replicas(struct planner *planner);
/* What a node has said is on its disk, or has had time to put there, is there after a crash. */
void probe_durability(struct planner *planner);
void probe_replica_durability(struct planner *planner);
/* A value that is far larger than a workload's comes back whole from a file, and on a replica. */
void probe_large_value(struct planner *planner);
/* Keys and fields that nobody asks for again are reaped, in any database. */
void probe_reaping(struct planner *planner);
