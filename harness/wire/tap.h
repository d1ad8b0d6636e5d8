/*
 * Reads along on one replication connection, and records its stream in the history.
 *
 * A full sync may take two connections: the snapshot comes on a second one, whose header says
 * where the first one's stream starts. The owner carries that from one tap to the other.
 */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/wire/frames.h"

enum tap_state {
    TAP_HANDSHAKE,
    TAP_AWAITING_POSITION, /* the snapshot was put off to a second connection */
    TAP_HAS_POSITION,      /* this is that connection, and its header has been read */
    TAP_PAYLOAD_HEADER,
    TAP_SIZED_PAYLOAD,
    TAP_MARKED_PAYLOAD,
    TAP_STREAM,
    TAP_OFF,
};

enum {
    TAP_MARKER_SIZE = 40
};

struct tap {
    struct stage *stage;
    size_t primary;
    size_t replica;          /* NODE_NONE while it is not known; the owner may then set it */
    uint16_t announced_port; /* from REPLCONF listening-port, or 0 */
    bool records;
    bool is_for_snapshot;
    bool asks_again;        /* with another PSYNC, once it knows the snapshot's position */
    bool has_asked_plainly; /* with SYNC */

    enum tap_state state;
    struct frames requests;
    struct frames replies;
    struct history_link link;
    bool has_link;
    size_t link_index;
    uint64_t payload_left;
    char marker[TAP_MARKER_SIZE];
    int64_t stream_start; /* how many of the primary's bytes came before the stream */
};

struct tap tap_make(struct stage *stage, size_t primary, size_t replica, bool records);
/* Records the end of the link. */
void tap_close(struct tap *tap);

/* Call these as soon as the bytes are read, and before passing them on. */
void tap_from_replica(struct tap *tap, struct slice bytes);
void tap_from_primary(struct tap *tap, struct slice bytes);
/* Gives a tap in TAP_AWAITING_POSITION what one in TAP_HAS_POSITION has read. */
void tap_take_position(struct tap *tap, struct tap *snapshot);
/* Call before writing to the replica the primary's bytes up to this count. Returns how many may
 * go: those whose place in the stream is not known yet must wait. */
int64_t tap_deliver(struct tap *tap, int64_t total);
