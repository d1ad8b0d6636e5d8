#include "persist/rdb_stream_writer.h"

#include "persist/listpack.h"
#include "store/stream_group.h"
#include "store/stream_producer.h"

enum rdb_version rdb_stream_version(const struct stream_value *stream)
{
    const struct stream_producers *producers = &stream->producers;
    bool needs_newest = producers->by_name.root != NULL ||
                        producers->window_seconds != DEFAULT_WINDOW_SECONDS ||
                        producers->window_size != DEFAULT_WINDOW_SIZE;
    /* Without the counters, a reader takes it that no entry was ever removed. */
    bool needs_counters = stream->entries_added != stream->length ||
                          !stream_id_equal(stream->greatest_deleted, STREAM_ID_LEAST);
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        needs_newest |= group->nobody.pending.root != NULL;
        needs_counters |= group->entries_read != stream_count_up_to(stream, group->last_delivered);
    }
    return needs_newest     ? RDB_VERSION_NEWEST_REDIS
           : needs_counters ? RDB_VERSION_STREAM_COUNTERS
                            : RDB_VERSION_PORTABLE;
}

enum rdb_type rdb_stream_type(enum rdb_version version)
{
    switch (version) {
    case RDB_VERSION_PORTABLE:
        return RDB_TYPE_STREAM_1;
    case RDB_VERSION_STREAM_COUNTERS:
        return RDB_TYPE_STREAM_2;
    case RDB_VERSION_NEWEST_REDIS:
        return RDB_TYPE_STREAM_5;
    default:
        return RDB_TYPE_STREAM_3;
    }
}

static void put_id(struct rdb_encoder *encoder, struct stream_id id)
{
    rdb_put_length(encoder, id.ms);
    rdb_put_length(encoder, id.sequence);
}

static void put_raw_id(struct rdb_encoder *encoder, struct stream_id id)
{
    const uint64_t halves[] = {htobe64(id.ms), htobe64(id.sequence)};
    output_append(encoder->output, (struct slice){(const char *)halves, sizeof halves});
}

static void pack_entry(struct listpack *node, struct stream_entry entry, struct stream_id base)
{
    bool shares = entry.shared_names != NULL;
    size_t first = node->count;
    listpack_add_integer(node, shares ? RDB_ENTRY_SHARES_NAMES : 0);
    listpack_add_integer(node, (int64_t)(entry.id.ms - base.ms));
    listpack_add_integer(node, (int64_t)(entry.id.sequence - base.sequence));
    if (!shares) {
        listpack_add_integer(node, (int64_t)entry.field_count);
    }
    for (size_t i = 0; i < entry.field_count; i++) {
        struct slice name;
        struct slice value;
        stream_entry_take_field(&entry, &name, &value);
        if (!shares) {
            listpack_add_string(node, name);
        }
        listpack_add_string(node, value);
    }
    listpack_add_integer(node, (int64_t)(node->count - first));
}

static struct slice pack_chunk(struct listpack *node, const struct stream_chunk *chunk)
{
    listpack_begin(node);
    listpack_add_integer(node, (int64_t)chunk->entries.count);
    listpack_add_integer(node, 0); /* deleted entries */
    listpack_add_integer(node, (int64_t)chunk->names.count);
    for (size_t offset = 0; offset < chunk->names.size;) {
        listpack_add_string(node, pack_next(&chunk->names, &offset));
    }
    listpack_add_integer(node, 0);
    for (size_t offset = 0; offset < chunk->entries.size;) {
        pack_entry(node, stream_chunk_decode(chunk, pack_next(&chunk->entries, &offset)),
                   chunk->base);
    }
    return listpack_finish(node);
}

static void put_chunks(struct rdb_encoder *encoder, const struct tree *chunks)
{
    struct listpack listpack = {.pads_full_sizes = encoder->is_for_old_redis};
    rdb_put_length(encoder, tree_count(chunks));
    for (const struct tree_node *node = tree_first(chunks); node != NULL; node = tree_next(node)) {
        const struct stream_chunk *chunk = (const struct stream_chunk *)node;
        rdb_put_length(encoder, sizeof chunk->base);
        put_raw_id(encoder, chunk->base);
        rdb_put_string(encoder, pack_chunk(&listpack, chunk));
    }
    buffer_free(&listpack.bytes);
}

