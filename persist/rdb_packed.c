#include "persist/rdb_packed.h"

#include <inttypes.h>

enum {
    TERMINATOR = 0xff,
    LONG_LENGTH = 0xfe,       /* in a zipmap or ziplist: four bytes of length follow */
    UNCOUNTED_ITEMS = 0xffff, /* in a ziplist or listpack header */
    ZIPLIST_TAIL_OFFSET_SIZE = 4,
};

static bool take_integer(struct rdb_cursor *cursor, size_t size, struct buffer *scratch,
                         struct slice *item)
{
    int64_t number;
    if (!rdb_take_signed(cursor, size, &number)) {
        return false;
    }
    *item = rdb_spell_integer(scratch, number);
    return true;
}

static bool take_short_or_long_length(struct rdb_cursor *cursor, uint64_t *length)
{
    return rdb_take_unsigned(cursor, 1, length) && *length != TERMINATOR &&
           (*length != LONG_LENGTH || rdb_take_unsigned(cursor, 4, length));
}

static bool drop_terminator(struct rdb_cursor *cursor)
{
    struct slice *rest = &cursor->rest;
    return rest->length > 0 && (unsigned char)rest->data[--rest->length] == TERMINATOR;
}

static bool open_zipmap(struct rdb_packed *packed)
{
    uint64_t pairs;
    if (!rdb_take_unsigned(&packed->items, 1, &pairs)) {
        return false;
    }
    packed->announced = pairs < LONG_LENGTH ? 2 * pairs : UINT64_MAX;
    return drop_terminator(&packed->items);
}

static bool take_from_zipmap(struct rdb_packed *packed, struct buffer *scratch, struct slice *item)
{
    (void)scratch;
    struct rdb_cursor *cursor = &packed->items;
    bool is_value = packed->taken % 2 == 1;
    uint64_t length;
    uint64_t padding = 0;
    return take_short_or_long_length(cursor, &length) &&
           (!is_value || rdb_take_unsigned(cursor, 1, &padding)) &&
           rdb_take_bytes(cursor, length, item) && rdb_skip_bytes(cursor, padding);
}

static bool open_ziplist_or_listpack(struct rdb_packed *packed)
{
    struct rdb_cursor *cursor = &packed->items;
    size_t true_size = cursor->rest.length;
    uint64_t size;
    uint64_t count;
    if (!rdb_take_unsigned(cursor, 4, &size) || size != true_size ||
        !rdb_skip_bytes(cursor, packed->packing == RDB_ZIPLIST ? ZIPLIST_TAIL_OFFSET_SIZE : 0) ||
        !rdb_take_unsigned(cursor, 2, &count)) {
        return false;
    }
    packed->announced = count == UNCOUNTED_ITEMS ? UINT64_MAX : count;
    return drop_terminator(cursor);
}

static bool take_from_ziplist(struct rdb_packed *packed, struct buffer *scratch, struct slice *item)
{
    static const uint8_t integer_sizes[256] = {
        [0xfe] = 1, [0xc0] = 2, [0xf0] = 3, [0xd0] = 4, [0xe0] = 8};
    struct rdb_cursor *cursor = &packed->items;
    uint64_t previous_size;
    uint64_t length;
    if (!take_short_or_long_length(cursor, &previous_size) || cursor->rest.length == 0) {
        return false;
    }
    unsigned tag = (unsigned char)cursor->rest.data[0];
    if (tag <= RDB_LENGTH_32_BITS) {
        return rdb_take_length(cursor, &length) && rdb_take_bytes(cursor, length, item);
    }
    rdb_skip_bytes(cursor, 1);
    if (tag >= 0xf1 && tag <= 0xfd) {
        *item = rdb_spell_integer(scratch, tag - 0xf1);
        return true;
    }
    return integer_sizes[tag] != 0 && take_integer(cursor, integer_sizes[tag], scratch, item);
}

