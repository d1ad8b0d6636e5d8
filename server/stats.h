/* The counters that INFO shows and CONFIG RESETSTAT clears. */
#pragma once

#include "replica/upstream.h"
#include "store/keyspace.h"

/* From a key's deadline to its reaping. */
struct reaping_lag {
    int64_t total_ms;
    int64_t longest_ms;
    int64_t last_ms;
};

struct node_stats {
    uint64_t connections;
    uint64_t rejected_connections;
    uint64_t commands;
    uint64_t error_replies;
    uint64_t bytes_received;
    uint64_t bytes_sent;
    uint64_t query_overflows;
    uint64_t output_overflows;
    struct lookup_counts lookups;
    struct upstream_stats upstream;

    uint64_t expired_keys;
    uint64_t expired_by_engine; /* the rest were reaped because a command met them */
    uint64_t expired_fields;
    struct reaping_lag lag;
    int64_t expiry_cycle_us;
    uint64_t evicted_keys;
    uint64_t evicted_scripts;
    uint64_t deleted_by_commands;
    uint64_t deleted_by_stream;
    uint64_t flushed_keys;
    uint64_t lazily_freed;
    uint64_t forks;
};
