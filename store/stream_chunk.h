/*
 * A run of a stream's entries, packed. An entry holds its ID relative to the chunk's, and leaves
 * out its field names when they are those of the entry that opened the chunk.
 */
#pragma once

#include "base/tree.h"
#include "store/pack.h"
#include "store/stream_id.h"

/* The most bytes that the fields of one entry may have. */
#define STREAM_ENTRY_MAX_SIZE GIB

struct stream_chunk {
    struct tree_node node;
    struct stream_id
        base; /* no entry here is earlier, and every entry of the next chunk is later */
    struct pack names;
    struct pack entries;
    size_t appended; /* deleted entries included */
};

/* It borrows its bytes until the stream changes. */
struct stream_entry {
    struct stream_id id;
    size_t field_count;
    const struct pack *shared_names; /* NULL when it has names of its own */
    size_t name_offset;
    const char *next;
};

/* An entry's fields as XADD takes them: a name, a value, a name... */
struct stream_fields {
    const struct slice *words;
    size_t count; /* of pairs */
};

/* With no entry yet. */
struct stream_chunk *stream_chunk_new(struct stream_id base, struct stream_fields fields);
struct stream_chunk *stream_chunk_copy(const struct stream_chunk *chunk);
void stream_chunk_free(struct stream_chunk *chunk);
size_t stream_chunk_footprint(const struct stream_chunk *chunk);

void stream_chunk_append(struct stream_chunk *chunk, struct stream_id id,
                         struct stream_fields fields);
/* `item` is one of `chunk->entries`. */
struct stream_entry stream_chunk_decode(const struct stream_chunk *chunk, struct slice item);

/* Call it `field_count` times. */
void stream_entry_take_field(struct stream_entry *entry, struct slice *name, struct slice *value);

static inline size_t stream_fields_size(struct stream_fields fields)
{
    size_t size = 0;
    for (size_t i = 0; i < 2 * fields.count; i++) {
        size += fields.words[i].length;
    }
    return size;
}