/* The leading bits of the first byte tell an item's form. The rest begin its value or length. */
static bool take_listpack_content(struct rdb_cursor *cursor, struct buffer *scratch,
                                  struct slice *item)
{
    static const uint8_t integer_sizes[] = {2, 3, 4, 8};
    uint64_t tag;
    uint64_t low = 0;
    if (!rdb_take_unsigned(cursor, 1, &tag) ||
        (tag >= 0xc0 && tag < 0xf0 && !rdb_take_unsigned(cursor, 1, &low))) {
        return false;
    }
    if (tag < 0x80) {
        *item = rdb_spell_integer(scratch, (int64_t)tag);
        return true;
    }
    if (tag < 0xc0) {
        return rdb_take_bytes(cursor, tag & 0x3f, item);
    }
    if (tag < 0xe0) {
        *item = rdb_spell_integer(scratch, rdb_extend_sign((tag & 0x1f) << 8 | low, 13));
        return true;
    }
    if (tag < 0xf0) {
        return rdb_take_bytes(cursor, (tag & 0x0f) << 8 | low, item);
    }
    if (tag == 0xf0) {
        return rdb_take_unsigned(cursor, 4, &low) && rdb_take_bytes(cursor, low, item);
    }
    return tag - 0xf1 < COUNT_OF(integer_sizes) &&
           take_integer(cursor, integer_sizes[tag - 0xf1], scratch, item);
}

/* Each item ends with its own size, in groups of seven bits, for walking backwards. */
static bool take_from_listpack(struct rdb_packed *packed, struct buffer *scratch,
                               struct slice *item)
{
    struct rdb_cursor *cursor = &packed->items;
    size_t before = cursor->rest.length;
    if (!take_listpack_content(cursor, scratch, item) || cursor->rest.length == 0) {
        return false;
    }
    /* Redis writes a size of exactly 2^14 - 1 or 2^21 - 1 with a leading group of zeroes. */
    size_t groups = cursor->rest.data[0] == 0;
    for (size_t size = before - cursor->rest.length; size > 0; size >>= 7) {
        groups++;
    }
    return rdb_skip_bytes(cursor, groups);
}

static bool open_intset(struct rdb_packed *packed)
{
    uint64_t *size = &packed->integer_size;
    return rdb_take_unsigned(&packed->items, 4, size) && (*size == 2 || *size == 4 || *size == 8) &&
           rdb_take_unsigned(&packed->items, 4, &packed->announced);
}

static bool take_from_intset(struct rdb_packed *packed, struct buffer *scratch, struct slice *item)
{
    return take_integer(&packed->items, packed->integer_size, scratch, item);
}

static const struct {
    const char *name;
    bool (*open)(struct rdb_packed *packed);
    bool (*take)(struct rdb_packed *packed, struct buffer *scratch, struct slice *item);
} packings[] = {
    [RDB_ZIPMAP] = {"zipmap", open_zipmap, take_from_zipmap},
    [RDB_ZIPLIST] = {"ziplist", open_ziplist_or_listpack, take_from_ziplist},
    [RDB_LISTPACK] = {"listpack", open_ziplist_or_listpack, take_from_listpack},
    [RDB_INTSET] = {"intset", open_intset, take_from_intset},
};

bool rdb_packed_open(struct rdb_packed *packed, enum rdb_packing packing, struct slice string,
                     struct error *error)
{
    *packed = (struct rdb_packed){.packing = packing, .items = {.rest = string, .error = error}};
    return packings[packing].open(packed) ||
           error_set(error, "the %s has a damaged header or end", packings[packing].name);
}

bool rdb_packed_take(struct rdb_packed *packed, struct buffer *scratch, struct slice *item)
{
    bool ok = packings[packed->packing].take(packed, scratch, item);
    packed->taken++;
    return ok || error_set(packed->items.error, "item %" PRIu64 " of the %s is damaged or missing",
                           packed->taken, packings[packed->packing].name);
}

bool rdb_packed_close(struct rdb_packed *packed)
{
    return packed->announced == UINT64_MAX || packed->announced == packed->taken ||
           error_set(packed->items.error, "the %s announces %" PRIu64 " items but holds %" PRIu64,
                     packings[packed->packing].name, packed->announced, packed->taken);
}