/* A group lists its entries in full, and each `owner` only their IDs. */
static void put_pending(struct rdb_encoder *encoder, const struct stream_group *group,
                        const struct stream_consumer *owner)
{
    rdb_put_length(encoder, tree_count(owner != NULL ? &owner->pending : &group->pending));
    for (const struct pending_entry *pending = pending_from(group, owner, STREAM_ID_LEAST);
         pending != NULL; pending = pending_next(pending, owner)) {
        put_raw_id(encoder, pending->id);
        if (owner == NULL) {
            rdb_put_fixed(encoder, (uint64_t)pending->delivered.ms, 8);
            rdb_put_length(encoder, (uint64_t)pending->deliveries);
        }
    }
}

static void put_group(struct rdb_encoder *encoder, const struct stream_group *group,
                      enum rdb_type type)
{
    rdb_put_string(encoder, group->named.name);
    put_id(encoder, group->last_delivered);
    if (type >= RDB_TYPE_STREAM_2) {
        rdb_put_length(encoder, (uint64_t)group->entries_read);
    }
    put_pending(encoder, group, NULL);
    rdb_put_length(encoder, tree_count(&group->consumers));
    NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
        rdb_put_string(encoder, consumer->named.name);
        rdb_put_fixed(encoder, (uint64_t)consumer->seen.ms, 8);
        if (type >= RDB_TYPE_STREAM_3) {
            rdb_put_fixed(encoder, (uint64_t)consumer->active.ms, 8);
        }
        put_pending(encoder, group, consumer);
    }
    if (type >= RDB_TYPE_STREAM_5) {
        put_pending(encoder, group, &group->nobody);
    }
}

static void put_producers(struct rdb_encoder *encoder, const struct stream_producers *producers)
{
    rdb_put_length(encoder, (uint64_t)producers->window_seconds);
    rdb_put_length(encoder, (uint64_t)producers->window_size);
    rdb_put_length(encoder, tree_count(&producers->by_name));
    NAME_TREE_EACH(producer, &producers->by_name, const struct stream_producer) {
        rdb_put_string(encoder, producer->named.name);
        rdb_put_length(encoder, producer->by_age.count);
        LIST_EACH(receipt, &producer->by_age, struct receipt, in_age) {
            rdb_put_string(encoder, receipt->named.name);
            put_id(encoder, receipt->id);
        }
    }
    rdb_put_length(encoder, producers->receipts_added);
    rdb_put_length(encoder, producers->duplicates);
}

void rdb_put_stream(struct rdb_encoder *encoder, const struct stream_value *stream,
                    enum rdb_version version)
{
    enum rdb_type type = rdb_stream_type(version);
    put_chunks(encoder, &stream->chunks);
    rdb_put_length(encoder, stream->length);
    put_id(encoder, stream->last_id);
    if (type >= RDB_TYPE_STREAM_2) {
        put_id(encoder, stream_value_oldest(stream));
        put_id(encoder, stream->greatest_deleted);
        rdb_put_length(encoder, stream->entries_added);
    }
    rdb_put_length(encoder, tree_count(&stream->groups));
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        put_group(encoder, group, type);
    }
    if (type >= RDB_TYPE_STREAM_4) {
        put_producers(encoder, &stream->producers);
    }
}

void rdb_put_stream_extras(struct rdb_encoder *encoder, const struct stream_value *stream,
                           enum rdb_version version)
{
    if (rdb_stream_type(version) >= RDB_TYPE_STREAM_3) {
        return;
    }
    struct output output = {0}; /* never flushed, as it gets only lengths */
    struct rdb_encoder extras = {.output = &output};
    rdb_put_length(&extras, stream->entries_added);
    put_id(&extras, stream->greatest_deleted);
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        rdb_put_length(&extras, (uint64_t)group->entries_read);
        NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
            rdb_put_length(&extras, (uint64_t)consumer->active.ms);
        }
    }
    rdb_put_property(encoder, RDB_STREAM_EXTRAS, buffer_slice(&output.pending));
    buffer_free(&output.pending);
}
