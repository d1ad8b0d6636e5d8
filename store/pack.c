#include "store/pack.h"

#include "base/alloc.h"
#include "base/contract.h"
#include "store/footprint.h"

void pack_free(struct pack *pack)
{
    free(pack->bytes);
    *pack = (struct pack){0};
}

size_t pack_footprint(const struct pack *pack)
{
    return footprint_of(pack->size);
}

/* The allocation is always a whole size class, so most changes need no new one. */
static void resize(struct pack *pack, size_t size)
{
    if (size == 0) {
        pack_free(pack);
    } else if (pack->bytes == NULL || footprint_of(size) != pack_footprint(pack)) {
        pack->bytes = reallocate(pack->bytes, footprint_of(size));
    }
    pack->size = size;
}

static void append_tail(struct pack *to, const struct pack *from, size_t index, size_t offset)
{
    size_t size = from->size - offset;
    if (size > 0) {
        resize(to, to->size + size);
        memcpy(to->bytes + to->size - size, from->bytes + offset, size);
        to->count += from->count - index;
    }
}

struct pack pack_copy(const struct pack *pack)
{
    struct pack copy = {0};
    append_tail(&copy, pack, 0, 0);
    return copy;
}

struct slice pack_previous(const struct pack *pack, size_t *offset)
{
    const char *end = pack->bytes + *offset - 1;
    uint32_t length = (uint8_t)*end;
    if (length == PACK_LONG_MARKER) {
        end -= sizeof length;
        memcpy(&length, end, sizeof length);
    }
    *offset -= pack_item_size(length);
    return (struct slice){end - length, length};
}

size_t pack_offset_of(const struct pack *pack, size_t index)
{
    size_t offset = 0;
    if (index <= pack->count / 2) {
        for (size_t i = 0; i < index; i++) {
            pack_next(pack, &offset);
        }
        return offset;
    }
    offset = pack->size;
    for (size_t i = pack->count; i > index; i--) {
        pack_previous(pack, &offset);
    }
    return offset;
}

/* Writes the lengths on both sides of an item, and returns the place between them. */
static char *frame_item(char *start, size_t item_length)
{
    REQUIRE(item_length <= UINT32_MAX);
    uint32_t length = (uint32_t)item_length;
    char *last = start + pack_item_size(length) - 1;
    *start++ = *last = (char)MIN(length, PACK_LONG_MARKER);
    if (length >= PACK_LONG_MARKER) {
        memcpy(start, &length, sizeof length);
        memcpy(last - sizeof length, &length, sizeof length);
        start += sizeof length;
    }
    return start;
}

static void write_item(char *start, struct slice item)
{
    start = frame_item(start, item.length);
    if (item.length > 0) {
        memcpy(start, item.data, item.length);
    }
}

char *pack_extend(struct pack *pack, size_t length)
{
    size_t end = pack->size;
    resize(pack, end + pack_item_size(length));
    pack->count++;
    return frame_item(pack->bytes + end, length);
}

void pack_insert(struct pack *pack, size_t offset, const struct slice *items, size_t count)
{
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        added += pack_item_size(items[i].length);
    }
    REQUIRE(added > 0 && offset <= pack->size);
    size_t following = pack->size - offset;
    resize(pack, pack->size + added);
    memmove(pack->bytes + offset + added, pack->bytes + offset, following);
    for (size_t i = 0; i < count; i++) {
        write_item(pack->bytes + offset, items[i]);
        offset += pack_item_size(items[i].length);
    }
    pack->count += count;
}

void pack_remove(struct pack *pack, size_t offset, size_t count)
{
    REQUIRE(count > 0 && count <= pack->count);
    size_t end = offset;
    for (size_t i = 0; i < count; i++) {
        pack_next(pack, &end);
    }
    memmove(pack->bytes + offset, pack->bytes + end, pack->size - end);
    pack->count -= count;
    resize(pack, pack->size - (end - offset));
}

void pack_move_tail(struct pack *from, size_t index, struct pack *to)
{
    size_t offset = pack_offset_of(from, index);
    append_tail(to, from, index, offset);
    from->count = index;
    resize(from, offset);
}
