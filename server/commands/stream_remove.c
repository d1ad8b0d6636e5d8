/* Commands that delete or acknowledge entries by their IDs. */
#include "server/commands/groups.h"
#include "server/commands/streams.h"

static void command_xdel(struct call *call)
{
    struct stream_place place;
    if (!streams_find(call, call->args[1], &place) ||
        (place.stream != NULL && !arguments_are_ids(call, 2, call->count - 2))) {
        return;
    }
    int64_t deleted = 0;
    for (size_t i = 2; place.stream != NULL && i < call->count; i++) {
        deleted += stream_value_delete(place.stream, checked_id(call, i));
    }
    if (deleted > 0) {
        streams_changed(call, &place, "xdel");
        effect_verbatim(call);
    }
    reply_integer(call, deleted);
}

static void command_xack(struct call *call)
{
    struct stream_place place;
    if (!streams_find_group(call, &place) ||
        (place.group != NULL && !arguments_are_ids(call, 3, call->count - 3))) {
        return;
    }
    int64_t acknowledged = 0;
    for (size_t i = 3; place.group != NULL && i < call->count; i++) {
        acknowledged += pending_remove(place.stream, place.group, checked_id(call, i));
    }
    if (acknowledged > 0) {
        streams_revised(call, &place, NULL);
        effect_verbatim(call);
    }
    reply_integer(call, acknowledged);
}

/* The replies of XDELEX and XACKDEL for each ID. */
enum removal_outcome {
    NOT_FOUND = -1,
    DELETED = 1,
    STILL_NEEDED = 2,
};

struct removal {
    bool acknowledges;
    enum stream_references references;
    size_t first_id;
    size_t id_count;
    bool changed_groups;
};

static bool read_removal(struct call *call, struct removal *how)
{
    bool has_references = false;
    for (size_t at = 2U + how->acknowledges; at < call->count && !call->has_failed; at++) {
        int64_t count;
        if (!has_references && argument_is_references(call, at, &how->references)) {
            has_references = true;
        } else if (!slice_is(call->args[at], "ids") || at + 1 == call->count) {
            reply_syntax_error(call);
        } else if (argument_at_least(call, ++at, 1, "Number of IDs must be a positive integer",
                                     &count)) {
            how->first_id = at + 1;
            how->id_count = (size_t)count;
            at += how->id_count;
            if (at >= call->count) {
                reply_error(call, "ERR The `numids` parameter must match the number of arguments");
            }
        }
    }
    if (how->id_count == 0 && !call->has_failed) {
        reply_error(call, "ERR IDS option is required");
    }
    return !call->has_failed;
}

static enum removal_outcome remove_one(const struct stream_place *place, struct removal *how,
                                       struct stream_id id)
{
    if (how->acknowledges && !pending_remove(place->stream, place->group, id)) {
        return NOT_FOUND;
    }
    how->changed_groups |= how->acknowledges || (how->references == REFERENCES_DELETE &&
                                                 stream_groups_hold(place->stream, id));
    if (!stream_groups_let_go(place->stream, id, how->references)) {
        return STILL_NEEDED;
    }
    return stream_value_delete(place->stream, id) || how->acknowledges ? DELETED : NOT_FOUND;
}

static void remove_each(struct call *call, bool acknowledges)
{
    struct removal how = {.acknowledges = acknowledges};
    struct stream_place place;
    if (!streams_find_group(call, &place) || !read_removal(call, &how)) {
        return;
    }
    bool exists = acknowledges ? place.group != NULL : place.stream != NULL;
    if (exists && !arguments_are_ids(call, how.first_id, how.id_count)) {
        return;
    }
    size_t old_length = exists ? place.stream->length : 0;
    reply_array(call, how.id_count);
    for (size_t i = how.first_id; i < how.first_id + how.id_count; i++) {
        reply_integer(call, exists ? remove_one(&place, &how, checked_id(call, i)) : NOT_FOUND);
    }
    if (exists && place.stream->length < old_length) {
        streams_changed(call, &place, "xdel");
        effect_verbatim(call);
    } else if (how.changed_groups) {
        streams_revised(call, &place, NULL);
        effect_verbatim(call);
    }
}

static void command_xdelex(struct call *call)
{
    remove_each(call, false);
}

static void command_xackdel(struct call *call)
{
    remove_each(call, true);
}

static const struct command rows[] = {
    {"xdel", command_xdel, -3, WRITES_FAST, ONE_KEY, "key id [id ...]", "Deletes entries"},
    {"xdelex", command_xdelex, -5, WRITES_FAST, ONE_KEY,
     "key [KEEPREF|DELREF|ACKED] IDS numids id [id ...]",
     "XDEL that can heed the groups that still need an entry"},
    {"xack", command_xack, -4, WRITES_FAST, ONE_KEY, "key group id [id ...]",
     "Acknowledges entries, so that they are no longer pending"},
    {"xackdel", command_xackdel, -6, WRITES_FAST, ONE_KEY,
     "key group [KEEPREF|DELREF|ACKED] IDS numids id [id ...]", "XACK and then XDELEX"},
};

const struct command_group stream_remove_commands = COMMAND_GROUP("Streams", rows);
