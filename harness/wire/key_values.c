/* Reads the value of each type but streams. */
#include <stdio.h>
#include <xxhash.h>

#include "harness/wire/key_reading.h"

/* A HyperLogLog is a string whose header ends in a cached count, which PFCOUNT changes. */
enum {
    HYPERLOGLOG_CACHE = 8,
    HYPERLOGLOG_HEADER = 16,
};

static uint64_t digest_of(struct slice text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.data, text.length, seed);
}

uint64_t digest_of_reply(const struct resp_value *reply, uint64_t seed)
{
    if (!resp_is_aggregate(reply->type)) {
        return digest_of(reply->text, seed);
    }
    for (size_t i = 0; i < reply->count; i++) {
        seed = digest_of_reply(&reply->items[i], seed);
    }
    return seed;
}

static struct slice kept_text(struct key_reading *reading, struct slice text)
{
    return reading->reader->keeps_texts && text.length <= LONGEST_KEPT_TEXT
               ? arena_copy(&reading->reader->batch->arena, text)
               : (struct slice){0};
}

struct element *reading_add_element(struct key_reading *reading, struct slice name,
                                    struct slice value)
{
    struct element element = {
        .name = arena_copy(&reading->reader->batch->arena, name),
        .digest = digest_of(value, 0),
        .text = kept_text(reading, value),
        .deadline_ms = NO_DEADLINE,
    };
    ARRAY_PUSH(&reading->state->elements, element);
    return ARRAY_LAST(&reading->state->elements);
}

static int by_name(const void *a, const void *b)
{
    return slice_compare(((const struct element *)a)->name, ((const struct element *)b)->name);
}

void reading_sort_elements(struct key_reading *reading)
{
    struct key_state *state = reading->state;
    if (state->elements.count < 2) {
        return;
    }
    struct element *items = state->elements.items;
    qsort(items, state->elements.count, sizeof *items, by_name);
    size_t kept = 1;
    for (size_t i = 1; i < state->elements.count; i++) {
        if (by_name(&items[i], &items[kept - 1]) != 0) {
            items[kept++] = items[i];
        }
    }
    state->elements.count = kept;
}

static bool is_of_type(const struct key_reading *reading, const char *type)
{
    return strcmp(reading->state->type, type) == 0;
}

/* It has expired since its type was read. */
static void note_gone(struct key_reading *reading)
{
    reading->state->type[0] = '\0';
}

static void take_string(struct key_reading *reading, const struct resp_value *reply)
{
    struct slice text = reply->text;
    if (reply->type == RESP_NULL) {
        note_gone(reading);
    } else if (text.length >= HYPERLOGLOG_HEADER && slice_starts_with(text, "HYLL")) {
        reading->state->digest = digest_of(slice_skip(text, HYPERLOGLOG_HEADER),
                                           digest_of(slice_head(text, HYPERLOGLOG_CACHE), 0));
    } else {
        reading->state->digest = digest_of(text, 0);
        reading->state->text = kept_text(reading, text);
    }
}

static void read_string(struct key_reading *reading)
{
    READING_ASK(reading, take_string, SLICE("GET"), reading->key);
}

static void read_list(struct key_reading *reading);

static void take_list(struct key_reading *reading, const struct resp_value *reply)
{
    reading->state->digest = digest_of_reply(reply, reading->state->digest);
    reading->index += reply->count;
    if (reply->count == PAGE_SIZE) {
        read_list(reading);
    } else if (reading->index == 0) {
        note_gone(reading);
    }
}

static void read_list(struct key_reading *reading)
{
    char first[NUMBER_TEXT_SIZE];
    char last[NUMBER_TEXT_SIZE];
    int64_t index = (int64_t)reading->index;
    READING_ASK(reading, take_list, SLICE("LRANGE"), reading->key, format_int64(first, index),
                format_int64(last, index + PAGE_SIZE - 1));
}

