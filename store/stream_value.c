#include "store/stream_value.h"

#include "base/alloc.h"
#include "base/contract.h"
#include "store/footprint.h"
#include "store/stream_group.h"
#include "store/stream_producer.h"

/* Whatever the configured limits are, so that the search within a chunk stays short. */
#define CHUNK_MAX_SIZE (64 * KIB)

static struct stream_chunk *chunk_of(const struct tree_node *node)
{
    return (struct stream_chunk *)node;
}

static const struct stream_value *stream_of(const struct value *value)
{
    return (const struct stream_value *)value;
}

static void add_chunk(struct stream_value *stream, struct stream_chunk *chunk)
{
    tree_insert_after(&stream->chunks, tree_last(&stream->chunks), &chunk->node);
    stream->length += chunk->entries.count;
    stream->footprint += stream_chunk_footprint(chunk);
}

static void remove_chunk(struct stream_value *stream, struct stream_chunk *chunk)
{
    tree_remove(&stream->chunks, &chunk->node);
    stream->length -= chunk->entries.count;
    stream->footprint -= stream_chunk_footprint(chunk);
    stream_chunk_free(chunk);
}

static size_t count(const struct value *value)
{
    return stream_of(value)->length;
}

static size_t footprint(const struct value *value)
{
    return stream_of(value)->footprint;
}

static struct value *copy(const struct value *value)
{
    const struct stream_value *from = stream_of(value);
    struct stream_value *to = stream_value_new();
    for (struct tree_node *node = tree_first(&from->chunks); node != NULL; node = tree_next(node)) {
        add_chunk(to, stream_chunk_copy(chunk_of(node)));
    }
    to->last_id = from->last_id;
    to->greatest_deleted = from->greatest_deleted;
    to->entries_added = from->entries_added;
    stream_groups_copy(from, to);
    stream_producers_copy(from, to);
    return &to->value;
}

static void free_stream(struct value *value)
{
    struct stream_value *stream = (struct stream_value *)value;
    while (stream->chunks.root != NULL) {
        remove_chunk(stream, chunk_of(tree_first(&stream->chunks)));
    }
    while (stream->groups.root != NULL) {
        stream_group_delete(stream, name_tree_first(&stream->groups));
    }
    stream_producers_clear(stream);
    free(stream);
}

static const struct value_ops stream_ops = {
    .type = VALUE_STREAM,
    .count = count,
    .footprint = footprint,
    .copy = copy,
    .free = free_stream,
};

struct stream_value *stream_value_new(void)
{
    struct stream_value *stream = NEW(struct stream_value);
    stream->value = (struct value){
        .ops = &stream_ops, .encoding = ENCODING_STREAM, .next_deadline = NO_NEXT_DEADLINE};
    stream->footprint = footprint_of(sizeof *stream);
    stream->producers.window_seconds = DEFAULT_WINDOW_SECONDS;
    stream->producers.window_size = DEFAULT_WINDOW_SIZE;
    return stream;
}

static bool has_room(const struct stream_chunk *chunk, struct stream_fields fields,
                     const struct encoding_limits *limits)
{
    size_t size = chunk->entries.size + stream_fields_size(fields);
    size_t max_size = (size_t)limits->stream_node_max_bytes;
    size_t max_entries = (size_t)limits->stream_node_max_entries;
    return size < CHUNK_MAX_SIZE && (max_size == 0 || size < max_size) &&
           (max_entries == 0 || chunk->appended < max_entries);
}

void stream_value_append(struct stream_value *stream, struct stream_id id,
                         struct stream_fields fields, const struct encoding_limits *limits)
{
    REQUIRE(stream_id_before(stream->last_id, id) && fields.count > 0);
    struct stream_chunk *chunk = chunk_of(tree_last(&stream->chunks));
    if (chunk == NULL || !has_room(chunk, fields, limits)) {
        chunk = stream_chunk_new(id, fields);
        add_chunk(stream, chunk);
    }
    stream->footprint -= pack_footprint(&chunk->entries);
    stream_chunk_append(chunk, id, fields);
    stream->footprint += pack_footprint(&chunk->entries);
    stream->length++;
    stream->entries_added += stream->entries_added < INT64_MAX;
    stream->last_id = id;
}

static bool starts_at_or_before(const struct tree_node *node, const void *id)
{
    return !stream_id_before(*(const struct stream_id *)id, chunk_of(node)->base);
}

/* The only one that can hold `id`, or NULL. */
static struct stream_chunk *chunk_for(const struct stream_value *stream, struct stream_id id)
{
    return chunk_of(tree_partition(&stream->chunks, starts_at_or_before, &id));
}

struct stream_walk stream_value_walk(const struct stream_value *stream, struct stream_id first,
                                     struct stream_id last, bool backward)
{
    struct stream_walk walk = {.first = first, .last = last, .backward = backward};
    walk.chunk = chunk_for(stream, backward ? last : first);
    if (walk.chunk == NULL && !backward) {
        walk.chunk = chunk_of(tree_first(&stream->chunks));
    }
    walk.offset = backward && walk.chunk != NULL ? walk.chunk->entries.size : 0;
    return walk;
}

