/*
 * The effects of one unit (a command, a transaction or a script), encoded once for the stream
 * and the AOF. All zeroes is an empty set.
 */
#pragma once

#include "base/buffer.h"
#include "proto/stream.h"

struct effects {
    struct buffer commands; /* with a SELECT wherever the database changes */
    size_t count;
    unsigned first_db;
    unsigned last_db;
};

/* Returns the buffer to which the caller must append exactly one command. */
struct buffer *effects_add(struct effects *effects, unsigned db);

/* Wraps several effects in MULTI and EXEC, so that they are applied together or not at all. */
void effects_seal(struct effects *effects);
void effects_clear(struct effects *effects);

/* The bytes of a SELECT. A reader needs one for `first_db` unless it is there already. */
void effects_append_select(struct buffer *out, unsigned db);

/* Appends sealed effects to a stream that is recording. */
void effects_propagate(const struct effects *effects, struct stream *stream);
