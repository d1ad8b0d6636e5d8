#include "harness/explore/packing.h"

#include <isa-l/crc64.h>

#include "base/contract.h"
#include "base/macros.h"
#include "base/number.h"

enum {
    END_MARK = 0xff,
    ZIPLIST_HEADER_SIZE = 10,
    LISTPACK_HEADER_SIZE = 6,
};

void packing_put_number(struct buffer *out, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        buffer_append_byte(out, (char)(number >> 8 * i));
    }
}

/* Two bytes, of which the first has the tag and the high bits. */
static void put_tagged(struct buffer *out, unsigned tag, uint64_t number)
{
    packing_put_number(out, tag | number >> 8, 1);
    packing_put_number(out, number, 1);
}

void packing_put_length(struct buffer *out, size_t length)
{
    if (length < 1 << 6) {
        packing_put_number(out, length, 1);
    } else if (length < 1 << 14) {
        put_tagged(out, 0x40, length);
    } else {
        packing_put_number(out, 0x80, 1);
        packing_put_number(out, __builtin_bswap32((uint32_t)length), 4);
    }
}

static bool fits(int64_t number, size_t bits)
{
    return bits == 64 ||
           (number >= -(INT64_C(1) << (bits - 1)) && number < INT64_C(1) << (bits - 1));
}

struct width {
    size_t size;
    unsigned tag;
};

/* In the first width that it fits. The last is of eight bytes. */
static void put_integer(struct buffer *out, int64_t number, const struct width *width)
{
    while (!fits(number, 8 * width->size)) {
        width++;
    }
    packing_put_number(out, width->tag, 1);
    packing_put_number(out, (uint64_t)number, width->size);
}

static void put_ziplist_entry(struct buffer *out, struct slice item, size_t previous_size)
{
    static const struct width widths[] = {{1, 0xfe}, {2, 0xc0}, {3, 0xf0}, {4, 0xd0}, {8, 0xe0}};
    packing_put_number(out, MIN(previous_size, 0xfe), 1);
    packing_put_number(out, previous_size, previous_size < 0xfe ? 0 : 4);
    int64_t number;
    if (!parse_int64(item, &number)) {
        packing_put_length(out, item.length);
        buffer_append(out, item);
    } else if (number >= 0 && number <= 12) {
        packing_put_number(out, 0xf1 + (uint64_t)number, 1);
    } else {
        put_integer(out, number, widths);
    }
}

static void put_ziplist(struct buffer *out, const struct slice *items, size_t count)
{
    struct buffer entries = {0};
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        size_t previous_size = entries.length - last;
        last = entries.length;
        put_ziplist_entry(&entries, items[i], previous_size);
    }
    packing_put_number(out, ZIPLIST_HEADER_SIZE + entries.length + 1, 4);
    packing_put_number(out, ZIPLIST_HEADER_SIZE + last, 4);
    packing_put_number(out, count, 2);
    buffer_append(out, buffer_slice(&entries));
    packing_put_number(out, END_MARK, 1);
    buffer_free(&entries);
}

static void put_listpack_text(struct buffer *out, struct slice text)
{
    if (text.length < 1 << 6) {
        packing_put_number(out, 0x80 | text.length, 1);
    } else if (text.length < 1 << 12) {
        put_tagged(out, 0xe0, text.length);
    } else {
        packing_put_number(out, 0xf0, 1);
        packing_put_number(out, text.length, 4);
    }
    buffer_append(out, text);
}

static void put_listpack_entry(struct buffer *out, struct slice item)
{
    static const struct width widths[] = {{2, 0xf1}, {3, 0xf2}, {4, 0xf3}, {8, 0xf4}};
    size_t start = out->length;
    int64_t number;
    if (!parse_int64(item, &number)) {
        put_listpack_text(out, item);
    } else if (number >= 0 && number < 1 << 7) {
        packing_put_number(out, (uint64_t)number, 1);
    } else if (fits(number, 13)) {
        put_tagged(out, 0xc0, (uint64_t)number & 0x1fff);
    } else {
        put_integer(out, number, widths);
    }
    /* Its size follows, to be read backwards at seven bits a byte. */
    size_t size = out->length - start;
    packing_put_number(out, size >> 7, size < 1 << 7 ? 0 : 1);
    packing_put_number(out, size < 1 << 7 ? size : size | 0x80, 1);
}

static void put_listpack(struct buffer *out, const struct slice *items, size_t count)
{
    struct buffer entries = {0};
    for (size_t i = 0; i < count; i++) {
        put_listpack_entry(&entries, items[i]);
    }
    packing_put_number(out, LISTPACK_HEADER_SIZE + entries.length + 1, 4);
    packing_put_number(out, count, 2);
    buffer_append(out, buffer_slice(&entries));
    packing_put_number(out, END_MARK, 1);
    buffer_free(&entries);
}

static int64_t integer_of(struct slice item)
{
    int64_t number;
    bool is_integer = parse_int64(item, &number);
    REQUIRE(is_integer);
    return number;
}

static void put_intset(struct buffer *out, const struct slice *items, size_t count)
{
    size_t size = 2;
    while (!fits(integer_of(items[0]), 8 * size) || !fits(integer_of(items[count - 1]), 8 * size)) {
        size *= 2;
    }
    packing_put_number(out, size, 4);
    packing_put_number(out, count, 4);
    for (size_t i = 0; i < count; i++) {
        packing_put_number(out, (uint64_t)integer_of(items[i]), size);
    }
}

void packing_put_items(struct buffer *out, enum packing packing, const struct slice *items,
                       size_t count)
{
    static void (*const writers[])(struct buffer *, const struct slice *, size_t) = {
        [PACKING_ZIPLIST] = put_ziplist,
        [PACKING_LISTPACK] = put_listpack,
        [PACKING_INTSET] = put_intset,
    };
    REQUIRE(count > 0);
    struct buffer packed = {0};
    writers[packing](&packed, items, count);
    packing_put_length(out, packed.length);
    buffer_append(out, buffer_slice(&packed));
    buffer_free(&packed);
}

void packing_put_footer(struct buffer *payload, int version)
{
    packing_put_number(payload, (uint64_t)version, 2);
    uint64_t sum =
        ~crc64_jones_refl(~UINT64_C(0), (const unsigned char *)payload->data, payload->length);
    packing_put_number(payload, sum, sizeof sum);
}
