/* Writes the compact encodings of Redis's payloads, which a server must read even if it has others
 * of its own. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

enum {
    PACKED_HASH_WITH_DEADLINES = 25 /* as a payload's first byte */
};

enum packing {
    PACKING_ZIPLIST, /* before Redis 7 */
    PACKING_LISTPACK,
    PACKING_INTSET, /* of integers in ascending order */
};

/* Little-endian, of that many bytes. */
void packing_put_number(struct buffer *out, uint64_t number, size_t size);
void packing_put_length(struct buffer *out, size_t length);
/* As one string. Each item is under 16,000 bytes long. */
void packing_put_items(struct buffer *out, enum packing packing, const struct slice *items,
                       size_t count);
/* Ends a payload with its RDB version and its checksum. */
void packing_put_footer(struct buffer *payload, int version);
