#include "harness/model/payload_cursor.h"

#include <lzf.h>

#include "base/contract.h"
#include "base/macros.h"
#include "base/number.h"

enum {
    LONGEST_UNPACKED = 1 << 20,
    LISTPACK_HEADER_SIZE = 6,
    ZIPLIST_HEADER_SIZE = 10,
};

static struct slice take_bytes(struct payload_cursor *cursor, uint64_t count)
{
    cursor->is_cut_short |= !cursor->has_failed && count > cursor->rest.length;
    cursor->has_failed |= cursor->is_cut_short;
    struct slice bytes = slice_head(cursor->rest, cursor->has_failed ? 0 : count);
    cursor->rest = slice_skip(cursor->rest, bytes.length);
    return bytes;
}

uint64_t cursor_unsigned(struct payload_cursor *cursor, size_t size)
{
    struct slice bytes = take_bytes(cursor, size);
    uint64_t number = 0;
    for (size_t i = bytes.length; i > 0; i--) {
        number = number << 8 | (unsigned char)bytes.data[i - 1];
    }
    return number;
}

static struct slice spell_signed(struct pool *pool, uint64_t bits, size_t width)
{
    REQUIRE(width >= 1 && width <= 64);
    uint64_t sign = UINT64_C(1) << (width - 1);
    char digits[NUMBER_TEXT_SIZE];
    return pool_copy(pool, format_int64(digits, (int64_t)((bits ^ sign) - sign)));
}

struct slice cursor_signed_text(struct payload_cursor *cursor, size_t size)
{
    return spell_signed(cursor->pool, cursor_unsigned(cursor, size), 8 * size);
}

static uint64_t finish_length(struct payload_cursor *cursor, uint64_t first)
{
    if (first == 0x80) {
        return __builtin_bswap32((uint32_t)cursor_unsigned(cursor, 4));
    }
    if (first == 0x81) {
        return __builtin_bswap64(cursor_unsigned(cursor, 8));
    }
    cursor->has_failed |= first > 0x81;
    return first < 0x40 ? first : (first & 0x3f) << 8 | cursor_unsigned(cursor, 1);
}

uint64_t cursor_length(struct payload_cursor *cursor)
{
    return finish_length(cursor, cursor_unsigned(cursor, 1));
}

static struct slice take_compressed(struct payload_cursor *cursor)
{
    uint64_t stored_length = cursor_length(cursor);
    uint64_t length = cursor_length(cursor);
    struct slice stored = take_bytes(cursor, stored_length);
    cursor->has_failed |=
        stored.length == 0 || length == 0 || MAX(length, stored_length) > LONGEST_UNPACKED;
    if (cursor->has_failed) {
        return SLICE("");
    }
    char *plain = POOL_TAKE(cursor->pool, char, length);
    cursor->has_failed =
        lzf_decompress(stored.data, (unsigned)stored.length, plain, (unsigned)length) != length;
    return (struct slice){plain, cursor->has_failed ? 0 : length};
}

struct slice cursor_string(struct payload_cursor *cursor)
{
    uint64_t first = cursor_unsigned(cursor, 1);
    if (first == 0xc3) {
        return take_compressed(cursor);
    }
    return first >= 0xc0 && first < 0xc3 ? cursor_signed_text(cursor, (size_t)1 << (first - 0xc0))
                                         : take_bytes(cursor, finish_length(cursor, first));
}

struct payload_cursor cursor_packed(struct payload_cursor *cursor, bool is_ziplist)
{
    struct payload_cursor packed = {
        .pool = cursor->pool, .rest = cursor_string(cursor), .is_ziplist = is_ziplist};
    take_bytes(&packed, is_ziplist ? ZIPLIST_HEADER_SIZE : LISTPACK_HEADER_SIZE);
    packed.has_failed |= packed.rest.length == 0;
    packed.rest.length -= packed.rest.length > 0; /* its end mark */
    return packed;
}

/* Each starts with the size of the one before it. */
static struct slice take_ziplist_entry(struct payload_cursor *ziplist)
{
    static const uint8_t integer_sizes[256] = {
        [0xc0] = 2, [0xd0] = 4, [0xe0] = 8, [0xf0] = 3, [0xfe] = 1};
    take_bytes(ziplist, cursor_unsigned(ziplist, 1) == 0xfe ? 4 : 0);
    uint64_t first = cursor_unsigned(ziplist, 1);
    if (first > 0xf0 && first < 0xfe) {
        return spell_signed(ziplist->pool, first - 0xf1, 8);
    }
    return integer_sizes[first] > 0 ? cursor_signed_text(ziplist, integer_sizes[first])
                                    : take_bytes(ziplist, finish_length(ziplist, first));
}

static struct slice take_entry_text(struct payload_cursor *listpack)
{
    static const size_t integer_sizes[] = {2, 3, 4, 8};
    uint64_t first = cursor_unsigned(listpack, 1);
    if (first < 0x80) {
        return spell_signed(listpack->pool, first, 8);
    }
    if (first < 0xc0) {
        return take_bytes(listpack, first & 0x3f);
    }
    if (first < 0xe0) {
        return spell_signed(listpack->pool, (first & 0x1f) << 8 | cursor_unsigned(listpack, 1), 13);
    }
    if (first < 0xf0) {
        return take_bytes(listpack, (first & 0x0f) << 8 | cursor_unsigned(listpack, 1));
    }
    if (first == 0xf0) {
        return take_bytes(listpack, cursor_unsigned(listpack, 4));
    }
    listpack->has_failed |= first - 0xf1 >= COUNT_OF(integer_sizes);
    return listpack->has_failed ? SLICE("")
                                : cursor_signed_text(listpack, integer_sizes[first - 0xf1]);
}

/* Each is followed by its own size, at seven bits a byte. Servers differ on larger ones than two
 * bytes can hold. */
static struct slice take_listpack_entry(struct payload_cursor *listpack)
{
    size_t before = listpack->rest.length;
    struct slice text = take_entry_text(listpack);
    size_t size = before - listpack->rest.length;
    listpack->has_failed |= size >= 16383;
    take_bytes(listpack, size < 128 ? 1 : 2);
    return text;
}

struct slice cursor_packed_entry(struct payload_cursor *packed)
{
    return packed->is_ziplist ? take_ziplist_entry(packed) : take_listpack_entry(packed);
}
