#include "harness/wire/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/number.h"

enum {
    NO_DEADLINE = -1,
    DEADLINE_UNKNOWN = -2,
    MISSING = -2, /* as PEXPIRETIME and HPEXPIRETIME put it */
    LONGEST_PLAIN_VALUE = 32,
};

/* One key, on its way through TYPE, PEXPIRETIME and the commands of its type. */
struct reading {
    struct listing *listing;
    struct history_entry entry;
    const struct reader *reader;
    struct history_entry *fields;
    size_t field_count;
};

struct reader {
    const char *type;
    const char *command;
    const char *arguments[3]; /* after the key */
    void (*read)(struct reading *reading, const struct resp_value *value);
};

static struct slice digest_of_hash(struct listing *listing, uint64_t hash)
{
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "#%016" PRIx64, hash);
    return arena_copy(&listing->arena, slice_of(text));
}

static uint64_t mix(uint64_t hash, struct slice bytes)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.length, hash);
}

static struct slice digest_of_text(struct listing *listing, struct slice text)
{
    return text.length <= LONGEST_PLAIN_VALUE ? arena_copy(&listing->arena, text)
                                              : digest_of_hash(listing, mix(0, text));
}

static void add_key(struct reading *reading, struct slice digest)
{
    reading->entry.digest = digest;
    ARRAY_PUSH(&reading->listing->entries, reading->entry);
}

static void read_string(struct reading *reading, const struct resp_value *value)
{
    add_key(reading, digest_of_text(reading->listing, value->text));
}

static void read_list(struct reading *reading, const struct resp_value *value)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < value->count; i++) {
        hash = mix(hash, value->items[i].text);
    }
    add_key(reading, digest_of_hash(reading->listing, hash));
}

/* A sum, as each node has its own order. */
static void read_set(struct reading *reading, const struct resp_value *value)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < value->count; i++) {
        hash += mix(0, value->items[i].text);
    }
    add_key(reading, digest_of_hash(reading->listing, hash));
}

/* Servers spell one score in different ways. */
static void read_sorted_set(struct reading *reading, const struct resp_value *value)
{
    uint64_t hash = 0;
    for (size_t i = 0; i + 1 < value->count; i += 2) {
        double score = 0;
        char text[NUMBER_TEXT_SIZE];
        parse_double(value->items[i + 1].text, &score);
        hash = mix(mix(hash, value->items[i].text), format_double(text, score == 0 ? 0 : score));
    }
    add_key(reading, digest_of_hash(reading->listing, hash));
}

static void scan_from(struct listing *listing, struct slice cursor);

/* Ends every handler: once a batch is read, the next one is asked for. */
static void proceed(struct listing *listing)
{
    if (connection_waiting(listing->connection) > 0) {
        return;
    }
    if (listing->is_broken || slice_is(listing->cursor, "0")) {
        listing->on_done(listing);
    } else {
        scan_from(listing, listing->cursor);
    }
}

static bool is_sound(struct listing *listing, const struct resp_value *reply)
{
    listing->is_broken |= reply == NULL || reply->type == RESP_ERROR;
    return !listing->is_broken;
}

/* A server that refuses the command has no field TTLs. */
static void on_field_deadlines(void *context, const struct resp_value *reply,
                               const struct error *error)
{
    (void)error;
    struct reading *reading = context;
    reading->listing->is_broken |= reply == NULL;
    add_key(reading, SLICE(""));
    for (size_t i = 0; reply != NULL && i < reading->field_count; i++) {
        struct history_entry *field = &reading->fields[i];
        field->deadline_ms = i < reply->count ? reply->items[i].integer : NO_DEADLINE;
        if (field->deadline_ms != MISSING) {
            ARRAY_PUSH(&reading->listing->entries, *field);
        }
    }
    proceed(reading->listing);
}

