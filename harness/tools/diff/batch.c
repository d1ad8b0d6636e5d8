#include "harness/tools/diff/batch.h"

#include <stdio.h>
#include <xxhash.h>

#include "base/number.h"

#define PAGE "500"

enum {
    PAGE_SIZE = 500
};

/* The reading of one key's value. */
struct reading {
    struct slice key;
    struct key_state *state;
    const struct value_reader *reader; /* NULL once it is all read */
    char cursor[2 * NUMBER_TEXT_SIZE];
    int64_t index;
    struct arena *arena;
};

struct value_reader {
    const char *type;
    const char *command;
    void (*ask)(struct remote *out, const struct reading *reading);
    /* True if there is more. A reply of the wrong shape only spoils the state, like a key that
     * changes while it is read: either way it will not read the same twice. */
    bool (*take)(struct reading *reading, const struct resp_value *reply);
};

static uint64_t digest_of(const struct resp_value *value, uint64_t seed)
{
    if (!resp_is_aggregate(value->type)) {
        return XXH3_64bits_withSeed(value->text.data, value->text.length, seed);
    }
    for (size_t i = 0; i < value->count; i++) {
        seed = digest_of(&value->items[i], seed);
    }
    return seed;
}

static void ask_string(struct remote *out, const struct reading *reading)
{
    REMOTE_SEND(out, SLICE("GET"), reading->key);
}

static bool take_string(struct reading *reading, const struct resp_value *reply)
{
    reading->state->digest = reply->type == RESP_NULL ? 0 : digest_of(reply, 0);
    return false;
}

static void ask_list(struct remote *out, const struct reading *reading)
{
    char first[NUMBER_TEXT_SIZE];
    char last[NUMBER_TEXT_SIZE];
    REMOTE_SEND(out, SLICE("LRANGE"), reading->key, format_int64(first, reading->index),
                format_int64(last, reading->index + PAGE_SIZE - 1));
}

static bool take_list(struct reading *reading, const struct resp_value *reply)
{
    reading->state->digest = digest_of(reply, reading->state->digest);
    reading->index += PAGE_SIZE;
    return reply->count == PAGE_SIZE;
}

static void ask_stream(struct remote *out, const struct reading *reading)
{
    REMOTE_SEND(out, SLICE("XRANGE"), reading->key,
                slice_of(reading->index == 0 ? "-" : reading->cursor), SLICE("+"), SLICE("COUNT"),
                SLICE(PAGE));
}

static bool take_stream(struct reading *reading, const struct resp_value *reply)
{
    if (!take_list(reading, reply) || reply->items[PAGE_SIZE - 1].count == 0) {
        return false;
    }
    struct slice last_id = reply->items[PAGE_SIZE - 1].items[0].text;
    snprintf(reading->cursor, sizeof reading->cursor, "(%.*s", SLICE_ARGS(last_id));
    return true;
}

static void ask_scan(struct remote *out, const struct reading *reading)
{
    REMOTE_SEND(out, slice_of(reading->reader->command), reading->key, slice_of(reading->cursor),
                SLICE("COUNT"), SLICE(PAGE));
}

/* Servers spell one score in several ways. */
static uint64_t digest_of_score(const struct resp_value *score)
{
    double number = 0;
    parse_double(score->text, &number);
    number += 0.0; /* -0 becomes 0, as some encodings store it */
    return XXH3_64bits(&number, sizeof number);
}

static bool take_scan(struct reading *reading, const struct resp_value *reply)
{
    if (reply->count != 2) {
        return false;
    }
    const char *type = reading->state->type;
    size_t width = strcmp(type, "set") == 0 ? 1 : 2;
    const struct resp_value *page = &reply->items[1];
    for (size_t i = 0; i + width <= page->count; i += width) {
        const struct resp_value *value = &page->items[i + width - 1];
        struct element element = {
            .name = arena_copy(reading->arena, page->items[i].text),
            .digest = strcmp(type, "zset") == 0 ? digest_of_score(value) : digest_of(value, 0),
            .deadline_ms = NO_DEADLINE,
        };
        ARRAY_PUSH(&reading->state->elements, element);
    }
    snprintf(reading->cursor, sizeof reading->cursor, "%.*s", SLICE_ARGS(reply->items[0].text));
    return strcmp(reading->cursor, "0") != 0;
}

