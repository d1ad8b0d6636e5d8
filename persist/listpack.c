#include "persist/listpack.h"

#include <endian.h>

enum {
    HEADER_SIZE = 6, /* four bytes of size and two of count */
    UNCOUNTED = 0xffff,
    TERMINATOR = 0xff,
};

static void put_little_endian(struct buffer *out, uint64_t number, size_t size)
{
    uint64_t little = htole64(number);
    buffer_append(out, (struct slice){(const char *)&little, size});
}

/* An item ends with its size in groups of seven bits. */
static void end_item(struct listpack *listpack, size_t start)
{
    size_t size = listpack->bytes.length - start;
    unsigned groups = 1;
    while (size + (listpack->pads_full_sizes && groups > 1) >= (size_t)1 << 7 * groups) {
        groups++;
    }
    for (unsigned i = groups; i-- > 0;) {
        size_t follows = i + 1 < groups ? 0x80 : 0;
        buffer_append_byte(&listpack->bytes, (char)((size >> 7 * i & 0x7f) | follows));
    }
    listpack->count++;
}

void listpack_begin(struct listpack *listpack)
{
    buffer_clear(&listpack->bytes);
    put_little_endian(&listpack->bytes, 0, HEADER_SIZE);
    listpack->count = 0;
}

void listpack_add_integer(struct listpack *listpack, int64_t number)
{
    struct buffer *out = &listpack->bytes;
    size_t start = out->length;
    if (number >= 0 && number < 0x80) {
        buffer_append_byte(out, (char)number);
    } else if (number == (int16_t)number) {
        put_little_endian(out, (uint64_t)number << 8 | 0xf1, 3);
    } else if (number == (int32_t)number) {
        put_little_endian(out, (uint64_t)number << 8 | 0xf3, 5);
    } else {
        put_little_endian(out, 0xf4, 1);
        put_little_endian(out, (uint64_t)number, 8);
    }
    end_item(listpack, start);
}

void listpack_add_string(struct listpack *listpack, struct slice string)
{
    struct buffer *out = &listpack->bytes;
    size_t start = out->length;
    if (string.length < 1 << 6) {
        put_little_endian(out, 0x80 | string.length, 1);
    } else if (string.length < 1 << 12) {
        put_little_endian(out, 0xe0 | string.length >> 8, 1);
        put_little_endian(out, string.length, 1);
    } else {
        put_little_endian(out, string.length << 8 | 0xf0, 5);
    }
    buffer_append(out, string);
    end_item(listpack, start);
}

struct slice listpack_finish(struct listpack *listpack)
{
    struct buffer *out = &listpack->bytes;
    put_little_endian(out, TERMINATOR, 1);
    uint64_t header = htole64(out->length | MIN(listpack->count, UNCOUNTED) << 32);
    memcpy(out->data, &header, HEADER_SIZE);
    return buffer_slice(out);
}
