/* The two commands that go with XADD's IDMP option. Redis 8 writes both in its AOF. */
#include "store/stream_producer.h"
#include "server/commands/groups.h"
#include "server/commands/streams.h"

struct setting {
    const char *name;
    int most;
    const char *unit;
    int64_t value; /* 0 unless given */
};

static void read_setting(struct call *call, size_t at, struct setting *setting)
{
    if (setting->value != 0) {
        reply_error(call, "ERR %s specified multiple times", setting->name);
    } else if (argument_integer(call, at, &setting->value) &&
               (setting->value < 1 || setting->value > setting->most)) {
        reply_error(call, "ERR %s must be between 1 and %d %s", setting->name, setting->most,
                    setting->unit);
    }
}

static void command_xcfgset(struct call *call)
{
    struct setting duration = {"IDMP-DURATION", LONGEST_WINDOW_SECONDS, "seconds", 0};
    struct setting size = {"IDMP-MAXSIZE", LARGEST_WINDOW_SIZE, "entries", 0};
    struct stream_place place;
    if (!streams_find_existing(call, call->args[1], &place)) {
        return;
    }
    if (call->count == 2) {
        reply_error(call, "ERR At least one parameter must be specified");
    }
    for (size_t at = 2; at < call->count && !call->has_failed; at += 2) {
        struct setting *setting = slice_is(call->args[at], size.name) ? &size : &duration;
        if (slice_is(call->args[at], setting->name) && at + 1 < call->count) {
            read_setting(call, at + 1, setting);
        } else {
            reply_syntax_error(call);
        }
    }
    if (call->has_failed) {
        return;
    }
    struct stream_producers *producers = &place.stream->producers;
    int64_t seconds = duration.value != 0 ? duration.value : producers->window_seconds;
    int64_t receipts = size.value != 0 ? size.value : producers->window_size;
    if (seconds != producers->window_seconds || receipts != producers->window_size) {
        producers->window_seconds = seconds;
        producers->window_size = receipts;
        stream_producers_clear(place.stream);
        streams_revised(call, &place, NULL);
        effect_verbatim(call);
    }
    reply_ok(call);
}

static void command_xidmprecord(struct call *call)
{
    struct stream_place place;
    struct stream_id id;
    struct stream_entry entry;
    if (!argument_id(call, 4, &id) || !streams_find_existing(call, call->args[1], &place)) {
        return;
    }
    const struct receipt *receipt = receipt_find(place.stream, call->args[2], call->args[3]);
    if (call->args[2].length == 0) {
        reply_error(call, "ERR producer ID must be non-empty");
    } else if (call->args[3].length == 0) {
        reply_error(call, "ERR idempotent ID must be non-empty");
    } else if (!stream_value_find(place.stream, id, &entry) && !call_is_replayed(call)) {
        reply_error(call, "ERR No such message in stream");
    } else if (receipt != NULL && stream_id_equal(receipt->id, id)) {
        reply_ok(call);
    } else if (receipt != NULL && !call_is_replayed(call)) {
        reply_error(call, "ERR IID already exists for this producer with a different stream ID");
    } else {
        receipt_add(place.stream, call->args[2], call->args[3], id);
        streams_revised(call, &place, NULL);
        effect_verbatim(call);
        reply_ok(call);
    }
}

static const struct command rows[] = {
    {"xcfgset", command_xcfgset, -2, WRITES_FAST, ONE_KEY, "key [IDMP-DURATION n] [IDMP-MAXSIZE n]",
     "For how many seconds and messages XADD recognises a duplicate"},
    {"xidmprecord", command_xidmprecord, 5, GROWS_FAST, ONE_KEY, "key producer message id",
     "Notes which entry a producer's message became"},
};

const struct command_group stream_producer_commands = COMMAND_GROUP("Streams", rows);
