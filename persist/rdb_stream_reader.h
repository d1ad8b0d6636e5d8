/* Reads a stream in any of its five RDB layouts, in steps that each need few bytes. */
#pragma once

#include "base/array.h"
#include "persist/rdb_cursor.h"
#include "store/stream_group.h"

/* Each layout adds to the one before. */
enum stream_layout {
    STREAM_LAYOUT_PLAIN = 1,
    STREAM_LAYOUT_COUNTERS,     /* entries added, deleted and read */
    STREAM_LAYOUT_ACTIVE_TIMES, /* of consumers */
    STREAM_LAYOUT_PRODUCERS,
    STREAM_LAYOUT_UNOWNED, /* pending entries that no consumer has */
};

struct rdb_stream_reader {
    enum stream_layout layout;
    const struct encoding_limits *limits;
    struct stream_value *stream;
    /* NULL once the stream is whole. */
    bool (*step)(struct rdb_stream_reader *reader, struct rdb_cursor *cursor);

    uint64_t left[3]; /* of the items being read, at each depth of nesting */
    struct stream_group *group;
    struct stream_consumer *consumer;
    struct buffer producer;
    struct buffer scratch[2];
    struct pack node;
    ARRAY(struct slice) words;
};

/* `reader` is all zeroes, or has been used before. `stream` is new, and stays the caller's. */
void rdb_stream_begin(struct rdb_stream_reader *reader, enum stream_layout layout,
                      struct stream_value *stream, const struct encoding_limits *limits);
void rdb_stream_reader_free(struct rdb_stream_reader *reader);

/* Adds what an older layout left out, from the property that rdb_put_stream_extras wrote. */
bool rdb_stream_read_extras(struct stream_value *stream, struct slice extras, struct error *error);
