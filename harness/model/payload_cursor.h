/* Reads the numbers and strings of a payload. Once it has failed, it gives zeroes and empty ones.
 */
#pragma once

#include <stdint.h>

#include "harness/model/pool.h"

struct payload_cursor {
    struct pool *pool; /* for the strings that it has to spell out */
    struct slice rest;
    bool has_failed;
    bool is_cut_short; /* it failed for want of bytes */
    bool is_ziplist;
};

/* Little-endian, of that many bytes. */
uint64_t cursor_unsigned(struct payload_cursor *cursor, size_t size);
struct slice cursor_signed_text(struct payload_cursor *cursor, size_t size);
uint64_t cursor_length(struct payload_cursor *cursor);
struct slice cursor_string(struct payload_cursor *cursor);

/* Takes a string that holds a listpack or a ziplist, and gives a cursor over its entries alone. */
struct payload_cursor cursor_packed(struct payload_cursor *cursor, bool is_ziplist);
struct slice cursor_packed_entry(struct payload_cursor *packed);

static inline bool cursor_has_more(const struct payload_cursor *cursor)
{
    return cursor->rest.length > 0 && !cursor->has_failed;
}
