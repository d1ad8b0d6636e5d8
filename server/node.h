/* One Redis-compatible node, on any host. It is a primary or a replica, and can change. */
#pragma once

#include "replica/upstream.h"
#include "server/blocking.h"
#include "server/client.h"
#include "server/command.h"
#include "server/config/config.h"
#include "server/diagnostics/latency.h"
#include "server/diagnostics/slowlog.h"
#include "server/disposal.h"
#include "server/expiry.h"
#include "server/failover.h"
#include "server/listeners.h"
#include "server/memory.h"
#include "server/pause.h"
#include "server/persistence/persistence.h"
#include "server/rules.h"
#include "server/script/script.h"
#include "server/shutdown.h"
#include "server/stats.h"
#include "server/unit.h"

/* The Redis whose replies we give. Clients choose their features by it. */
#define REDIS_COMPATIBLE_VERSION "8.0.0"
#define REDIS_COMPATIBLE_VERSION_NUMBER 0x080000

struct node {
    struct host *host;
    struct config *config;
    const struct expiry_rules *rules;
    struct log log;
    struct random random;
    struct replication_id run_id;
    struct mono_time started;
    struct timer *next_turn;

    /* Data */
    struct dataset *dataset;
    uint64_t changes; /* to keys, ever */
    struct unit unit;
    struct expiry expiry;
    struct usage_meter usage;
    struct memory memory;
    struct disposal disposal;
    struct persistence persistence;

    /* Clients */
    struct command_index commands;
    struct listeners listeners;
    struct clients clients;
    struct registry watched_keys;
    struct registry subscriptions[SUBSCRIPTION_KIND_COUNT];
    struct tracking tracking;
    struct blocking blocking;
    struct scripts scripts;
    struct pause pause;
    struct shutdown shutdown;

    /* Replication */
    struct stream stream;
    struct feed feed;
    struct upstream *upstream;    /* NULL on a primary */
    struct client *stream_client; /* runs the primary's commands */
    struct wall_time stream_time; /* read once for each batch of its commands */
    struct failover failover;

    /* Diagnostics */
    struct node_stats stats;
    struct slowlog slowlog;
    struct latency_history latency[LATENCY_EVENT_COUNT];
};

/* Owns `config`, even when it fails. `rules` is &sound_expiry_rules, unless a bug is planted. */
struct node *node_start(struct host *host, struct config *config, const struct expiry_rules *rules,
                        struct error *error);
/* Frees it and saves nothing, so it also serves after a simulated crash. Accepts NULL. */
void node_destroy(struct node *node);

static inline bool node_is_replica(const struct node *node)
{
    return node->upstream != NULL;
}

static inline bool node_is_loading(const struct node *node)
{
    return node->persistence.loader != NULL;
}

/* Whether the data is part-way through a change, so that nothing else may touch or copy it. */
static inline bool node_is_busy(const struct node *node)
{
    return node_is_loading(node) || node->scripts.is_set_aside;
}

/* Whether it may add to its stream now. */
static inline bool node_may_write(const struct node *node)
{
    return !node_is_replica(node) && !pause_is_on(&node->pause) && !node_is_busy(node);
}

/* The policy for clients, by the node's role and state. */
static inline const struct expiry_policy *node_client_policy(const struct node *node)
{
    const struct expiry_rules *rules = node->rules;
    if (node_is_replica(node)) {
        return node->config->is_read_only ? rules->replica_client : rules->writable_replica_client;
    }
    return pause_is_on(&node->pause) ? rules->paused_primary_client : rules->primary_client;
}

static inline bool client_needs_password(const struct client *client)
{
    return !client->is_authenticated && client->node->config->password[0] != '\0';
}

/* For work that goes on at the end of each turn: makes sure that another comes at once. */
void node_request_turn(struct node *node);

/* Takes ownership, and disposes of the old one. */
void node_replace_dataset(struct node *node, struct dataset *dataset);
void node_flush_database(struct node *node, unsigned db, bool lazily);
void node_swap_databases(struct node *node, unsigned a, unsigned b);

/* For the table of directives. */
bool node_apply_log_settings(struct node *node, struct error *error);
