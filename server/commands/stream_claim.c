/* Commands that give pending entries another owner. Idleness is judged only on the primary. */
#include "proto/encode.h"
#include "server/commands/groups.h"
#include "server/commands/streams.h"

enum {
    DEFAULT_CLAIMS = 100,
    TRIES_PER_CLAIM = 10,
};

struct takeover {
    struct stream_place place;
    struct stream_consumer *consumer;
    int64_t min_idle_ms;
    struct wall_time delivered;
    int64_t deliveries; /* negative unless given */
    bool forces;
    bool replies_with_ids;
};

static bool read_number(struct call *call, size_t index, const char *what, int64_t *number)
{
    if (!parse_int64(call->args[index], number)) {
        reply_error(call, "ERR Invalid %s argument for %s", what,
                    slice_is(call->args[0], "xclaim") ? "XCLAIM" : "XAUTOCLAIM");
        return false;
    }
    return true;
}

/* An entry that was deleted from the stream stops being pending when a claim meets it. */
static void drop(struct call *call, const struct stream_place *place, struct stream_id id)
{
    char text[STREAM_ID_TEXT_SIZE];
    if (pending_remove(place->stream, place->group, id)) {
        EFFECT(call, SLICE("XACK"), place->key, place->group->named.name,
               stream_id_format(text, id));
        streams_revised(call, place, NULL);
    }
}

static bool is_idle(const struct call *call, const struct takeover *claim,
                    const struct pending_entry *pending)
{
    return streams_age_ms(call, pending->delivered) >= claim->min_idle_ms;
}

static void take_over(struct call *call, const struct takeover *claim,
                      struct pending_entry *pending, struct stream_entry entry)
{
    const struct stream_place *place = &claim->place;
    if (pending == NULL) {
        pending_assign(place->stream, place->group, claim->consumer, entry.id)->deliveries = 1;
    }
    pending = pending_assign(place->stream, place->group, claim->consumer, entry.id);
    pending->delivered = claim->delivered;
    if (claim->deliveries >= 0) {
        pending->deliveries = claim->deliveries;
    } else if (!claim->replies_with_ids && pending->deliveries < INT64_MAX) {
        pending->deliveries++;
    }
    claim->consumer->active = call->access->now;
    streams_emit_claim(call, place, pending);
    streams_revised(call, place, NULL);
    if (claim->replies_with_ids) {
        reply_id(call, entry.id);
    } else {
        reply_entry(call, entry);
    }
}

static bool read_claim_options(struct call *call, size_t at, struct takeover *claim,
                               struct stream_id *last_id)
{
    int64_t now_ms = call->access->now.ms;
    int64_t *time_ms = &claim->delivered.ms;
    for (; at < call->count && !call->has_failed; at++) {
        struct slice word = call->args[at];
        bool has_value = at + 1 < call->count;
        if (slice_is(word, "force")) {
            claim->forces = true;
        } else if (slice_is(word, "justid")) {
            claim->replies_with_ids = true;
        } else if (has_value && slice_is(word, "idle")) {
            read_number(call, ++at, "IDLE option", time_ms);
            *time_ms = now_ms - MAX(*time_ms, 0);
        } else if (has_value && slice_is(word, "time")) {
            read_number(call, ++at, "TIME option", time_ms);
        } else if (has_value && slice_is(word, "retrycount")) {
            read_number(call, ++at, "RETRYCOUNT option", &claim->deliveries);
        } else if (has_value && slice_is(word, "lastid")) {
            argument_id(call, ++at, last_id);
        } else {
            reply_error(call, "ERR Unrecognized XCLAIM option '%.*s'", SLICE_ARGS(word));
        }
    }
    /* The primary's time stands, even if it is still to come here. */
    if (*time_ms < 0 || (*time_ms > now_ms && !call_is_replayed(call))) {
        *time_ms = now_ms;
    }
    return !call->has_failed;
}