static const struct value_reader readers[] = {
    {"string", "GET", ask_string, take_string}, {"list", "LRANGE", ask_list, take_list},
    {"hash", "HSCAN", ask_scan, take_scan},     {"set", "SSCAN", ask_scan, take_scan},
    {"zset", "ZSCAN", ask_scan, take_scan},     {"stream", "XRANGE", ask_stream, take_stream},
};

static const struct value_reader *reader_of(const char *type)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (strcmp(readers[i].type, type) == 0) {
            return &readers[i];
        }
    }
    return NULL;
}

bool type_is_readable(const char *type)
{
    return reader_of(type) != NULL;
}

static bool is_refusal(const struct resp_value *reply)
{
    return reply->type == RESP_ERROR && !slice_starts_with(reply->text, "WRONGTYPE");
}

static bool take_page(struct side *side, struct reading *reading, struct error *error)
{
    const struct resp_value *reply = remote_receive(&side->remote, error);
    if (reply == NULL || is_refusal(reply)) {
        return reply != NULL && remote_reject(reply, reading->reader->command, error);
    }
    if (!reading->reader->take(reading, reply)) {
        reading->reader = NULL;
        state_settle(reading->state);
    }
    return true;
}

/* Each round trip brings one more page of every value that has one. */
static bool read_values(struct side *side, struct reading *readings, size_t count,
                        struct error *error)
{
    for (size_t asked = 1; asked > 0;) {
        asked = 0;
        for (size_t i = 0; i < count; i++) {
            if (readings[i].reader != NULL) {
                readings[i].reader->ask(&side->remote, &readings[i]);
                asked++;
            }
        }
        for (size_t i = 0; i < count; i++) {
            if (readings[i].reader != NULL && !take_page(side, &readings[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static size_t count_fields(const struct reading *reading)
{
    return strcmp(reading->state->type, "hash") == 0 ? reading->state->elements.count : 0;
}

static void ask_field_deadlines(struct remote *out, const struct reading *reading)
{
    for (size_t first = 0; first < count_fields(reading); first += PAGE_SIZE) {
        size_t count = MIN(count_fields(reading) - first, PAGE_SIZE);
        char number[NUMBER_TEXT_SIZE];
        struct slice command[4 + PAGE_SIZE] = {SLICE("HPEXPIRETIME"), reading->key, SLICE("FIELDS"),
                                               format_int64(number, (int64_t)count)};
        for (size_t i = 0; i < count; i++) {
            command[4 + i] = reading->state->elements.items[first + i].name;
        }
        remote_send(out, command, 4 + count);
    }
}

/* A scan may return a field that has expired, which HPEXPIRETIME then calls missing. */
static bool take_field_deadlines(struct side *side, struct reading *reading, struct error *error)
{
    struct element *fields = reading->state->elements.items;
    size_t total = count_fields(reading);
    for (size_t first = 0; first < total; first += PAGE_SIZE) {
        const struct resp_value *reply = remote_receive(&side->remote, error);
        if (reply == NULL || is_refusal(reply)) {
            return reply != NULL && remote_reject(reply, "HPEXPIRETIME", error);
        }
        reading->state->elements.count = first == 0 ? 0 : reading->state->elements.count;
        for (size_t i = 0; i < MIN(reply->count, MIN(total - first, PAGE_SIZE)); i++) {
            fields[first + i].deadline_ms = reply->items[i].integer;
            if (reply->items[i].integer >= NO_DEADLINE) {
                fields[reading->state->elements.count++] = fields[first + i];
            }
        }
    }
    if (total > 0 && reading->state->elements.count == 0) {
        reading->state->type[0] = '\0';
    }
    return true;
}

static bool read_field_deadlines(struct side *side, struct reading *readings, size_t count,
                                 struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        ask_field_deadlines(&side->remote, &readings[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!take_field_deadlines(side, &readings[i], error)) {
            return false;
        }
    }
    return true;
}

static void ask_heading(struct side *side, struct slice key)
{
    struct remote *out = &side->remote;
    REMOTE_SEND(out, SLICE("TYPE"), key);
    if (side->tells_deadlines) {
        REMOTE_SEND(out, SLICE("PEXPIRETIME"), key);
    } else {
        REMOTE_SEND(out, SLICE("PTTL"), key);
        REMOTE_SEND(out, SLICE("TIME"));
    }
}

static bool take_deadline(struct side *side, struct key_state *state, struct error *error)
{
    const char *command = side->tells_deadlines ? "PEXPIRETIME" : "PTTL";
    const struct resp_value *reply = remote_expect(&side->remote, command, RESP_INTEGER, error);
    if (reply == NULL) {
        return false;
    }
    int64_t answer = reply->integer;
    int64_t now_us = 0;
    if (!side->tells_deadlines && !side_receive_time(side, &now_us, error)) {
        return false;
    }
    int64_t now_ms = now_us / MILLISECOND;
    state->is_estimated = !side->tells_deadlines;
    state->deadline_ms = answer < 0 ? NO_DEADLINE : MIN(answer, INT64_MAX - now_ms) + now_ms;
    if (answer < NO_DEADLINE) {
        state->type[0] = '\0';
    }
    return true;
}

static bool take_heading(struct side *side, struct reading *reading, struct error *error)
{
    struct key_state *state = reading->state;
    const struct resp_value *reply = remote_expect(&side->remote, "TYPE", RESP_STATUS, error);
    if (reply == NULL) {
        return false;
    }
    if (!slice_is(reply->text, "none")) {
        snprintf(state->type, sizeof state->type, "%.*s", SLICE_ARGS(reply->text));
    }
    if (!take_deadline(side, state, error)) {
        return false;
    }
    reading->reader = reader_of(state->type);
    return true;
}

static bool read_between_times(struct side *side, struct reading *readings, size_t count,
                               int64_t times_us[2], struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("TIME"));
    for (size_t i = 0; i < count; i++) {
        ask_heading(side, readings[i].key);
    }
    bool is_read = side_receive_time(side, &times_us[0], error);
    for (size_t i = 0; is_read && i < count; i++) {
        is_read = take_heading(side, &readings[i], error);
    }
    if (!is_read || !read_values(side, readings, count, error) ||
        (side->has_field_ttls && !read_field_deadlines(side, readings, count, error))) {
        return false;
    }
    REMOTE_SEND(&side->remote, SLICE("TIME"));
    return side_receive_time(side, &times_us[1], error);
}

bool side_read(struct side *side, const struct key_list *keys, struct batch *batch,
               struct error *error)
{
    size_t count = keys->names.count;
    *batch = (struct batch){.count = count};
    batch->states = ARENA_NEW(&batch->arena, struct key_state, count);
    struct reading *readings = ARENA_NEW(&batch->arena, struct reading, count);
    for (size_t i = 0; i < count; i++) {
        readings[i] = (struct reading){keys->names.items[i], &batch->states[i], .cursor = "0",
                                       .arena = &batch->arena};
    }
    int64_t times_us[2] = {0};
    if (!side_select(side, keys->db, error)) {
        return false;
    }
    if (!read_between_times(side, readings, count, times_us, error)) {
        return side_blame(side, error);
    }
    for (size_t i = 0; i < count; i++) {
        batch->states[i].before_ms = times_us[0] / MILLISECOND;
        batch->states[i].after_ms = times_us[1] / MILLISECOND;
    }
    return true;
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        ARRAY_FREE(&batch->states[i].elements);
    }
    arena_free(&batch->arena);
    *batch = (struct batch){0};
}
