/* XADD and XTRIM, which share their options. An ID and a trim are streamed as they turned out. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/streams.h"
#include "store/stream_producer.h"

enum {
    CHUNKS_PER_ROUGH_TRIM = 100,
    USUAL_CHUNK_ENTRIES = 100,
    MOST_CHUNK_ENTRIES = 10000,
};

struct addition {
    bool is_xadd;
    bool needs_stream;

    bool trims;
    bool has_limit;
    struct stream_trim trim;
    struct slice references; /* the word, if one was given */

    struct slice producer; /* empty without IDMP */
    struct slice message;  /* empty when the fields are to name it */
    XXH128_hash_t content_hash;

    bool has_ms;
    bool has_sequence;
    struct stream_id id;
    struct stream_fields fields;
};

/* Each reads the option at `at`, and returns where the next begins. */

static size_t read_threshold(struct call *call, size_t at, struct addition *how)
{
    bool is_length = slice_is(call->args[at++], "maxlen");
    int64_t length;
    if (how->trims) {
        reply_error(
            call, "ERR syntax error, MAXLEN and MINID options at the same time are not compatible");
        return at;
    }
    how->trims = true;
    if (at + 1 < call->count && slice_is_among(call->args[at], "~ =")) {
        how->trim.is_rough = slice_is(call->args[at++], "~");
    }
    if (!is_length) {
        argument_id(call, at, &how->trim.min_id);
    } else if (argument_integer(call, at, &length)) {
        how->trim.max_length = (uint64_t)length;
        if (length < 0) {
            reply_error(call, "ERR The MAXLEN argument must be >= 0.");
        }
    }
    return at + 1;
}

static size_t read_limit(struct call *call, size_t at, struct addition *how)
{
    int64_t limit;
    if (argument_integer(call, at + 1, &limit)) {
        how->has_limit = true;
        how->trim.limit = (uint64_t)limit;
        if (limit < 0) {
            reply_error(call, "ERR The LIMIT argument must be >= 0.");
        }
    }
    return at + 2;
}

static size_t read_producer(struct call *call, size_t at, struct addition *how)
{
    bool names_message = slice_is(call->args[at], "idmp");
    const char *option = names_message ? "IDMP" : "IDMPAUTO";
    if (how->producer.length > 0) {
        reply_error(call, "ERR syntax error, IDMP/IDMPAUTO specified multiple times");
    } else if (call->args[at + 1].length == 0) {
        reply_error(call, "ERR syntax error, %s requires a non-empty producer ID", option);
    } else if (names_message && call->args[at + 2].length == 0) {
        reply_error(call, "ERR syntax error, IDMP requires a non-empty idempotent ID");
    }
    how->producer = call->args[at + 1];
    how->message = names_message ? call->args[at + 2] : SLICE("");
    return at + 2 + names_message;
}

/* Returns `at` itself if there is no option there. */
static size_t read_option(struct call *call, size_t at, struct addition *how)
{
    struct slice word = call->args[at];
    size_t following = call->count - at - 1;
    if (word.length == 0 || word.data[0] < 'A') {
        return at;
    }
    if (following > 0 && slice_is_among(word, "maxlen minid")) {
        return read_threshold(call, at, how);
    }
    if (following > 0 && slice_is(word, "limit")) {
        return read_limit(call, at, how);
    }
    if (how->references.length == 0 && argument_is_references(call, at, &how->trim.references)) {
        how->references = word;
        return at + 1;
    }
    if (how->is_xadd && slice_is(word, "nomkstream")) {
        how->needs_stream = true;
        return at + 1;
    }
    if (how->is_xadd && ((following > 1 && slice_is(word, "idmp")) ||
                         (following > 0 && slice_is(word, "idmpauto")))) {
        return read_producer(call, at, how);
    }
    return at;
}

static void read_new_id(struct call *call, struct slice text, struct addition *how)
{
    struct slice sequence = text;
    struct slice ms = slice_take_until(&sequence, '-');
    how->has_ms = !slice_is(text, "*");
    how->has_sequence = how->has_ms && !slice_is(sequence, "*");
    if (how->has_ms && !stream_id_parse(how->has_sequence ? text : ms, 0, &how->id)) {
        reply_invalid_id(call);
    } else if (how->has_ms && how->producer.length > 0 && !call_is_replayed(call)) {
        reply_error(call,
                    "ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs");
    }
}

