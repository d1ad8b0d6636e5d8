#include "persist/rdb_cursor.h"

#include <inttypes.h>
#include <lzf.h>

#include "base/number.h"

/* LZF's densest code stands for 264 bytes in 3. */
enum {
    LZF_MAX_EXPANSION = 88
};

bool rdb_take_big_endian(struct rdb_cursor *cursor, size_t size, uint64_t *number)
{
    if (!rdb_take_unsigned(cursor, size, number)) {
        return false;
    }
    *number = __builtin_bswap64(*number) >> (64 - 8 * size);
    return true;
}

static bool finish_length(struct rdb_cursor *cursor, uint64_t prefix, uint64_t *length)
{
    if (prefix < RDB_LENGTH_14_BITS) {
        *length = prefix;
        return true;
    }
    if (prefix < RDB_LENGTH_32_BITS) {
        uint64_t low = 0;
        bool ok = rdb_take_unsigned(cursor, 1, &low);
        *length = (prefix - RDB_LENGTH_14_BITS) << 8 | low;
        return ok;
    }
    if (prefix > RDB_LENGTH_64_BITS) {
        return error_set(cursor->error, "no length starts with the byte 0x%02" PRIx64, prefix);
    }
    return rdb_take_big_endian(cursor, prefix == RDB_LENGTH_32_BITS ? 4 : 8, length);
}

bool rdb_take_length(struct rdb_cursor *cursor, uint64_t *length)
{
    uint64_t prefix;
    return rdb_take_unsigned(cursor, 1, &prefix) && finish_length(cursor, prefix, length);
}

struct slice rdb_spell_integer(struct buffer *scratch, int64_t number)
{
    buffer_clear(scratch);
    return format_int64(buffer_reserve(scratch, NUMBER_TEXT_SIZE), number);
}

static bool check_string_length(struct rdb_cursor *cursor, uint64_t length)
{
    return length <= RDB_MAX_STRING ||
           error_set(cursor->error, "a string of %" PRIu64 " bytes is past the limit of %" PRIu64,
                     length, RDB_MAX_STRING);
}

static bool take_compressed_head(struct rdb_cursor *cursor, struct rdb_string_head *head)
{
    head->is_compressed = true;
    if (!rdb_take_length(cursor, &head->stored_length) ||
        !check_string_length(cursor, head->stored_length) ||
        !rdb_take_length(cursor, &head->length) || !check_string_length(cursor, head->length)) {
        return false;
    }
    return (head->length > 0 && head->length <= head->stored_length * LZF_MAX_EXPANSION) ||
           error_set(cursor->error, "%" PRIu64 " compressed bytes cannot stand for %" PRIu64,
                     head->stored_length, head->length);
}

bool rdb_decompress(struct slice stored, char *plain, size_t length, struct error *error)
{
    return lzf_decompress(stored.data, (unsigned)stored.length, plain, (unsigned)length) ==
               length ||
           error_set(error, "a compressed string is damaged");
}

static bool take_compressed(struct rdb_cursor *cursor, struct buffer *scratch, struct slice *string)
{
    struct rdb_string_head head;
    struct slice stored;
    if (!take_compressed_head(cursor, &head) ||
        !rdb_take_bytes(cursor, head.stored_length, &stored)) {
        return false;
    }
    buffer_clear(scratch);
    char *plain = buffer_reserve(scratch, head.length);
    *string = (struct slice){plain, head.length};
    return rdb_decompress(stored, plain, head.length, cursor->error);
}

bool rdb_take_long_head(struct rdb_cursor *cursor, struct rdb_string_head *head)
{
    struct rdb_cursor trial = *cursor;
    uint64_t prefix;
    *head = (struct rdb_string_head){0};
    bool is_long =
        rdb_take_unsigned(&trial, 1, &prefix) &&
        (prefix == RDB_STRING_LZF ? take_compressed_head(&trial, head)
                                  : prefix >= RDB_LENGTH_32_BITS && prefix <= RDB_LENGTH_64_BITS &&
                                        finish_length(&trial, prefix, &head->length)) &&
        head->length >= RDB_LONG_STRING && head->length <= RDB_MAX_STRING;
    cursor->rest = is_long ? trial.rest : cursor->rest;
    return is_long;
}

bool rdb_take_string(struct rdb_cursor *cursor, struct buffer *scratch, struct slice *string)
{
    uint64_t prefix;
    if (!rdb_take_unsigned(cursor, 1, &prefix)) {
        return false;
    }
    if (prefix == RDB_STRING_LZF) {
        return take_compressed(cursor, scratch, string);
    }
    if (prefix >= RDB_STRING_INT8 && prefix <= RDB_STRING_INT32) {
        int64_t number;
        if (!rdb_take_signed(cursor, (size_t)1 << (prefix - RDB_STRING_INT8), &number)) {
            return false;
        }
        *string = rdb_spell_integer(scratch, number);
        return true;
    }
    uint64_t length;
    return finish_length(cursor, prefix, &length) && check_string_length(cursor, length) &&
           rdb_take_bytes(cursor, length, string);
}
