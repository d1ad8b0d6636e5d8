/* XGROUP: making, moving and removing groups and consumers. */
#include "server/commands/groups.h"
#include "server/commands/streams.h"

/* The options that follow the ID in CREATE and SETID. */
struct position {
    bool makes_stream;
    int64_t entries_read;
};

static bool read_position(struct call *call, bool is_creation, struct position *position)
{
    *position = (struct position){.entries_read = COUNT_UNKNOWN};
    for (size_t at = 5; at < call->count && !call->has_failed; at++) {
        if (is_creation && slice_is(call->args[at], "mkstream")) {
            position->makes_stream = true;
        } else if (!slice_is(call->args[at], "entriesread") || at + 1 == call->count) {
            reply_error(
                call,
                "ERR unknown subcommand or wrong number of arguments for '%.*s'. Try XGROUP "
                "HELP.",
                SLICE_ARGS(call->args[1]));
        } else if (argument_integer(call, ++at, &position->entries_read) &&
                   position->entries_read < COUNT_UNKNOWN) {
            reply_error(call, "ERR value for ENTRIESREAD must be positive or -1");
        }
    }
    return !call->has_failed;
}

static bool find_stream(struct call *call, bool may_be_missing, struct stream_place *place)
{
    if (!streams_find(call, call->args[2], place)) {
        return false;
    }
    if (place->stream != NULL) {
        place->group = name_tree_find(&place->stream->groups, call->args[3]);
    } else if (!may_be_missing) {
        reply_error(call,
                    "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE "
                    "you may want to use the MKSTREAM option to create an empty stream "
                    "automatically.");
        return false;
    }
    return true;
}

static bool find_group(struct call *call, struct stream_place *place)
{
    if (find_stream(call, false, place) && place->group == NULL) {
        streams_reply_no_group(call, call->args[2], call->args[3]);
    }
    return place->group != NULL;
}

static void move_group(const struct call *call, const struct stream_place *place,
                       struct stream_id id, int64_t entries_read)
{
    int64_t most = call_is_replayed(call) ? INT64_MAX : (int64_t)place->stream->entries_added;
    place->group->last_delivered = id;
    place->group->entries_read = MIN(entries_read, most);
}

static void finish(struct call *call, const struct stream_place *place, const char *event)
{
    streams_revised(call, place, event);
    effect_verbatim(call);
}

/* For the commands that call move_group, which may have lowered the count. */
static void finish_move(struct call *call, const struct stream_place *place,
                        const struct position *position, const char *event)
{
    finish(call, place, event);
    if (place->group->entries_read != position->entries_read) {
        streams_emit_position(call, place);
    }
    reply_ok(call);
}

static void command_create(struct call *call)
{
    struct position position;
    struct stream_place place;
    if (!read_position(call, true, &position) ||
        !find_stream(call, position.makes_stream, &place)) {
        return;
    }
    struct stream_id id = place.stream == NULL ? STREAM_ID_LEAST : place.stream->last_id;
    if (!slice_is(call->args[4], "$") && !argument_id(call, 4, &id)) {
        return;
    }
    if (place.group != NULL) {
        reply_error(call, "BUSYGROUP Consumer Group name already exists");
        return;
    }
    if (place.stream == NULL) {
        streams_create(call, &place);
    }
    place.group = stream_group_add(place.stream, call->args[3]);
    move_group(call, &place, id, position.entries_read);
    finish_move(call, &place, &position, "xgroup-create");
}

static void command_setid(struct call *call)
{
    struct position position;
    struct stream_place place;
    if (!read_position(call, false, &position) || !find_group(call, &place)) {
        return;
    }
    struct stream_id id = place.stream->last_id;
    if (slice_is(call->args[4], "$") || argument_id_or_extreme(call, 4, 0, &id)) {
        move_group(call, &place, id, position.entries_read);
        finish_move(call, &place, &position, "xgroup-setid");
    }
}

static void command_destroy(struct call *call)
{
    struct stream_place place;
    if (!find_stream(call, false, &place)) {
        return;
    }
    reply_integer(call, place.group != NULL);
    if (place.group != NULL) {
        stream_group_delete(place.stream, place.group);
        finish(call, &place, "xgroup-destroy");
    }
}

static void command_createconsumer(struct call *call)
{
    struct stream_place place;
    if (!find_group(call, &place)) {
        return;
    }
    bool is_new = name_tree_find(&place.group->consumers, call->args[4]) == NULL;
    if (is_new) {
        streams_meet_consumer(call, &place, call->args[4]);
    }
    reply_integer(call, is_new);
}

static void command_delconsumer(struct call *call)
{
    struct stream_place place;
    if (!find_group(call, &place)) {
        return;
    }
    struct stream_consumer *consumer = name_tree_find(&place.group->consumers, call->args[4]);
    reply_integer(call, consumer == NULL ? 0 : (int64_t)tree_count(&consumer->pending));
    if (consumer != NULL) {
        stream_consumer_delete(place.stream, place.group, consumer);
        finish(call, &place, "xgroup-delconsumer");
    }
}

static const struct command rows[] = {
    CONTAINER_ROWS("xgroup"),
    {"xgroup|create", command_create, -5, GROWS, SECOND_IS_KEY,
     "key group <id|$> [MKSTREAM] [ENTRIESREAD count]", "Makes a consumer group"},
    {"xgroup|setid", command_setid, -5, WRITES, SECOND_IS_KEY,
     "key group <id|$> [ENTRIESREAD count]", "Sets how far a group has read"},
    {"xgroup|destroy", command_destroy, 4, WRITES, SECOND_IS_KEY, "key group", "Removes a group"},
    {"xgroup|createconsumer", command_createconsumer, 5, GROWS, SECOND_IS_KEY, "key group consumer",
     "Adds a consumer to a group"},
    {"xgroup|delconsumer", command_delconsumer, 5, WRITES, SECOND_IS_KEY, "key group consumer",
     "Removes a consumer and its pending entries"},
};

const struct command_group stream_group_commands = COMMAND_GROUP("Streams", rows);
