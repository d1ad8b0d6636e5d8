/* XINFO. */
#include "server/commands/groups.h"
#include "server/commands/streams.h"
#include "store/stream_producer.h"

enum {
    DEFAULT_FULL_LIMIT = 10,
    OVERVIEW_FIELDS = 13,
};

static void put_number(struct call *call, const char *name, uint64_t number)
{
    reply_text(call, name);
    reply_integer(call, (int64_t)number);
}

static void put_id(struct call *call, const char *name, struct stream_id id)
{
    reply_text(call, name);
    reply_id(call, id);
}

static void put_name(struct call *call, const struct named *named)
{
    reply_text(call, "name");
    reply_bulk(call, named->name);
}

static void put_count_or_null(struct call *call, const char *name, int64_t count)
{
    reply_text(call, name);
    if (count == COUNT_UNKNOWN) {
        reply_null(call);
    } else {
        reply_integer(call, count);
    }
}

static void put_progress(struct call *call, const struct stream_value *stream,
                         const struct stream_group *group)
{
    put_id(call, "last-delivered-id", group->last_delivered);
    put_count_or_null(call, "entries-read", group->entries_read);
    put_count_or_null(call, "lag", stream_group_lag(stream, group));
}

static void put_producers(struct call *call, const struct stream_value *stream)
{
    size_t producers = 0;
    size_t receipts = 0;
    NAME_TREE_EACH(producer, &stream->producers.by_name, const struct stream_producer) {
        size_t before = receipts;
        LIST_EACH(receipt, &producer->by_age, struct receipt, in_age) {
            receipts += receipt_counts(stream, receipt, (uint64_t)call->access->now.ms);
        }
        producers += receipts > before;
    }
    put_number(call, "idmp-duration", (uint64_t)stream->producers.window_seconds);
    put_number(call, "idmp-maxsize", (uint64_t)stream->producers.window_size);
    put_number(call, "pids-tracked", producers);
    put_number(call, "iids-tracked", receipts);
    put_number(call, "iids-added", stream->producers.receipts_added);
    put_number(call, "iids-duplicates", stream->producers.duplicates);
}

static void put_overview(struct call *call, const struct stream_value *stream)
{
    put_number(call, "length", stream->length);
    put_number(call, "radix-tree-keys", tree_count(&stream->chunks));
    put_number(call, "radix-tree-nodes", tree_count(&stream->chunks) + 1);
    put_id(call, "last-generated-id", stream->last_id);
    put_id(call, "max-deleted-entry-id", stream->greatest_deleted);
    put_number(call, "entries-added", stream->entries_added);
    put_id(call, "recorded-first-entry-id", stream_value_oldest(stream));
    put_producers(call, stream);
}

static void put_entry(struct call *call, const char *name, const struct stream_value *stream,
                      struct stream_id id)
{
    struct stream_entry entry;
    reply_text(call, name);
    if (stream_value_find(stream, id, &entry)) {
        reply_entry(call, entry);
    } else {
        reply_null(call);
    }
}

/* Of the group, or of one `owner`. */
static void put_pending(struct call *call, const struct stream_group *group,
                        const struct stream_consumer *owner, size_t limit)
{
    size_t count = MIN(tree_count(owner != NULL ? &owner->pending : &group->pending), limit);
    const struct pending_entry *pending = pending_from(group, owner, STREAM_ID_LEAST);
    reply_text(call, "pending");
    reply_array(call, count);
    for (size_t i = 0; i < count; i++, pending = pending_next(pending, owner)) {
        reply_array(call, owner == NULL ? 4 : 3);
        reply_id(call, pending->id);
        if (owner == NULL) {
            reply_bulk(call, pending->owner->named.name);
        }
        reply_integer(call, pending->delivered.ms);
        reply_integer(call, pending->deliveries);
    }
}

static void reply_full_group(struct call *call, const struct stream_value *stream,
                             const struct stream_group *group, size_t limit)
{
    reply_map(call, 8);
    put_name(call, &group->named);
    put_progress(call, stream, group);
    put_number(call, "pel-count", tree_count(&group->pending));
    put_number(call, "nacked-count", tree_count(&group->nobody.pending));
    put_pending(call, group, NULL, limit);
    reply_text(call, "consumers");
    reply_array(call, tree_count(&group->consumers));
    NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
        reply_map(call, 5);
        put_name(call, &consumer->named);
        put_number(call, "seen-time", (uint64_t)consumer->seen.ms);
        put_number(call, "active-time", (uint64_t)consumer->active.ms);
        put_number(call, "pel-count", tree_count(&consumer->pending));
        put_pending(call, group, consumer, limit);
    }
}

