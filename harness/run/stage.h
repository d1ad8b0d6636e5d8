/* What steps and workloads act on: the cluster, the history, and what the harness has done to
 * each node so far. Only steps change it. */
#pragma once

#include "harness/run/cluster.h"

struct history;

enum node_state {
    NODE_DOWN,
    NODE_STARTING,
    NODE_RUNNING,
    NODE_PAUSED,
    NODE_ENDING, /* told to end, and not gone yet */
};

struct stage_node {
    enum node_state state;
    size_t upstream; /* the node that it follows, or NO_NODE for a primary */
};

struct stage {
    struct host *host;
    struct cluster *cluster;
    const struct scenario *scenario;
    struct history *history; /* NULL when nothing is recorded */
    struct mono_time started;
    uint64_t seed;
    struct stage_node nodes[SCENARIO_MAX_NODES];
    /* Where a client that follows failovers writes: the node that was promoted last. It may be
     * down, and other nodes may believe that they are primaries too. */
    size_t primary;
    int64_t clients; /* how many client numbers have been given out */
};

/* The time on the history's clock. */
static inline int64_t stage_time_us(const struct stage *stage)
{
    return mono_elapsed(stage->started, host_now(stage->host));
}

static inline const char *stage_node_name(const struct stage *stage, size_t node)
{
    return stage->scenario->nodes.items[node].name;
}

/* A number that no other client in the history has. */
static inline int64_t stage_new_client(struct stage *stage)
{
    return ++stage->clients;
}
