/* One replica's connection, seen from the node that feeds it. */
#pragma once

#include "base/list.h"
#include "base/socket.h"
#include "proto/output_limit.h"
#include "proto/request.h"
#include "proto/stream.h"

/* What a replica said of itself with REPLCONF. */
struct replica_profile {
    struct address announced; /* empty parts are taken from the socket */
    bool knows_psync2;
    bool knows_end_marker;
    bool knows_rdb_channel; /* it tells that the replica is Redis 8 */
    unsigned valkey_major;  /* 0 for any other server */
    bool wants_only_snapshot;
    uint64_t client_id;
};

enum link_state {
    LINK_AWAITING_SNAPSHOT,
    LINK_SENDING_SNAPSHOT,
    LINK_AWAITING_ACK, /* it finds the end marker only if nothing follows too closely */
    LINK_ONLINE,
};

struct replica_link {
    struct feed *feed;
    struct list_link in_feed;
    struct socket *socket;
    char *name; /* host:port, for the log */
    struct replica_profile profile;
    bool is_psync;
    enum link_state state;

    struct buffer preamble; /* the answer and the snapshot, which go before the stream */
    bool snapshot_is_whole; /* no more will be added to the preamble */
    int64_t sent_offset;
    struct output_watch output_watch;

    struct buffer input;
    struct request_parser parser;
    int64_t applied_offset; /* -1 until it says */
    int64_t fsynced_offset; /* in its AOF; -1 until it says */

    struct mono_time attached;
    struct mono_time last_heard;
};

struct replica_link *replica_link_new(struct feed *feed, struct socket *socket,
                                      const struct replica_profile *profile);
void replica_link_free(struct replica_link *link);
/* Logs the reason, and frees it. */
void replica_link_drop(struct replica_link *link, const char *reason);

void replica_link_enter(struct replica_link *link, enum link_state state);
/* As INFO spells it. */
const char *replica_link_state_name(const struct replica_link *link);
/* The bytes of the stream that are being kept for it. */
int64_t replica_link_unsent(const struct replica_link *link);

/* These two may drop the link. */
void replica_link_flush(struct replica_link *link);
void replica_link_heartbeat(struct replica_link *link, struct mono_time now);
