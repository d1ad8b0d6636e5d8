/*
 * Applies the primary's stream, and copies it byte for byte into this node's own. A transaction
 * waits until all of it has arrived, so the data and the offset only ever show whole units.
 */
#pragma once

#include "proto/batch.h"
#include "proto/stream.h"

struct applier_hooks {
    /* These are about to be applied. */
    void (*begin_batch)(void *context, const struct request_batch *batch);
    void (*begin_unit)(void *context);
    /* Never MULTI, EXEC or REPLCONF. SELECT must change the stream's `db`. */
    bool (*apply)(void *context, const struct request *request, struct error *error);
    void (*end_unit)(void *context);
};

/* Fill in the first group, zero the rest, and reset it before use. */
struct applier {
    struct stream *stream;
    const struct applier_hooks *hooks;
    void *context;

    struct request_parser parser;
    struct request_parser lookahead;
    size_t looked_ahead; /* bytes of an open transaction that hold no EXEC */
    bool in_transaction;
    bool was_asked_for_offset; /* by REPLCONF GETACK; the owner clears it */
};

/* Consumes every whole unit in `input`. After a failure the data matches no offset. */
bool applier_apply(struct applier *applier, struct buffer *input, struct error *error);
/* Forgets a partial unit, and frees its memory. */
void applier_reset(struct applier *applier);