/* Pays no attention to the bounds. */
static bool step(struct stream_walk *walk, struct stream_entry *entry)
{
    const struct stream_chunk *chunk = walk->chunk;
    if (chunk != NULL && walk->offset == (walk->backward ? 0 : chunk->entries.size)) {
        walk->chunk = chunk = chunk_of((walk->backward ? tree_previous : tree_next)(&chunk->node));
        walk->offset = walk->backward && chunk != NULL ? chunk->entries.size : 0;
    }
    if (chunk == NULL) {
        return false;
    }
    struct slice item = walk->backward ? pack_previous(&chunk->entries, &walk->offset)
                                       : pack_next(&chunk->entries, &walk->offset);
    *entry = stream_chunk_decode(chunk, item);
    return true;
}

bool stream_walk_next(struct stream_walk *walk, struct stream_entry *entry)
{
    while (step(walk, entry)) {
        bool is_early = stream_id_before(entry->id, walk->first);
        bool is_late = stream_id_before(walk->last, entry->id);
        if (walk->backward ? is_early : is_late) {
            return false;
        }
        if (!is_early && !is_late) {
            return true;
        }
    }
    return false;
}

bool stream_value_find(const struct stream_value *stream, struct stream_id id,
                       struct stream_entry *entry)
{
    struct stream_walk walk = stream_value_walk(stream, id, id, false);
    return stream_walk_next(&walk, entry);
}

static struct stream_id id_at_end(const struct stream_value *stream, bool backward)
{
    struct stream_walk walk =
        stream_value_walk(stream, STREAM_ID_LEAST, STREAM_ID_GREATEST, backward);
    struct stream_entry entry;
    return step(&walk, &entry) ? entry.id : STREAM_ID_LEAST;
}

struct stream_id stream_value_oldest(const struct stream_value *stream)
{
    return id_at_end(stream, false);
}

struct stream_id stream_value_newest(const struct stream_value *stream)
{
    return id_at_end(stream, true);
}

/* Returns whether the chunk is still there. */
static bool remove_entry(struct stream_value *stream, struct stream_chunk *chunk, size_t offset)
{
    if (chunk->entries.count == 1) {
        remove_chunk(stream, chunk);
        return false;
    }
    stream->footprint -= pack_footprint(&chunk->entries);
    pack_remove(&chunk->entries, offset, 1);
    stream->footprint += pack_footprint(&chunk->entries);
    stream->length--;
    return true;
}

static struct stream_id take_id(const struct stream_chunk *chunk, size_t *offset)
{
    return stream_chunk_decode(chunk, pack_next(&chunk->entries, offset)).id;
}

bool stream_value_delete(struct stream_value *stream, struct stream_id id)
{
    struct stream_chunk *chunk = chunk_for(stream, id);
    for (size_t offset = 0, next = 0; chunk != NULL && offset < chunk->entries.size;
         offset = next) {
        if (stream_id_equal(take_id(chunk, &next), id)) {
            remove_entry(stream, chunk, offset);
            if (stream_id_before(stream->greatest_deleted, id)) {
                stream->greatest_deleted = id;
            }
            return true;
        }
    }
    return false;
}

static bool is_all_surplus(const struct stream_value *stream, const struct stream_chunk *chunk,
                           const struct stream_trim *trim)
{
    size_t end = chunk->entries.size;
    struct stream_entry newest = stream_chunk_decode(chunk, pack_previous(&chunk->entries, &end));
    return stream->length - chunk->entries.count >= trim->max_length ||
           stream_id_before(newest.id, trim->min_id);
}

/* Returns false once it meets an entry that is not surplus. */
static bool trim_within(struct stream_value *stream, struct stream_chunk *chunk,
                        const struct stream_trim *trim)
{
    for (size_t offset = 0; offset < chunk->entries.size;) {
        size_t next = offset;
        struct stream_id id = take_id(chunk, &next);
        if (stream->length <= trim->max_length && !stream_id_before(id, trim->min_id)) {
            return false;
        }
        if (!stream_groups_let_go(stream, id, trim->references)) {
            offset = next;
        } else if (!remove_entry(stream, chunk, offset)) {
            break;
        }
    }
    return true;
}

size_t stream_value_trim(struct stream_value *stream, const struct stream_trim *trim)
{
    size_t old_length = stream->length;
    for (struct tree_node *node = tree_first(&stream->chunks), *next; node != NULL; node = next) {
        struct stream_chunk *chunk = chunk_of(node);
        next = tree_next(node);
        bool goes_whole = is_all_surplus(stream, chunk, trim);
        size_t total = old_length - stream->length + chunk->entries.count;
        bool heeds_groups = trim->references != REFERENCES_KEEP;
        if (trim->is_rough && trim->limit > 0 && total > trim->limit) {
            break;
        }
        if (goes_whole && !heeds_groups) {
            remove_chunk(stream, chunk);
        } else if ((trim->is_rough && !heeds_groups) || !trim_within(stream, chunk, trim)) {
            break;
        }
    }
    return old_length - stream->length;
}
