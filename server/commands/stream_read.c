/* XREAD and XREADGROUP. What a group is given is streamed as claims, with their times. */
#include "base/contract.h"
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/streams.h"

struct source {
    struct stream_place place;
    struct stream_id after;
    bool is_history; /* the consumer's own pending entries, in place of new ones */
    char after_text[STREAM_ID_TEXT_SIZE];
};

struct reading {
    bool is_grouped;
    size_t group_at; /* the consumer follows */
    int64_t limit;
    bool blocks;
    int64_t timeout_ms;
    bool needs_no_acknowledgement;
    size_t first_key;
    size_t key_count;
    struct source *sources;
};

static void read_keys(struct call *call, size_t first, struct reading *how)
{
    how->first_key = first;
    how->key_count = (call->count - first) / 2;
    if ((call->count - first) % 2 != 0) {
        reply_error(call,
                    "ERR Unbalanced '%s' list of streams: for each stream key an ID%s must be "
                    "specified.",
                    call->command->name, how->is_grouped ? " or '>'" : ", '+', or '$'");
    } else if (how->is_grouped && how->group_at == 0) {
        reply_error(call, "ERR Missing GROUP option for XREADGROUP");
    }
}

static void require_grouped(struct call *call, const struct reading *how, const char *option)
{
    if (!how->is_grouped) {
        reply_error(call,
                    "ERR The %s option is only supported by XREADGROUP. You called XREAD instead.",
                    option);
    }
}

static bool read_options(struct call *call, struct reading *how)
{
    for (size_t at = 1; how->first_key == 0 && !call->has_failed; at++) {
        struct slice word = at < call->count ? call->args[at] : SLICE("");
        bool has_value = at + 1 < call->count;
        if (has_value && slice_is(word, "streams")) {
            read_keys(call, at + 1, how);
        } else if (has_value && slice_is(word, "count")) {
            argument_integer(call, ++at, &how->limit);
        } else if (has_value && slice_is(word, "block")) {
            how->blocks = argument_timeout_ms(call, ++at, &how->timeout_ms);
        } else if (at + 2 < call->count && slice_is(word, "group")) {
            require_grouped(call, how, "GROUP");
            how->group_at = at + 1;
            at += 2;
        } else if (slice_is(word, "noack")) {
            require_grouped(call, how, "NOACK");
            how->needs_no_acknowledgement = true;
        } else if (slice_is(word, "claim")) {
            reply_error(call, "ERR lapse-server does not support the CLAIM option. Use XAUTOCLAIM");
        } else {
            reply_syntax_error(call);
        }
    }
    how->limit = how->limit > 0 ? how->limit : INT64_MAX;
    return !call->has_failed;
}

static void read_start(struct call *call, size_t at, struct source *source)
{
    const struct stream_value *stream = source->place.stream;
    struct slice word = call->args[at];
    if (slice_is(word, ">")) {
        reply_error(call, "ERR The > ID can be specified only when calling XREADGROUP using the "
                          "GROUP <group> <consumer> option.");
    } else if (!slice_is_among(word, "$ +")) {
        argument_id(call, at, &source->after);
    } else if (stream != NULL && stream->length > 0 && slice_is(word, "+")) {
        source->after = stream_value_newest(stream);
        stream_id_decrement(&source->after);
    } else if (stream != NULL) {
        source->after = stream->last_id;
    }
}

static void read_group_start(struct call *call, size_t at, struct slice group,
                             struct source *source)
{
    struct stream_place *place = &source->place;
    struct slice word = call->args[at];
    place->group = place->stream == NULL ? NULL : name_tree_find(&place->stream->groups, group);
    if (place->group == NULL) {
        reply_error(call,
                    "NOGROUP No such key '%.*s' or consumer group '%.*s' in XREADGROUP with GROUP "
                    "option",
                    SLICE_ARGS(place->key), SLICE_ARGS(group));
    } else if (slice_is_among(word, "$ +")) {
        reply_error(
            call,
            "ERR The %c ID is meaningless in the context of XREADGROUP: you want to read "
            "the history of this consumer by specifying a proper ID, or use the > ID to get "
            "new messages. The %c ID would just return an empty result set.",
            word.data[0], word.data[0]);
    } else if (!slice_is(word, ">")) {
        source->is_history = argument_id(call, at, &source->after);
    }
}