static void reply_full(struct call *call, const struct stream_value *stream, int64_t wanted)
{
    size_t limit = wanted == 0 ? SIZE_MAX : wanted < 0 ? DEFAULT_FULL_LIMIT : (size_t)wanted;
    reply_map(call, OVERVIEW_FIELDS + 2);
    put_overview(call, stream);
    reply_text(call, "entries");
    reply_entries(call, stream_value_walk(stream, STREAM_ID_LEAST, STREAM_ID_GREATEST, false),
                  limit);
    reply_text(call, "groups");
    reply_array(call, tree_count(&stream->groups));
    NAME_TREE_EACH(group, &stream->groups, const struct stream_group) {
        reply_full_group(call, stream, group, limit);
    }
}

static void command_stream(struct call *call)
{
    struct stream_place place;
    int64_t limit = DEFAULT_FULL_LIMIT;
    if (!streams_find_existing(call, call->args[2], &place)) {
        return;
    }
    const struct stream_value *stream = place.stream;
    if (call->count == 3) {
        reply_map(call, OVERVIEW_FIELDS + 3);
        put_overview(call, stream);
        put_number(call, "groups", tree_count(&stream->groups));
        put_entry(call, "first-entry", stream, stream_value_oldest(stream));
        put_entry(call, "last-entry", stream, stream_value_newest(stream));
    } else if (!slice_is(call->args[3], "full") ||
               (call->count != 4 && (call->count != 6 || !slice_is(call->args[4], "count")))) {
        reply_error(
            call, "ERR unknown subcommand or wrong number of arguments for '%.*s'. Try XINFO HELP.",
            SLICE_ARGS(call->args[1]));
    } else if (call->count == 4 || argument_integer(call, 5, &limit)) {
        reply_full(call, stream, limit);
    }
}

static void command_groups_of(struct call *call)
{
    struct stream_place place;
    if (!streams_find_existing(call, call->args[2], &place)) {
        return;
    }
    reply_array(call, tree_count(&place.stream->groups));
    NAME_TREE_EACH(group, &place.stream->groups, const struct stream_group) {
        reply_map(call, 6);
        put_name(call, &group->named);
        put_number(call, "consumers", tree_count(&group->consumers));
        put_number(call, "pending", tree_count(&group->pending));
        put_progress(call, place.stream, group);
    }
}

static void command_consumers(struct call *call)
{
    struct stream_place place;
    if (!streams_find_existing(call, call->args[2], &place)) {
        return;
    }
    const struct stream_group *group = name_tree_find(&place.stream->groups, call->args[3]);
    if (group == NULL) {
        streams_reply_no_group(call, call->args[2], call->args[3]);
        return;
    }
    reply_array(call, tree_count(&group->consumers));
    NAME_TREE_EACH(consumer, &group->consumers, const struct stream_consumer) {
        bool was_active = consumer->active.ms != NEVER_ACTIVE.ms;
        reply_map(call, 4);
        put_name(call, &consumer->named);
        put_number(call, "pending", tree_count(&consumer->pending));
        put_number(call, "idle", (uint64_t)streams_age_ms(call, consumer->seen));
        reply_text(call, "inactive");
        reply_integer(call, was_active ? streams_age_ms(call, consumer->active) : -1);
    }
}

static const struct command rows[] = {
    CONTAINER_ROWS("xinfo"),
    {"xinfo|stream", command_stream, -3, READS, SECOND_IS_KEY, "key [FULL [COUNT count]]",
     "Describes a stream"},
    {"xinfo|groups", command_groups_of, 3, READS, SECOND_IS_KEY, "key",
     "How far each group has read"},
    {"xinfo|consumers", command_consumers, 4, READS, SECOND_IS_KEY, "key group",
     "Describes a group's consumers"},
};

const struct command_group stream_info_commands = COMMAND_GROUP("Streams", rows);