static void check_trim(struct call *call, struct addition *how)
{
    if (how->trim.limit > 0 && !how->trims) {
        reply_error(
            call, "ERR syntax error, LIMIT cannot be used without specifying a trimming strategy");
    } else if (!how->is_xadd && !how->trims) {
        reply_error(call, "ERR syntax error, XTRIM must be called with a trimming strategy");
    } else if (how->has_limit && !how->trim.is_rough && !call_is_replayed(call)) {
        /* A real primary turns ~ into =, and leaves the LIMIT in. */
        reply_error(call, "ERR syntax error, LIMIT cannot be used without the special ~ option");
    } else if (!how->has_limit) {
        int64_t entries = MIN(call_limits(call)->stream_node_max_entries, MOST_CHUNK_ENTRIES);
        how->trim.limit =
            CHUNKS_PER_ROUGH_TRIM * (uint64_t)(entries > 0 ? entries : USUAL_CHUNK_ENTRIES);
    }
}

/* Returns the index of XADD's first field. */
static size_t read_options(struct call *call, struct addition *how)
{
    size_t at = 2;
    how->trim.max_length = UINT64_MAX;
    for (size_t next; at < call->count && !call->has_failed; at = next) {
        next = read_option(call, at, how);
        if (next == at && how->is_xadd) {
            read_new_id(call, call->args[at], how);
            break;
        }
        if (next == at) {
            reply_syntax_error(call);
        }
    }
    if (!call->has_failed) {
        check_trim(call, how);
    }
    return at + 1;
}

static bool read_addition(struct call *call, struct addition *how)
{
    size_t first = read_options(call, how);
    if (call->has_failed) {
        return false;
    }
    if (first + 2 > call->count || (call->count - first) % 2 != 0) {
        reply_wrong_arity(call);
        return false;
    }
    how->fields = (struct stream_fields){call->args + first, (call->count - first) / 2};
    if (how->has_sequence && stream_id_equal(how->id, STREAM_ID_LEAST)) {
        reply_error(call, "ERR The ID specified in XADD must be greater than 0-0");
    } else if (stream_fields_size(how->fields) > STREAM_ENTRY_MAX_SIZE) {
        reply_error(call, "ERR Elements are too large to be stored");
    }
    return !call->has_failed;
}

/* The order of the fields plays no part. */
static void name_message_by_content(struct addition *how)
{
    for (size_t i = 0; i < how->fields.count; i++) {
        struct slice name = how->fields.words[2 * i];
        struct slice value = how->fields.words[2 * i + 1];
        XXH128_hash_t part =
            XXH3_128bits_withSeed(value.data, value.length, XXH3_64bits(name.data, name.length));
        how->content_hash.low64 += part.low64;
        how->content_hash.high64 += part.high64;
    }
    how->message = (struct slice){(const char *)&how->content_hash, sizeof how->content_hash};
}

/* Replies if the message was added before. */
static bool is_duplicate(struct call *call, struct stream_value *stream, const struct addition *how)
{
    if (call_is_replayed(call)) {
        /* Redis streams a duplicate too, and only that still has * for its ID. */
        if (!how->has_ms) {
            reply_null(call);
        }
        return !how->has_ms;
    }
    const struct receipt *receipt = receipt_find(stream, how->producer, how->message);
    if (receipt == NULL || !receipt_counts(stream, receipt, (uint64_t)call->access->now.ms)) {
        return false;
    }
    stream->producers.duplicates++;
    reply_id(call, receipt->id);
    return true;
}

/* An ID never goes back, whatever the clock does. */
static bool settle_id(struct call *call, struct stream_id last, struct addition *how)
{
    struct stream_id next = last;
    if (!stream_id_increment(&next)) {
        reply_error(call,
                    "ERR The stream has exhausted the last possible ID, unable to add more items");
        return false;
    }
    if (!how->has_ms) {
        how->id = (struct stream_id){(uint64_t)MAX(call->access->now.ms, 0), 0};
    }
    if (!how->has_sequence && stream_id_before(how->id, next) &&
        (!how->has_ms || how->id.ms == next.ms)) {
        how->id = next;
    }
    if (stream_id_before(how->id, next)) {
        reply_error(call, "ERR The ID specified in XADD is equal or smaller than the target stream "
                          "top item");
        return false;
    }
    return true;
}

