/*
 * A replica's link to its primary: it connects, resynchronises, applies the stream and
 * acknowledges it, and starts again whenever the link fails, unless a hook or the loader
 * fails with the code ENOTSUP. Bytes leave only in upstream_flush.
 */
#pragma once

#include "base/socket.h"
#include "replica/applier.h"
#include "replica/handshake.h"
#include "replica/transfer.h"

enum upstream_state {
    UPSTREAM_WAITING,
    UPSTREAM_GREETING,
    UPSTREAM_INTRODUCING,
    UPSTREAM_REQUESTING,
    UPSTREAM_AWAITING_SNAPSHOT,
    UPSTREAM_LOADING,
    UPSTREAM_STREAMING,
    UPSTREAM_STOPPED, /* the primary sent what this server lacks, and would do so again */
};

struct upstream_hooks {
    struct applier_hooks applier;
    /* `size` is 0 when the primary does not announce it. */
    struct rdb_loader *(*new_loader)(void *context, uint64_t size);
    /* Takes ownership of a full sync's data. The stream is already at its position. */
    void (*install)(void *context, struct dataset *dataset);
    /* The stream is about to take another ID, so this node's replicas must ask again. */
    void (*on_new_history)(void *context);
    /* While this holds, the node cannot take new data, and nothing is read. */
    bool (*is_held)(void *context);
    /* While this holds, the link is made and kept, but the stream is not applied. */
    bool (*is_paused)(void *context);
    uint16_t (*listening_port)(void *context);
    /* How much of the stream is safe in the AOF, or -1 when there is none. May be NULL. */
    int64_t (*fsynced_offset)(void *context);
};

struct upstream_stats {
    uint64_t bytes_received;
    uint64_t divergences;
};

/* Fill in the first group, zero the rest, and call upstream_start. */
struct upstream {
    struct host *host;
    const struct log *log;
    struct stream *stream;
    struct address primary;
    const struct upstream_settings *settings;
    const int64_t *timeout_seconds;
    struct upstream_stats *stats;
    const struct upstream_hooks *hooks;
    void *context;

    enum upstream_state state;
    struct socket *socket;
    struct buffer input;
    struct buffer output;
    struct timer *timer; /* the next attempt while waiting, and then the heartbeat */
    int64_t retry_delay_us;
    uint64_t failures;
    bool hands_over; /* set by FAILOVER, until the other node has agreed to be the primary */
    struct mono_time last_heard;
    bool was_ever_up;
    struct mono_time down_since;
    struct error stop_reason;

    unsigned introductions_sent;
    unsigned introductions_answered;
    struct psync_answer answer;
    struct transfer transfer;
    struct applier applier;
    bool owes_acknowledgement;
};

void upstream_start(struct upstream *upstream);
void upstream_stop(struct upstream *upstream);
void upstream_end_pause(struct upstream *upstream);
/* Closes the link, which will be made again. */
void upstream_drop(struct upstream *upstream, const char *reason);

/* Once a turn, when what has been applied may be acknowledged. */
void upstream_flush(struct upstream *upstream);

static inline bool upstream_is_up(const struct upstream *upstream)
{
    return upstream->state == UPSTREAM_STREAMING;
}

static inline bool upstream_is_syncing(const struct upstream *upstream)
{
    return upstream->state == UPSTREAM_AWAITING_SNAPSHOT || upstream->state == UPSTREAM_LOADING;
}

/* As ROLE spells it. */
const char *upstream_state_name(const struct upstream *upstream);