static bool find_sources(struct call *call, struct reading *how)
{
    how->sources = allocate_zeroed(how->key_count, sizeof *how->sources);
    for (size_t i = 0; i < how->key_count && !call->has_failed; i++) {
        struct source *source = &how->sources[i];
        size_t at = how->first_key + i;
        if (!streams_find(call, call->args[at], &source->place)) {
            break;
        }
        if (how->is_grouped) {
            read_group_start(call, at + how->key_count, call->args[how->group_at], source);
        } else {
            read_start(call, at + how->key_count, source);
        }
    }
    return !call->has_failed;
}

static bool has_entry_after(const struct stream_value *stream, struct stream_id id)
{
    return stream != NULL && stream_id_before(id, stream_value_newest(stream));
}

/* There must be an ID after `id`. */
static struct stream_walk walk_after(const struct stream_value *stream, struct stream_id id)
{
    stream_id_increment(&id);
    return stream_value_walk(stream, id, STREAM_ID_GREATEST, false);
}

static void begin_source(struct call *call, const struct source *source)
{
    if (call->client->protocol == 2) {
        reply_array(call, 2);
    }
    reply_bulk(call, source->place.key);
}

static size_t deliver_new(struct call *call, const struct reading *how,
                          const struct stream_place *place, struct stream_consumer *consumer)
{
    struct stream_walk walk = walk_after(place->stream, place->group->last_delivered);
    size_t count = 0;
    for (struct stream_entry entry; count < (size_t)how->limit && stream_walk_next(&walk, &entry);
         count++) {
        reply_entry(call, entry);
        stream_group_advance(place->stream, place->group, entry.id);
        if (!how->needs_no_acknowledgement) {
            struct pending_entry *pending =
                pending_assign(place->stream, place->group, consumer, entry.id);
            consumer->active = pending->delivered = call->access->now;
            pending->deliveries = 1;
            streams_emit_claim(call, place, pending);
        }
    }
    if (how->needs_no_acknowledgement) {
        /* Redis 6.2 refuses the form with a count, and has no claim to tell it the ID. */
        char id[STREAM_ID_TEXT_SIZE];
        EFFECT(call, SLICE("XGROUP"), SLICE("SETID"), place->key, place->group->named.name,
               stream_id_format(id, place->group->last_delivered));
    }
    streams_emit_position(call, place);
    streams_revised(call, place, NULL);
    return count;
}

static size_t deliver_again(struct call *call, const struct reading *how,
                            const struct source *source, const struct stream_consumer *consumer)
{
    struct stream_id first = source->after;
    struct pending_entry *pending =
        stream_id_increment(&first) ? pending_from(source->place.group, consumer, first) : NULL;
    size_t count = 0;
    for (; pending != NULL && count < (size_t)how->limit;
         pending = pending_next(pending, consumer)) {
        struct stream_entry entry;
        count++;
        if (!stream_value_find(source->place.stream, pending->id, &entry)) {
            reply_array(call, 2);
            reply_id(call, pending->id);
            reply_null_array(call);
            continue;
        }
        reply_entry(call, entry);
        pending->delivered = call->access->now;
        pending->deliveries += pending->deliveries < INT64_MAX;
        streams_emit_claim(call, &source->place, pending);
        streams_revised(call, &source->place, NULL);
    }
    return count;
}

/* These two return whether they wrote anything. */

static bool serve_group(struct call *call, const struct reading *how, const struct source *source)
{
    const struct stream_place *place = &source->place;
    REQUIRE(place->group != NULL);
    struct stream_consumer *consumer =
        streams_meet_consumer(call, place, call->args[how->group_at + 1]);
    if (!source->is_history && !has_entry_after(place->stream, place->group->last_delivered)) {
        return false;
    }
    begin_source(call, source);
    size_t mark = reply_mark(call);
    size_t count = source->is_history ? deliver_again(call, how, source, consumer)
                                      : deliver_new(call, how, place, consumer);
    reply_insert_header(call, mark, reply_array, count);
    return true;
}

