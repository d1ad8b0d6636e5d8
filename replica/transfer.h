/* Receives a full sync's snapshot into a new dataset, so the old one serves until it is whole. */
#pragma once

#include "persist/rdb_load.h"
#include "proto/psync.h"

/* Set `framing` and `loader`, and zero the rest. */
struct transfer {
    struct psync_framing framing;
    struct rdb_loader *loader;
    bool is_loaded; /* only the end marker may be left */
    uint64_t consumed;
};

/* Consumes the snapshot and its end marker, and leaves the stream that follows. */
enum parse_status transfer_feed(struct transfer *transfer, struct buffer *input,
                                struct error *error);
void transfer_reset(struct transfer *transfer);
