#include "store/stream_chunk.h"

#include "base/alloc.h"
#include "store/footprint.h"

/* Numbers take seven bits to a byte, the lowest first. The top bit says that more follow. */
enum {
    MORE = 0x80
};

static size_t number_size(uint64_t number)
{
    size_t size = 1;
    for (; number >= MORE; number >>= 7) {
        size++;
    }
    return size;
}

static char *put_number(char *at, uint64_t number)
{
    for (; number >= MORE; number >>= 7) {
        *at++ = (char)(number | MORE);
    }
    *at++ = (char)number;
    return at;
}

static uint64_t take_number(const char **at)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint64_t byte = (uint8_t)(*(*at)++);
        number |= (byte & (MORE - 1)) << shift;
        if (byte < MORE) {
            return number;
        }
    }
}

static struct slice take_word(const char **at)
{
    size_t length = take_number(at);
    *at += length;
    return (struct slice){*at - length, length};
}

struct stream_chunk *stream_chunk_new(struct stream_id base, struct stream_fields fields)
{
    struct stream_chunk *chunk = NEW(struct stream_chunk);
    chunk->base = base;
    for (size_t i = 0; i < fields.count; i++) {
        pack_insert(&chunk->names, chunk->names.size, &fields.words[2 * i], 1);
    }
    return chunk;
}

struct stream_chunk *stream_chunk_copy(const struct stream_chunk *chunk)
{
    struct stream_chunk *copy = NEW(struct stream_chunk);
    *copy = (struct stream_chunk){.base = chunk->base,
                                  .names = pack_copy(&chunk->names),
                                  .entries = pack_copy(&chunk->entries),
                                  .appended = chunk->appended};
    return copy;
}

void stream_chunk_free(struct stream_chunk *chunk)
{
    pack_free(&chunk->names);
    pack_free(&chunk->entries);
    free(chunk);
}

size_t stream_chunk_footprint(const struct stream_chunk *chunk)
{
    return footprint_of(sizeof *chunk) + pack_footprint(&chunk->names) +
           pack_footprint(&chunk->entries);
}

static bool has_names(const struct stream_chunk *chunk, struct stream_fields fields)
{
    bool is_same = fields.count == chunk->names.count;
    for (size_t i = 0, offset = 0; is_same && i < fields.count; i++) {
        is_same = slice_equal(pack_next(&chunk->names, &offset), fields.words[2 * i]);
    }
    return is_same;
}

/* The layout: time, sequence, the number of own names or 0, and each word after its length. */
void stream_chunk_append(struct stream_chunk *chunk, struct stream_id id,
                         struct stream_fields fields)
{
    bool shares = has_names(chunk, fields);
    uint64_t ms = id.ms - chunk->base.ms;
    const uint64_t header[] = {ms, id.sequence - (ms == 0 ? chunk->base.sequence : 0),
                               shares ? 0 : fields.count};
    size_t size = number_size(header[0]) + number_size(header[1]) + number_size(header[2]);
    for (size_t i = shares; i < 2 * fields.count; i += 1U + shares) {
        size += number_size(fields.words[i].length) + fields.words[i].length;
    }

    char *at = pack_extend(&chunk->entries, size);
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        at = put_number(at, header[i]);
    }
    for (size_t i = shares; i < 2 * fields.count; i += 1U + shares) {
        struct slice word = fields.words[i];
        at = put_number(at, word.length);
        at = word.length > 0 ? mempcpy(at, word.data, word.length) : at;
    }
    chunk->appended++;
}

struct stream_entry stream_chunk_decode(const struct stream_chunk *chunk, struct slice item)
{
    struct stream_entry entry = {.next = item.data};
    uint64_t ms = take_number(&entry.next);
    entry.id.ms = chunk->base.ms + ms;
    entry.id.sequence = take_number(&entry.next) + (ms == 0 ? chunk->base.sequence : 0);
    entry.field_count = take_number(&entry.next);
    if (entry.field_count == 0) {
        entry.field_count = chunk->names.count;
        entry.shared_names = &chunk->names;
    }
    return entry;
}

void stream_entry_take_field(struct stream_entry *entry, struct slice *name, struct slice *value)
{
    *name = entry->shared_names != NULL ? pack_next(entry->shared_names, &entry->name_offset)
                                        : take_word(&entry->next);
    *value = take_word(&entry->next);
}
