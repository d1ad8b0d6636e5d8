/* What steps and workloads act on: the cluster, the history, and what the harness has done to
 * each node so far. Only steps change it. */
#pragma once

#include "harness/cluster/cluster.h"
#include "harness/history/history.h"

/* The name under which Sentinels know the primary. */
#define SENTINEL_SERVICE "lapse"

enum node_state {
    NODE_DOWN,
    NODE_STARTING,
    NODE_RUNNING,
    NODE_PAUSED,
    NODE_ENDING, /* told to end, and not gone yet */
};

struct stage_node {
    enum node_state state;
    size_t upstream;     /* the node that it follows, or NODE_NONE for a primary */
    size_t shard;        /* in a Cluster */
    char *password;      /* see stage_password */
    bool has_plain_sync; /* it fell back on SYNC, so the ID and offset in its INFO mean nothing */
    /* On loopback, or 0 where clients go straight to the node: */
    uint16_t public_port;     /* that it tells others of */
    uint16_t client_port;     /* for the user's programs */
    uint16_t own_client_port; /* for steps and workloads */
};

struct links;

struct stage {
    struct host *host;
    struct cluster *cluster;
    struct links *links; /* while the run lasts */
    const struct scenario *scenario;
    struct history *history; /* which numbers the nodes as the scenario does */
    struct mono_time started;
    uint64_t seed;
    struct stage_node nodes[SCENARIO_MAX_NODES];
    /* Where a client that follows failovers writes: the node that was promoted last. It may be
     * down, and other nodes may believe that they are primaries too. */
    size_t primary;
    uint16_t primary_port; /* which leads the user's programs to that node */
    int connections;       /* how many have been made */
    char *password;        /* the cluster's, or NULL */
    bool is_password_generated;
};

/* The time on the history's clock. */
static inline int64_t stage_time_us(const struct stage *stage)
{
    return mono_elapsed(stage->started, host_now(stage->host));
}

static inline const char *stage_node_name(const struct stage *stage, size_t node)
{
    return scenario_member_name(stage->scenario, node);
}

static inline const struct server *stage_server(const struct stage *stage, size_t node)
{
    return stage->cluster->servers[node];
}

/* What a node or Sentinel asks for now, or NULL. */
static inline const char *stage_password(const struct stage *stage, size_t node)
{
    const char *own = stage->nodes[node].password;
    return own == NULL ? stage->password : own[0] != '\0' ? own : NULL;
}

bool stage_has_replicas(const struct stage *stage, size_t node);
/* The primary at the top of the node's chain, or NODE_NONE if the chain is a circle. */
size_t stage_root_of(const struct stage *stage, size_t node);
/* Where the user's programs reach a node or Sentinel. NODE_NONE stands for the primary. */
struct address stage_client_address(const struct stage *stage, size_t node);

/* The node of a Cluster's shard that is likeliest to be its primary. */
size_t stage_primary_of_shard(const struct stage *stage, size_t shard);

/* Adds a client to the history, named by its number, and returns its index there. */
int stage_new_client(struct stage *stage);
