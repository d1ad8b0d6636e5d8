/* The ID of an entry in a stream: a time, and a number among the entries of that millisecond. */
#pragma once

#include <stdint.h>

#include "base/macros.h"
#include "base/slice.h"

struct stream_id {
    uint64_t ms;
    uint64_t sequence;
};

#define STREAM_ID_LEAST ((struct stream_id){0, 0})
#define STREAM_ID_GREATEST ((struct stream_id){UINT64_MAX, UINT64_MAX})

enum {
    STREAM_ID_TEXT_SIZE = 2 * 20 + 1
};

static inline bool stream_id_before(struct stream_id a, struct stream_id b)
{
    return a.ms != b.ms ? a.ms < b.ms : a.sequence < b.sequence;
}

static inline bool stream_id_equal(struct stream_id a, struct stream_id b)
{
    return a.ms == b.ms && a.sequence == b.sequence;
}

/* These two move to the neighbouring ID, and are false when there is none. */
static inline bool stream_id_increment(struct stream_id *id)
{
    return ++id->sequence != 0 || ++id->ms != 0;
}

static inline bool stream_id_decrement(struct stream_id *id)
{
    return id->sequence-- != 0 || id->ms-- != 0;
}

/* "ms-sequence", or "ms" alone, which takes `default_sequence`. */
bool stream_id_parse(struct slice text, uint64_t default_sequence, struct stream_id *id);
/* Returns the part of `text` that it used. */
struct slice stream_id_format(char text[STREAM_ID_TEXT_SIZE], struct stream_id id);
