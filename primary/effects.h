/*
 * The effects of one unit (a command, a transaction or a script), encoded once for the stream
 * and the AOF. All zeroes is an empty set.
 */
#pragma once

#include "base/buffer.h"
#include "proto/stream.h"

/* As scripts number them. */
enum effects_reader {
    EFFECTS_FOR_AOF = 1,
    EFFECTS_FOR_STREAM = 2,
    EFFECTS_FOR_ALL = 3,
};

/* A place between two effects. All zeroes is the start. */
struct effects_mark {
    size_t length;
    size_t count;
    unsigned db;
};

/* From here to the next one, these readers do not get the effects. */
struct withholding {
    struct effects_mark from;
    unsigned readers;
};

struct effects {
    struct buffer commands; /* with a SELECT wherever the database changes */
    size_t count;
    unsigned first_db;
    unsigned last_db;
    ARRAY(struct withholding) withholdings; /* nearly always empty */
};

/* Returns the buffer to which the caller must append exactly one command. */
struct buffer *effects_add(struct effects *effects, unsigned db);

static inline struct effects_mark effects_mark(const struct effects *effects)
{
    return (struct effects_mark){effects->commands.length, effects->count, effects->last_db};
}

/* Drops what was added after the mark. */
void effects_rewind(struct effects *effects, struct effects_mark mark);
/* Adds those of `source` that lie between two marks. */
void effects_copy(struct effects *effects, const struct effects *source, struct effects_mark from,
                  struct effects_mark to);

/* Says which readers will not get the effects that are added next. */
void effects_withhold(struct effects *effects, unsigned readers);
/* Those that the reader gets. Free the result. */
struct effects effects_select(const struct effects *effects, enum effects_reader reader);

/* Wraps several effects in MULTI and EXEC, so that they are applied together or not at all. */
void effects_seal(struct effects *effects);
void effects_clear(struct effects *effects);
void effects_free(struct effects *effects);

/* The bytes of a SELECT. A reader needs one for `first_db` unless it is there already. */
void effects_append_select(struct buffer *out, unsigned db);

/* Appends sealed effects to a stream that is recording. They can then only be cleared. */
void effects_propagate(struct effects *effects, struct stream *stream);
