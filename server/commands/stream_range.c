/* Commands on the extent of a stream: its length, its ranges and its last ID. */
#include "server/commands/groups.h"
#include "server/commands/streams.h"

static void command_xlen(struct call *call)
{
    struct stream_place place;
    if (streams_find(call, call->args[1], &place)) {
        reply_integer(call, place.stream == NULL ? 0 : (int64_t)place.stream->length);
    }
}

static void reply_range(struct call *call, bool backward)
{
    struct stream_id first;
    struct stream_id last;
    int64_t limit = INT64_MAX;
    struct stream_place place;
    if (!argument_first_id(call, backward ? 3 : 2, &first) ||
        !argument_last_id(call, backward ? 2 : 3, &last)) {
        return;
    }
    for (size_t at = 4; at < call->count && !call->has_failed; at += 2) {
        if (slice_is(call->args[at], "count") && at + 1 < call->count) {
            argument_integer(call, at + 1, &limit);
        } else {
            reply_syntax_error(call);
        }
    }
    if (call->has_failed || !streams_find(call, call->args[1], &place)) {
        return;
    }
    if (place.stream == NULL) {
        reply_array(call, 0);
    } else if (limit <= 0) {
        reply_null_array(call);
    } else {
        reply_entries(call, stream_value_walk(place.stream, first, last, backward),
                      (uint64_t)limit);
    }
}

static void command_xrange(struct call *call)
{
    reply_range(call, false);
}

static void command_xrevrange(struct call *call)
{
    reply_range(call, true);
}

struct extent {
    struct stream_id last_id;
    struct stream_id greatest_deleted; /* 0-0 unless given */
    int64_t entries_added;             /* -1 unless given */
};

static bool read_extent(struct call *call, struct extent *extent)
{
    argument_id(call, 2, &extent->last_id);
    for (size_t at = 3; at < call->count && !call->has_failed; at += 2) {
        bool has_value = at + 1 < call->count;
        if (has_value && slice_is(call->args[at], "entriesadded")) {
            if (argument_integer(call, at + 1, &extent->entries_added) &&
                extent->entries_added < 0) {
                reply_error(call, "ERR entries_added must be positive");
            }
        } else if (!has_value || !slice_is(call->args[at], "maxdeletedid")) {
            reply_syntax_error(call);
        } else if (argument_id(call, at + 1, &extent->greatest_deleted) &&
                   stream_id_before(extent->last_id, extent->greatest_deleted)) {
            reply_error(call, "ERR The ID specified in XSETID is smaller than the provided "
                              "max_deleted_entry_id");
        }
    }
    return !call->has_failed;
}

static const char *contradiction(const struct stream_value *stream, const struct extent *extent)
{
    if (stream_id_before(extent->last_id, stream_value_newest(stream))) {
        return "The ID specified in XSETID is smaller than the target stream top item";
    }
    if (extent->entries_added >= 0 && (uint64_t)extent->entries_added < stream->length) {
        return "The entries_added specified in XSETID is smaller than the target stream length";
    }
    return NULL;
}

static void command_xsetid(struct call *call)
{
    struct extent extent = {.entries_added = -1};
    struct stream_place place;
    if (!read_extent(call, &extent) || !streams_find_existing(call, call->args[1], &place)) {
        return;
    }
    struct stream_value *stream = place.stream;
    /* Redis 6.2 allows this, and may be the primary. */
    if (stream_id_before(extent.last_id, stream->greatest_deleted) && !call_is_replayed(call)) {
        reply_error(call,
                    "ERR The ID specified in XSETID is smaller than current max_deleted_entry_id");
        return;
    }
    const char *complaint = contradiction(stream, &extent);
    if (complaint != NULL) {
        reply_error(call, "ERR %s", complaint);
        return;
    }
    stream->last_id = extent.last_id;
    if (extent.entries_added >= 0) {
        stream->entries_added = (uint64_t)extent.entries_added;
    }
    if (!stream_id_equal(extent.greatest_deleted, STREAM_ID_LEAST)) {
        stream->greatest_deleted = extent.greatest_deleted;
    }
    streams_revised(call, &place, "xsetid");
    effect_verbatim(call);
    reply_ok(call);
}

static const struct command rows[] = {
    {"xlen", command_xlen, 2, READS_FAST, ONE_KEY, "key", "Counts the entries"},
    {"xrange", command_xrange, -4, READS, ONE_KEY, "key first-id last-id [COUNT count]",
     "The entries between two IDs"},
    {"xrevrange", command_xrevrange, -4, READS, ONE_KEY, "key last-id first-id [COUNT count]",
     "The same, newest first"},
    {"xsetid", command_xsetid, -3, GROWS_FAST, ONE_KEY,
     "key id [ENTRIESADDED count] [MAXDELETEDID id]", "Sets the last ID and the counters"},
};

const struct command_group stream_range_commands = COMMAND_GROUP("Streams", rows);
