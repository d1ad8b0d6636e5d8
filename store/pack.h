/*
 * A run of byte strings in one allocation, readable from either end. All zeroes is an empty one.
 *
 * Each item has its length on both sides: one byte, or four and then a marker on the outside. An
 * offset names the place between two items, from 0 to `size`.
 */
#pragma once

#include <stdint.h>

#include "base/macros.h"
#include "base/slice.h"

/* Whatever the configured limits are, a collection stops being compact at this size. */
#define PACK_MAX_SIZE GIB

enum {
    PACK_LONG_MARKER = UINT8_MAX,
    PACK_LONG_LENGTH_SIZE = 1 + sizeof(uint32_t),
};

struct pack {
    char *bytes;
    size_t size;
    size_t count;
};

void pack_free(struct pack *pack);
struct pack pack_copy(const struct pack *pack);
size_t pack_footprint(const struct pack *pack);

static inline size_t pack_item_size(size_t length)
{
    return length + (length < PACK_LONG_MARKER ? 2 : 2 * PACK_LONG_LENGTH_SIZE);
}

/* Reads the item after `offset`, and moves past it. */
static inline struct slice pack_next(const struct pack *pack, size_t *offset)
{
    const char *start = pack->bytes + *offset;
    uint32_t length = (uint8_t)*start++;
    if (length == PACK_LONG_MARKER) {
        memcpy(&length, start, sizeof length);
        start += sizeof length;
    }
    *offset += pack_item_size(length);
    return (struct slice){start, length};
}

/* Reads the item before `offset`, and moves back over it. */
struct slice pack_previous(const struct pack *pack, size_t *offset);

/* The offset before an item, or the end for `count`. */
size_t pack_offset_of(const struct pack *pack, size_t index);

/* The items must not point into the pack. */
void pack_insert(struct pack *pack, size_t offset, const struct slice *items, size_t count);
/* Adds an item at the end, and returns its bytes for writing. */
char *pack_extend(struct pack *pack, size_t length);
void pack_remove(struct pack *pack, size_t offset, size_t count);

/* Moves the items from `index` on to the end of `to`. */
void pack_move_tail(struct pack *from, size_t index, struct pack *to);