static void command_xclaim(struct call *call)
{
    struct takeover claim = {.delivered = call->access->now, .deliveries = -1};
    const struct stream_place *place = &claim.place;
    struct stream_id id;
    struct stream_id last_id = STREAM_ID_LEAST;
    size_t end = 5;
    while (end < call->count && stream_id_parse(call->args[end], 0, &id)) {
        end++;
    }
    if (!streams_find_existing_group(call, &claim.place) ||
        !read_number(call, 4, "min-idle-time", &claim.min_idle_ms) ||
        !read_claim_options(call, end, &claim, &last_id)) {
        return;
    }
    if (stream_id_before(place->group->last_delivered, last_id)) {
        place->group->last_delivered = last_id;
        streams_emit_position(call, place);
        streams_revised(call, place, NULL);
    }
    claim.consumer = streams_meet_consumer(call, place, call->args[3]);
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (size_t at = 5; at < end; at++) {
        struct stream_entry entry = {0};
        id = checked_id(call, at);
        struct pending_entry *pending = pending_find(place->group, id);
        /* Thus a real server's AOF restores an entry that is pending, though deleted. */
        bool is_restored = pending == NULL && claim.replies_with_ids && call_is_replayed(call);
        if (!stream_value_find(place->stream, id, &entry) && !is_restored) {
            drop(call, place, id);
        } else if (pending == NULL ? claim.forces : is_idle(call, &claim, pending)) {
            entry.id = id;
            take_over(call, &claim, pending, entry);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

static bool read_autoclaim_options(struct call *call, struct takeover *claim, int64_t *wanted)
{
    for (size_t at = 6; at < call->count && !call->has_failed; at++) {
        if (slice_is(call->args[at], "justid")) {
            claim->replies_with_ids = true;
        } else if (!slice_is(call->args[at], "count") || at + 1 == call->count) {
            reply_syntax_error(call);
        } else if (!parse_int64(call->args[++at], wanted) || *wanted < 1 ||
                   *wanted > INT64_MAX / 16) {
            reply_error(call, "ERR COUNT must be > 0");
        }
    }
    return !call->has_failed;
}

/* The first item of its reply is known last. */
static void insert_id(struct call *call, size_t mark, struct stream_id id)
{
    char text[STREAM_ID_TEXT_SIZE];
    struct buffer bulk = {0};
    resp_append_bulk(&bulk, stream_id_format(text, id));
    buffer_insert(&call->client->output, mark, buffer_slice(&bulk));
    buffer_free(&bulk);
}

static void command_xautoclaim(struct call *call)
{
    struct takeover claim = {.delivered = call->access->now, .deliveries = -1};
    const struct stream_place *place = &claim.place;
    struct stream_id first;
    int64_t wanted = DEFAULT_CLAIMS;
    if (!read_number(call, 4, "min-idle-time", &claim.min_idle_ms) ||
        !argument_first_id(call, 5, &first) || !read_autoclaim_options(call, &claim, &wanted) ||
        !streams_find_existing_group(call, &claim.place)) {
        return;
    }
    claim.consumer = streams_meet_consumer(call, place, call->args[3]);
    reply_array(call, 3);
    size_t mark = reply_mark(call);
    size_t claimed = 0;
    ARRAY(struct stream_id) dropped = {0};
    struct pending_entry *next = pending_from(place->group, NULL, first);
    for (int64_t tries = wanted * TRIES_PER_CLAIM;
         next != NULL && tries > 0 && claimed + dropped.count < (size_t)wanted; tries--) {
        struct pending_entry *pending = next;
        struct stream_entry entry;
        next = pending_next(pending, NULL);
        if (!stream_value_find(place->stream, pending->id, &entry)) {
            ARRAY_PUSH(&dropped, pending->id);
            drop(call, place, pending->id);
        } else if (is_idle(call, &claim, pending)) {
            take_over(call, &claim, pending, entry);
            claimed++;
        }
    }
    reply_insert_header(call, mark, reply_array, claimed);
    insert_id(call, mark, next == NULL ? STREAM_ID_LEAST : next->id);
    reply_array(call, dropped.count);
    ARRAY_EACH(id, &dropped) {
        reply_id(call, *id);
    }
    ARRAY_FREE(&dropped);
}

struct release {
    int64_t deliveries; /* negative unless given */
    bool forces;
    size_t first_id;
    size_t id_count;
};

static bool read_release(struct call *call, struct release *how)
{
    if (!slice_is_among(call->args[3], "silent fail fatal")) {
        reply_error(call, "ERR mode must be SILENT, FAIL, or FATAL");
    }
    for (size_t at = 4; at < call->count && !call->has_failed; at++) {
        struct slice word = call->args[at];
        bool has_value = at + 1 < call->count;
        int64_t count;
        if (slice_is(word, "force")) {
            how->forces = true;
        } else if (has_value && slice_is(word, "retrycount")) {
            if (argument_integer(call, ++at, &how->deliveries) && how->deliveries < 0) {
                reply_error(call, "ERR Invalid RETRYCOUNT value, must be >= 0");
            }
        } else if (!has_value || !slice_is(word, "ids")) {
            reply_error(call, "ERR Unrecognized XNACK option '%.*s'", SLICE_ARGS(word));
        } else if (argument_at_least(call, ++at, 1, "numids must be a positive integer", &count)) {
            how->first_id = at + 1;
            how->id_count = (size_t)count;
            at += how->id_count;
            if (at >= call->count) {
                reply_error(call, "ERR number of IDs doesn't match numids");
            }
        }
    }
    if (how->id_count == 0 && !call->has_failed) {
        reply_error(call, "ERR syntax error, expected IDS keyword");
    }
    return !call->has_failed && arguments_are_ids(call, how->first_id, how->id_count);
}

static void command_xnack(struct call *call)
{
    struct release how = {.deliveries = -1};
    struct stream_place place;
    if (!streams_find_existing_group(call, &place) || !read_release(call, &how)) {
        return;
    }
    int64_t released = 0;
    for (size_t at = how.first_id; at < how.first_id + how.id_count; at++) {
        struct stream_id id = checked_id(call, at);
        struct stream_entry entry;
        if (pending_find(place.group, id) == NULL &&
            !(how.forces && stream_value_find(place.stream, id, &entry))) {
            continue;
        }
        struct pending_entry *pending =
            pending_assign(place.stream, place.group, &place.group->nobody, id);
        pending->delivered = (struct wall_time){0};
        if (how.deliveries >= 0) {
            pending->deliveries = how.deliveries;
        } else if (slice_is(call->args[3], "fatal")) {
            pending->deliveries = INT64_MAX;
        } else if (slice_is(call->args[3], "silent") && pending->deliveries > 0) {
            pending->deliveries--;
        }
        released++;
    }
    if (released > 0) {
        streams_revised(call, &place, NULL);
        effect_verbatim(call);
    }
    reply_integer(call, released);
}

static const struct command rows[] = {
    {"xclaim", command_xclaim, -6, WRITES_FAST, ONE_KEY,
     "key group consumer idle-ms id [id ...] [IDLE idle-ms|TIME delivery-ms] [RETRYCOUNT count] "
     "[FORCE] [JUSTID] [LASTID id]",
     "Takes over pending entries that have been idle for that long"},
    {"xautoclaim", command_xautoclaim, -6, WRITES_FAST, ONE_KEY,
     "key group consumer idle-ms first-id [COUNT count] [JUSTID]", "XCLAIM of the next few"},
    {"xnack", command_xnack, -7, WRITES_FAST, ONE_KEY,
     "key group <SILENT|FAIL|FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
     "Gives pending entries back, for any consumer to claim"},
};

const struct command_group stream_claim_commands = COMMAND_GROUP("Streams", rows);
