/* One Redis-compatible node, on any host. It is a primary or a replica, and can change. */
#pragma once

#include "replica/upstream.h"
#include "server/client.h"
#include "server/command.h"
#include "server/config/config.h"
#include "server/expiry.h"
#include "server/listeners.h"
#include "server/rules.h"
#include "server/unit.h"

/* The Redis whose replies we give. Clients choose their features by it. */
#define REDIS_COMPATIBLE_VERSION "8.0.0"

struct node_stats {
    uint64_t connections;
    uint64_t rejected_connections;
    uint64_t commands;
    uint64_t error_replies;
    uint64_t bytes_received;
    uint64_t bytes_sent;
    uint64_t query_overflows;
    uint64_t output_overflows;
    uint64_t expired_keys;
    struct lookup_counts lookups;
    struct upstream_stats upstream;
};

struct node {
    struct host *host;
    struct config *config;
    const struct expiry_rules *rules;
    struct log log;
    struct random random;
    struct replication_id run_id;
    struct mono_time started;
    struct node_stats stats;

    struct dataset *dataset;
    uint64_t changes; /* to keys, ever */
    struct unit unit;
    struct expiry expiry;

    struct command_index commands;
    struct listeners listeners;
    struct clients clients;

    struct stream stream;
    struct feed feed;
    struct upstream *upstream;    /* NULL on a primary */
    struct client *stream_client; /* runs the primary's commands */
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

/* The policy for clients, by the node's role and state. */
const struct expiry_policy *node_client_policy(const struct node *node);

/* Takes ownership, and disposes of the old one. */
void node_replace_dataset(struct node *node, struct dataset *dataset);
void node_flush_database(struct node *node, unsigned db, bool lazily);

/* For the table of directives. */
bool node_check_directory(struct node *node, struct error *error);
bool node_apply_log_level(struct node *node, struct error *error);
