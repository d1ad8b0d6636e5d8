/* Reads the value of one key that is not a string, in steps that each need few bytes. */
#pragma once

#include "persist/rdb_stream_reader.h"
#include "persist/rdb_visitor.h"
#include "persist/rdb_walk.h"

struct rdb_encoding;

/* All zeroes is one that is ready to begin. It can begin again after each value. */
struct rdb_value {
    const struct rdb_encoding *encoding;
    uint64_t parts_left;
    int64_t earliest_deadline_ms;
    struct rdb_walk walk;
    bool fills_stream;
    struct rdb_stream_reader stream;
    struct {
        struct buffer container, member, value, number;
    } scratch;
};

/* NULL, with an error, for a type that the dialect lacks. */
const struct rdb_encoding *rdb_encoding_find(enum rdb_dialect dialect, uint64_t type,
                                             struct error *error);
enum rdb_kind rdb_encoding_kind(const struct rdb_encoding *encoding);

/* A call that fails for lack of bytes has shown the visitor nothing, and can be repeated. */
bool rdb_value_begin(struct rdb_value *value, const struct rdb_encoding *encoding,
                     struct rdb_cursor *cursor);
bool rdb_value_step(struct rdb_value *value, struct rdb_cursor *cursor,
                    struct rdb_visitor *visitor);
bool rdb_value_is_over(const struct rdb_value *value);
void rdb_value_free(struct rdb_value *value);
