#include "server/commands/streams.h"

#include "base/contract.h"
#include "base/number.h"

bool streams_find(struct call *call, struct slice key, struct stream_place *place)
{
    *place = (struct stream_place){.key = key};
    bool ok = call_find_typed(call, key, VALUE_STREAM, &place->entry);
    place->stream = stream_value_of(place->entry);
    return ok;
}

bool streams_find_existing(struct call *call, struct slice key, struct stream_place *place)
{
    if (streams_find(call, key, place) && place->stream == NULL) {
        reply_error(call, "ERR no such key");
    }
    return place->stream != NULL;
}

bool streams_find_group(struct call *call, struct stream_place *place)
{
    bool ok = streams_find(call, call->args[1], place);
    if (place->stream != NULL) {
        place->group = name_tree_find(&place->stream->groups, call->args[2]);
    }
    return ok;
}

bool streams_find_existing_group(struct call *call, struct stream_place *place)
{
    if (streams_find_group(call, place) && place->group == NULL) {
        reply_error(call, "NOGROUP No such key '%.*s' or consumer group '%.*s'",
                    SLICE_ARGS(call->args[1]), SLICE_ARGS(call->args[2]));
    }
    return place->group != NULL;
}

void streams_reply_no_group(struct call *call, struct slice key, struct slice group)
{
    reply_error(call, "NOGROUP No such consumer group '%.*s' for key name '%.*s'",
                SLICE_ARGS(group), SLICE_ARGS(key));
}

void streams_create(struct call *call, struct stream_place *place)
{
    place->stream = stream_value_new();
    place->entry = entry_new_collection(place->key, &place->stream->value);
    keyspace_put(call->access, place->entry);
}

void streams_changed(struct call *call, const struct stream_place *place, const char *event)
{
    keyspace_collection_changed(call->access, place->entry);
    if (event != NULL) {
        notify(call->access, EVENT_STREAM, event, place->key);
    }
}

void streams_revised(struct call *call, const struct stream_place *place, const char *event)
{
    keyspace_revised(call->access, place->entry);
    if (event != NULL) {
        notify(call->access, EVENT_STREAM, event, place->key);
    }
}

struct stream_consumer *streams_meet_consumer(struct call *call, const struct stream_place *place,
                                              struct slice name)
{
    struct stream_consumer *consumer = name_tree_find(&place->group->consumers, name);
    if (consumer == NULL) {
        consumer = stream_consumer_add(place->stream, place->group, name, call->access->now);
        EFFECT(call, SLICE("XGROUP"), SLICE("CREATECONSUMER"), place->key, place->group->named.name,
               name);
        streams_revised(call, place, "xgroup-createconsumer");
    }
    consumer->seen = call->access->now;
    return consumer;
}

void streams_emit_claim(struct call *call, const struct stream_place *place,
                        const struct pending_entry *pending)
{
    char id[STREAM_ID_TEXT_SIZE];
    char last_id[STREAM_ID_TEXT_SIZE];
    char time[NUMBER_TEXT_SIZE];
    char count[NUMBER_TEXT_SIZE];
    if (effect_is_wanted(call)) {
        EFFECT(call, SLICE("XCLAIM"), place->key, place->group->named.name,
               pending->owner->named.name, SLICE("0"), stream_id_format(id, pending->id),
               SLICE("TIME"), format_int64(time, pending->delivered.ms), SLICE("RETRYCOUNT"),
               format_int64(count, pending->deliveries), SLICE("FORCE"), SLICE("JUSTID"),
               SLICE("LASTID"), stream_id_format(last_id, place->group->last_delivered));
    }
}

void streams_emit_position(struct call *call, const struct stream_place *place)
{
    const struct stream_group *group = place->group;
    char id[STREAM_ID_TEXT_SIZE];
    char count[NUMBER_TEXT_SIZE];
    struct slice last = stream_id_format(id, group->last_delivered);
    if (call->node->config->syncs_stream_counters) {
        EFFECT(call, SLICE("XGROUP"), SLICE("SETID"), place->key, group->named.name, last,
               SLICE("ENTRIESREAD"), format_int64(count, group->entries_read));
    } else {
        EFFECT(call, SLICE("XGROUP"), SLICE("SETID"), place->key, group->named.name, last);
    }
}

void reply_invalid_id(struct call *call)
{
    reply_error(call, "ERR Invalid stream ID specified as stream command argument");
}

static bool read_id(struct call *call, struct slice text, uint64_t default_sequence,
                    struct stream_id *id)
{
    if (!stream_id_parse(text, default_sequence, id)) {
        reply_invalid_id(call);
        return false;
    }
    return true;
}

bool argument_id(struct call *call, size_t index, struct stream_id *id)
{
    return read_id(call, call->args[index], 0, id);
}

bool argument_id_or_extreme(struct call *call, size_t index, uint64_t default_sequence,
                            struct stream_id *id)
{
    struct slice text = call->args[index];
    *id = slice_is(text, "-") ? STREAM_ID_LEAST : STREAM_ID_GREATEST;
    return slice_is_among(text, "- +") || read_id(call, text, default_sequence, id);
}

static bool read_bound(struct call *call, size_t index, bool is_last, struct stream_id *id)
{
    struct slice text = call->args[index];
    uint64_t default_sequence = is_last ? UINT64_MAX : 0;
    if (!slice_starts_with(text, "(")) {
        return argument_id_or_extreme(call, index, default_sequence, id);
    }
    if (!read_id(call, slice_skip(text, 1), default_sequence, id)) {
        return false;
    }
    if (!(is_last ? stream_id_decrement : stream_id_increment)(id)) {
        reply_error(call, "ERR invalid %s ID for the interval", is_last ? "end" : "start");
        return false;
    }
    return true;
}

bool argument_first_id(struct call *call, size_t index, struct stream_id *id)
{
    return read_bound(call, index, false, id);
}

bool argument_last_id(struct call *call, size_t index, struct stream_id *id)
{
    return read_bound(call, index, true, id);
}

bool arguments_are_ids(struct call *call, size_t first, size_t count)
{
    struct stream_id id;
    for (size_t i = first; i < first + count; i++) {
        if (!argument_id(call, i, &id)) {
            return false;
        }
    }
    return true;
}

struct stream_id checked_id(const struct call *call, size_t index)
{
    struct stream_id id;
    REQUIRE(stream_id_parse(call->args[index], 0, &id));
    return id;
}

bool argument_is_references(const struct call *call, size_t index,
                            enum stream_references *references)
{
    unsigned flag = slice_flag(call->args[index], "keepref delref acked");
    if (flag != 0) {
        *references = (enum stream_references)__builtin_ctz(flag);
    }
    return flag != 0;
}

void reply_id(struct call *call, struct stream_id id)
{
    char text[STREAM_ID_TEXT_SIZE];
    reply_bulk(call, stream_id_format(text, id));
}

void reply_entry(struct call *call, struct stream_entry entry)
{
    reply_array(call, 2);
    reply_id(call, entry.id);
    reply_array(call, 2 * entry.field_count);
    for (size_t i = 0; i < entry.field_count; i++) {
        struct slice name;
        struct slice value;
        stream_entry_take_field(&entry, &name, &value);
        reply_bulk(call, name);
        reply_bulk(call, value);
    }
}

void reply_entries(struct call *call, struct stream_walk walk, uint64_t limit)
{
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (struct stream_entry entry; count < limit && stream_walk_next(&walk, &entry); count++) {
        reply_entry(call, entry);
    }
    reply_insert_header(call, mark, reply_array, count);
}