/* A replica's chunks may be cut elsewhere, so it is told the length that was reached. */
static void emit(struct call *call, const struct stream_value *stream, const struct addition *how,
                 bool has_trimmed)
{
    char length[NUMBER_TEXT_SIZE];
    char id[STREAM_ID_TEXT_SIZE];
    struct slice head[9] = {slice_of(how->is_xadd ? "XADD" : "XTRIM"), call->args[1]};
    size_t count = 2;
    if (how->producer.length > 0) {
        head[count++] = SLICE("IDMP");
        head[count++] = how->producer;
        head[count++] = how->message;
    }
    if (has_trimmed) {
        head[count++] = SLICE("MAXLEN");
        head[count++] = format_int64(length, (int64_t)stream->length);
    }
    if (has_trimmed && how->trim.references != REFERENCES_KEEP) {
        head[count++] = how->references;
    }
    if (how->is_xadd) {
        head[count++] = stream_id_format(id, how->id);
    }
    size_t words = 2 * how->fields.count;
    effect_begin(call, count + words);
    for (size_t i = 0; i < count + words; i++) {
        effect_add(call, i < count ? head[i] : how->fields.words[i - count]);
    }
}

static void add(struct call *call, const struct stream_place *place, const struct addition *how)
{
    struct stream_value *stream = place->stream;
    stream_value_append(stream, how->id, how->fields, call_limits(call));
    stream_producers_prune(stream);
    if (how->producer.length > 0) {
        receipt_add(stream, how->producer, how->message, how->id);
    }
    bool has_trimmed = how->trims && stream_value_trim(stream, &how->trim) > 0;
    streams_changed(call, place, "xadd");
    if (has_trimmed) {
        notify(call->access, EVENT_STREAM, "xtrim", place->key);
    }
    if (effect_is_wanted(call)) {
        emit(call, stream, how, has_trimmed);
    }
    reply_id(call, how->id);
}

static void command_xadd(struct call *call)
{
    struct addition how = {.is_xadd = true};
    struct stream_place place;
    if (!read_addition(call, &how) || !streams_find(call, call->args[1], &place)) {
        return;
    }
    if (place.stream == NULL && how.needs_stream) {
        reply_null(call);
        return;
    }
    if (place.stream == NULL) {
        streams_create(call, &place); /* where no ID can be refused */
    }
    if (how.producer.length > 0 && how.message.length == 0) {
        name_message_by_content(&how);
    }
    if ((how.producer.length == 0 || !is_duplicate(call, place.stream, &how)) &&
        settle_id(call, place.stream->last_id, &how)) {
        add(call, &place, &how);
    }
}

static void command_xtrim(struct call *call)
{
    struct addition how = {0};
    struct stream_place place;
    read_options(call, &how);
    if (call->has_failed || !streams_find(call, call->args[1], &place)) {
        return;
    }
    size_t removed = place.stream == NULL ? 0 : stream_value_trim(place.stream, &how.trim);
    if (removed > 0) {
        streams_changed(call, &place, "xtrim");
        emit(call, place.stream, &how, true);
    }
    reply_integer(call, (int64_t)removed);
}

#define TRIMMING "<MAXLEN [=|~] length|MINID [=|~] id> [LIMIT count]"

static const struct command rows[] = {
    {"xadd", command_xadd, -5, GROWS_FAST, ONE_KEY,
     "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMP producer message|IDMPAUTO producer] "
     "[" TRIMMING "] new-id field value [field value ...]",
     "Adds an entry. With * for its ID, the clock gives one"},
    {"xtrim", command_xtrim, -4, WRITES, ONE_KEY, "key " TRIMMING " [KEEPREF|DELREF|ACKED]",
     "Removes the oldest entries"},
};

const struct command_group stream_add_commands = COMMAND_GROUP("Streams", rows);