static void read_hash(struct reading *reading, const struct resp_value *value)
{
    struct listing *listing = reading->listing;
    reading->field_count = value->count / 2;
    reading->fields = arena_allocate(&listing->arena, reading->field_count * sizeof reading->entry);
    char count[NUMBER_TEXT_SIZE];
    ARRAY(struct slice) command = {0};
    ARRAY_PUSH(&command, SLICE("HPEXPIRETIME"));
    ARRAY_PUSH(&command, reading->entry.key);
    ARRAY_PUSH(&command, SLICE("FIELDS"));
    ARRAY_PUSH(&command, format_int64(count, (int64_t)reading->field_count));
    for (size_t i = 0; i < reading->field_count; i++) {
        struct history_entry *field = &reading->fields[i];
        *field = reading->entry;
        field->field = arena_copy(&listing->arena, value->items[2 * i].text);
        field->digest = digest_of_text(listing, value->items[2 * i + 1].text);
        ARRAY_PUSH(&command, field->field);
    }
    connection_send(listing->connection, command.items, command.count, on_field_deadlines, reading);
    ARRAY_FREE(&command);
}

static const struct reader readers[] = {
    {"string", "GET", {0}, read_string},
    {"list", "LRANGE", {"0", "-1"}, read_list},
    {"set", "SMEMBERS", {0}, read_set},
    {"zset", "ZRANGE", {"0", "-1", "WITHSCORES"}, read_sorted_set},
    {"hash", "HGETALL", {0}, read_hash},
};

static void on_value(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct reading *reading = context;
    /* The key may have expired since it was listed. */
    if (is_sound(reading->listing, reply) && (reply->type == RESP_BULK || reply->count > 0)) {
        reading->reader->read(reading, reply);
    }
    proceed(reading->listing);
}

static void ask_value(struct reading *reading)
{
    const struct reader *reader = reading->reader;
    struct slice command[2 + COUNT_OF(reader->arguments)] = {slice_of(reader->command),
                                                             reading->entry.key};
    size_t count = 2;
    for (size_t i = 0; i < COUNT_OF(reader->arguments) && reader->arguments[i] != NULL; i++) {
        command[count++] = slice_of(reader->arguments[i]);
    }
    connection_send(reading->listing->connection, command, count, on_value, reading);
}

static void on_type(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct reading *reading = context;
    if (is_sound(reading->listing, reply)) {
        reading->entry.type = arena_copy(&reading->listing->arena, reply->text);
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (slice_is(reading->entry.type, readers[i].type)) {
            reading->reader = &readers[i];
        }
    }
}

static void on_deadline(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct reading *reading = context;
    struct listing *listing = reading->listing;
    listing->is_broken |= reply == NULL;
    if (!listing->is_broken && reply->integer != MISSING &&
        !slice_is(reading->entry.type, "none")) {
        reading->entry.deadline_ms = reply->type == RESP_ERROR ? DEADLINE_UNKNOWN : reply->integer;
        if (reading->reader != NULL) {
            ask_value(reading);
        } else {
            add_key(reading, SLICE(""));
        }
    }
    proceed(listing);
}

static void read_key(struct listing *listing, struct slice key)
{
    struct reading *reading = arena_allocate(&listing->arena, sizeof *reading);
    *reading = (struct reading){
        .listing = listing,
        .entry = {.db = listing->db, .key = arena_copy(&listing->arena, key)},
    };
    CONNECTION_SEND(listing->connection, on_type, reading, SLICE("TYPE"), key);
    CONNECTION_SEND(listing->connection, on_deadline, reading, SLICE("PEXPIRETIME"), key);
}

static void on_keys(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct listing *listing = context;
    listing->is_broken |= reply == NULL || reply->count != 2;
    if (!listing->is_broken) {
        listing->cursor = arena_copy(&listing->arena, reply->items[0].text);
        for (size_t i = 0; i < reply->items[1].count; i++) {
            struct slice key = reply->items[1].items[i].text;
            if (!history_is_bulk_key(listing->history, key)) {
                read_key(listing, key);
            }
        }
    }
    proceed(listing);
}

static void scan_from(struct listing *listing, struct slice cursor)
{
    CONNECTION_SEND(listing->connection, on_keys, listing, SLICE("SCAN"), cursor, SLICE("COUNT"),
                    SLICE("1000"));
}

void listing_scan(struct listing *listing)
{
    scan_from(listing, SLICE("0"));
}

void listing_free(struct listing *listing)
{
    ARRAY_FREE(&listing->entries);
    arena_free(&listing->arena);
}