static size_t fields_in_page(const struct key_reading *reading)
{
    return MIN(reading->state->elements.count - reading->index, PAGE_SIZE);
}

static void read_field_deadlines(struct key_reading *reading);

/* A scan may return a field that has expired, which HPEXPIRETIME then calls missing. */
static void take_field_deadlines(struct key_reading *reading, const struct resp_value *reply)
{
    struct element *fields = reading->state->elements.items;
    size_t count = fields_in_page(reading);
    for (size_t i = 0; i < MIN(reply->count, count); i++) {
        if (reply->items[i].integer >= NO_DEADLINE) {
            fields[reading->kept] = fields[reading->index + i];
            fields[reading->kept++].deadline_ms = reply->items[i].integer;
        }
    }
    reading->index += count;
    if (fields_in_page(reading) > 0) {
        read_field_deadlines(reading);
        return;
    }
    reading->state->elements.count = reading->kept;
    if (reading->kept == 0) {
        note_gone(reading);
    }
}

static void read_field_deadlines(struct key_reading *reading)
{
    size_t count = fields_in_page(reading);
    char number[NUMBER_TEXT_SIZE];
    struct slice command[4 + PAGE_SIZE];
    command[0] = SLICE("HPEXPIRETIME");
    command[1] = reading->key;
    command[2] = SLICE("FIELDS");
    command[3] = format_int64(number, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        command[4 + i] = reading->state->elements.items[reading->index + i].name;
    }
    reading_ask(reading, command, 4 + count, take_field_deadlines);
}

/* Servers spell one score in several ways, and some store -0 as 0. */
static struct slice usual_score(char text[NUMBER_TEXT_SIZE], struct slice score)
{
    double number = 0;
    parse_double(score, &number);
    return format_double(text, number + 0.0);
}

static void read_elements(struct key_reading *reading);

static void take_elements(struct key_reading *reading, const struct resp_value *reply)
{
    size_t width = is_of_type(reading, "set") ? 1 : 2;
    for (size_t i = 0; reply->count == 2 && i + width <= reply->items[1].count; i += width) {
        char score[NUMBER_TEXT_SIZE];
        const struct resp_value *item = &reply->items[1].items[i];
        struct slice value = width == 1 ? SLICE("") : item[1].text;
        reading_add_element(reading, item->text,
                            is_of_type(reading, "zset") ? usual_score(score, value) : value);
    }
    if (reply->count == 2 && !slice_is(reply->items[0].text, "0")) {
        snprintf(reading->cursor, sizeof reading->cursor, "%.*s", SLICE_ARGS(reply->items[0].text));
        read_elements(reading);
        return;
    }
    reading_sort_elements(reading);
    if (reading->state->elements.count == 0) {
        note_gone(reading);
    } else if (is_of_type(reading, "hash") && reading->reader->has_field_ttls) {
        read_field_deadlines(reading);
    }
}

static void read_elements(struct key_reading *reading)
{
    const char *command = is_of_type(reading, "hash")  ? "HSCAN"
                          : is_of_type(reading, "set") ? "SSCAN"
                                                       : "ZSCAN";
    READING_ASK(reading, take_elements, slice_of(command), reading->key, slice_of(reading->cursor),
                SLICE("COUNT"), SLICE(PAGE));
}

static void take_dump(struct key_reading *reading, const struct resp_value *reply)
{
    reading->state->digest = reply->type == RESP_BULK ? digest_of(reply->text, 0) : 0;
}

void read_value(struct key_reading *reading)
{
    static const struct {
        const char *type;
        void (*read)(struct key_reading *reading);
    } types[] = {
        {"string", read_string}, {"list", read_list},     {"hash", read_elements},
        {"set", read_elements},  {"zset", read_elements}, {"stream", read_stream},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (is_of_type(reading, types[i].type)) {
            types[i].read(reading);
            return;
        }
    }
    reading->state->is_opaque = true;
    reading->takes_errors = true;
    READING_ASK(reading, take_dump, SLICE("DUMP"), reading->key);
}
