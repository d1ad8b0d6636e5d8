/*
 * Feeds the stream to replicas: their links, full syncs, heartbeats and acknowledgements.
 * A replica with replicas of its own uses a feed too. Bytes leave only in feed_flush.
 */
#pragma once

#include "base/log.h"
#include "primary/link.h"

struct feed_settings {
    int64_t backlog_bytes;
    int64_t backlog_ttl_seconds;
    int64_t ping_period_seconds;
    int64_t sync_delay_seconds;
    bool streams_snapshots; /* as they are made, to replicas that know the end marker */
};

struct feed_hooks {
    /* Whether this node writes the stream just now, as opposed to copying it or being paused. */
    bool (*is_author)(void *context);
    /* Asked in every turn in which a full sync could start, until it agrees. */
    bool (*ready_for_snapshot)(void *context);
    /* A snapshot's write function. The file must be one that this replica can read. */
    bool (*write_snapshot)(void *context, const struct replica_profile *reader, struct sink *sink,
                           struct error *error);
    void (*on_acknowledgement)(void *context);
};

struct feed_stats {
    uint64_t full_syncs;
    uint64_t snapshots; /* which several of those may share */
    uint64_t partial_syncs;
    uint64_t refused_partial_syncs;
    uint64_t overflows;
    uint64_t bytes_sent;
};

/* Fill in the first group, zero the rest, and call feed_start. Settings are read at each use. */
struct feed {
    struct host *host;
    const struct log *log;
    struct stream *stream;
    const struct feed_settings *settings;
    const int64_t *timeout_seconds;
    const struct output_limit *output_limit;
    const struct feed_hooks *hooks;
    void *context;

    struct list links;
    struct full_sync *sync;
    struct timer *heartbeat;
    int64_t seconds_since_ping;
    struct mono_time last_needed; /* when the backlog last had a use */
    bool wants_acknowledgements;
    struct feed_stats stats;
};

void feed_start(struct feed *feed);
void feed_stop(struct feed *feed);

/* What a replica asked for. A first PSYNC has no ID. */
struct sync_request {
    struct replica_profile profile;
    bool is_psync; /* or the older SYNC, whose sender never acknowledges */
    struct replication_id id;
    int64_t offset; /* the bytes that it has, one less than PSYNC's argument */
};

/* Takes over a client's socket, and sends `unsent_replies` first. */
void feed_attach(struct feed *feed, struct socket *socket, const struct sync_request *request,
                 struct slice unsent_replies);
void feed_drop_links(struct feed *feed, const char *reason);

/* Once a turn, when what the stream holds may be released. */
void feed_flush(struct feed *feed);

/* Asks every replica for its offset, in this turn's flush. */
void feed_request_acknowledgements(struct feed *feed);
/* The same at once, for a caller that is about to pause the stream. */
void feed_ask_for_offsets(struct feed *feed);
/* How many replicas have applied the stream up to `offset`. */
size_t feed_count_applied(const struct feed *feed, int64_t offset);
/* How many have it synced in their AOF. */
size_t feed_count_fsynced(const struct feed *feed, int64_t offset);
/* How many are online and were heard from within `max_lag_seconds`. */
size_t feed_count_healthy(const struct feed *feed, int64_t max_lag_seconds);
