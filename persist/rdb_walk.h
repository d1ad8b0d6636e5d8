/*
 * Walks over data that is not to be kept, one item at a time.
 * A pattern describes the data with a letter for each item:
 *
 *     n    a number, encoded as a length       s    a string
 *     t    a time, 8 bytes                     i    a stream ID, 16 bytes
 *     w    a word, 4 bytes                     m    a module's items, up to their terminator
 *     (..) a count, and that many of ".."      [..] the same, after the header of an array
 *     a    an element of an array
 */
#pragma once

#include "persist/rdb_cursor.h"

enum {
    RDB_WALK_MAX_DEPTH = 3
};

/* Set `next` to the pattern and zero the rest. */
struct rdb_walk {
    const char *next;
    struct {
        const char *body;
        uint64_t rounds_left;
    } loops[RDB_WALK_MAX_DEPTH];
    size_t depth;
};

static inline bool rdb_walk_is_over(const struct rdb_walk *walk)
{
    return *walk->next == '\0';
}

/* Changes nothing in `walk` when it fails. */
bool rdb_walk_step(struct rdb_walk *walk, struct rdb_cursor *cursor, struct buffer *scratch);
