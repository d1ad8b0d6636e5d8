/*
 * Takes the RDB format's numbers and strings from the front of some bytes.
 *
 * Each function returns false when it cannot. Then either `missing` says how many more bytes
 * it needed, or `missing` is 0 and `error` says what is wrong with them.
 */
#pragma once

#include <endian.h>

#include "base/buffer.h"
#include "base/error.h"
#include "persist/rdb_format.h"

#define RDB_MAX_STRING ((uint64_t)INT32_MAX)
#define RDB_LONG_STRING MIB

struct rdb_cursor {
    struct slice rest;
    size_t missing;
    struct error *error;
};

static inline bool rdb_take_bytes(struct rdb_cursor *cursor, size_t count, struct slice *bytes)
{
    if (count > cursor->rest.length) {
        cursor->missing = count - cursor->rest.length;
        return false;
    }
    *bytes = (struct slice){cursor->rest.data, count};
    cursor->rest = slice_skip(cursor->rest, count);
    return true;
}

static inline bool rdb_skip_bytes(struct rdb_cursor *cursor, size_t count)
{
    struct slice ignored;
    return rdb_take_bytes(cursor, count, &ignored);
}

/* Little-endian, `size` bytes wide, from 1 to 8. */
static inline bool rdb_take_unsigned(struct rdb_cursor *cursor, size_t size, uint64_t *number)
{
    struct slice bytes;
    if (!rdb_take_bytes(cursor, size, &bytes)) {
        return false;
    }
    uint64_t little = 0;
    memcpy(&little, bytes.data, size);
    *number = le64toh(little);
    return true;
}

static inline int64_t rdb_extend_sign(uint64_t number, size_t bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1) % 64;
    return (int64_t)((number ^ sign) - sign);
}

static inline bool rdb_take_signed(struct rdb_cursor *cursor, size_t size, int64_t *number)
{
    uint64_t bits;
    if (!rdb_take_unsigned(cursor, size, &bits)) {
        return false;
    }
    *number = rdb_extend_sign(bits, 8 * size);
    return true;
}

bool rdb_take_big_endian(struct rdb_cursor *cursor, size_t size, uint64_t *number);
bool rdb_take_length(struct rdb_cursor *cursor, uint64_t *length);

/* The string points into the input or, if it had to be decoded, into `scratch`. */
bool rdb_take_string(struct rdb_cursor *cursor, struct buffer *scratch, struct slice *string);

struct rdb_string_head {
    uint64_t length;
    bool is_compressed;
    uint64_t stored_length; /* if it is */
};

/* Takes what precedes the bytes of a long string. Anything else is left for rdb_take_string. */
bool rdb_take_long_head(struct rdb_cursor *cursor, struct rdb_string_head *head);
bool rdb_decompress(struct slice stored, char *plain, size_t length, struct error *error);

/* Replaces the contents of `scratch` with the number's digits. */
struct slice rdb_spell_integer(struct buffer *scratch, int64_t number);