static bool serve_reader(struct call *call, const struct reading *how, const struct source *source)
{
    if (!has_entry_after(source->place.stream, source->after)) {
        return false;
    }
    begin_source(call, source);
    reply_entries(call, walk_after(source->place.stream, source->after), (uint64_t)how->limit);
    return true;
}

static bool has_news_for_reader(const struct key_demand *demand, size_t key_at,
                                const struct entry *entry)
{
    struct stream_id after;
    return entry != NULL && entry_type(entry) == VALUE_STREAM &&
           stream_id_parse(demand->args[key_at + demand->key_count], 0, &after) &&
           has_entry_after(stream_value_of(entry), after);
}

/* That the stream or the group has gone is news too: the reply is an error. */
static bool has_news_for_group(const struct key_demand *demand, size_t key_at,
                               const struct entry *entry)
{
    (void)key_at;
    if (entry == NULL || entry_type(entry) != VALUE_STREAM) {
        return true;
    }
    const struct stream_value *stream = stream_value_of(entry);
    const struct stream_group *group = name_tree_find(&stream->groups, demand->args[2]);
    return group == NULL || has_entry_after(stream, group->last_delivered);
}

/* The request that waits has its group in second place, and each $ as the ID that it stood for. */
static void await_news(struct call *call, struct reading *how)
{
    char limit[NUMBER_TEXT_SIZE];
    ARRAY(struct slice) words = {0};
    ARRAY_PUSH(&words, call->args[0]);
    for (size_t i = 0; how->is_grouped && i < 3; i++) {
        ARRAY_PUSH(&words, call->args[how->group_at - 1 + i]);
    }
    if (how->needs_no_acknowledgement) {
        ARRAY_PUSH(&words, SLICE("NOACK"));
    }
    ARRAY_PUSH(&words, SLICE("COUNT"));
    ARRAY_PUSH(&words, format_int64(limit, how->limit));
    ARRAY_PUSH(&words, SLICE("STREAMS"));
    size_t first_key = words.count;
    for (size_t i = 0; i < how->key_count; i++) {
        ARRAY_PUSH(&words, how->sources[i].place.key);
    }
    for (size_t i = 0; i < how->key_count; i++) {
        struct source *source = &how->sources[i];
        ARRAY_PUSH(&words, how->is_grouped ? SLICE(">")
                                           : stream_id_format(source->after_text, source->after));
    }
    const struct key_demand demand = {
        .args = words.items,
        .count = words.count,
        .first_key = first_key,
        .key_count = how->key_count,
        .is_met = how->is_grouped ? has_news_for_group : has_news_for_reader,
    };
    blocking_await_demand(call, &demand, how->timeout_ms);
    ARRAY_FREE(&words);
}

static void serve(struct call *call, struct reading *how)
{
    size_t mark = reply_mark(call);
    size_t served = 0;
    for (size_t i = 0; i < how->key_count; i++) {
        served += (how->is_grouped ? serve_group : serve_reader)(call, how, &how->sources[i]);
    }
    if (served > 0) {
        reply_insert_header(call, mark, call->client->protocol == 2 ? reply_array : reply_map,
                            served);
    } else if (how->blocks) {
        await_news(call, how);
    } else {
        reply_null_array(call);
    }
}

static void command_xread(struct call *call)
{
    struct reading how = {.is_grouped = call->command->flags & COMMAND_WRITE};
    if (read_options(call, &how) && find_sources(call, &how)) {
        serve(call, &how);
    }
    free(how.sources);
}

static const struct command rows[] = {
    {"xread", command_xread, -4, READS | COMMAND_BLOCKING, STREAM_KEYS,
     "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] after-id [after-id ...]",
     "The entries after an ID, or waits for some"},
    {"xreadgroup", command_xread, -7, WRITES | COMMAND_BLOCKING, STREAM_KEYS,
     "GROUP group consumer [COUNT count] [BLOCK milliseconds] [NOACK] STREAMS key [key ...] "
     "from-id [from-id ...]",
     "Gives a consumer the group's next entries with >, or else its pending ones"},
};

const struct command_group stream_read_commands = COMMAND_GROUP("Streams", rows);
