/* Reads dumps, KEYS, SCAN and RANDOMKEY as one small read of each key that they concern. */
#include "base/glob.h"
#include "harness/check/facts/migrations.h"
#include "harness/check/facts/units.h"

/* Past this many keys compared with patterns, a listing only speaks of the keys that it names. */
#define MOST_COMPARISONS ((size_t)2000000)

struct reader {
    struct facts *facts;
    struct unit whole;
    ARRAY(size_t) named_by; /* for each key, the last listing that named it */
    size_t listing;
    size_t comparisons;
};

static void add_read(struct reader *reader, const char *command, int key, struct resp_value reply)
{
    struct facts *facts = reader->facts;
    struct slice *args = ARENA_NEW(&facts->arena, struct slice, 2);
    struct resp_value *kept = ARENA_NEW(&facts->arena, struct resp_value, 1);
    args[0] = slice_of(command);
    args[1] = facts->keys.all.items[key].name;
    *kept = reply;
    struct model_call call = {.command = model_command_find(args, 2),
                              .db = facts->keys.all.items[key].db,
                              .args = args,
                              .count = 2,
                              .reply = kept};
    struct unit *part = unit_new_part(facts, &reader->whole, key, &call);
    part->is_glance = true;
    ARRAY_PUSH(&facts->units, part);
}

static struct resp_value integer(int64_t number)
{
    return (struct resp_value){.type = RESP_INTEGER, .integer = number};
}

static int note_named(struct reader *reader, int db, struct slice name)
{
    if (history_is_bulk_key(reader->facts->history, name)) {
        return NO_KEY;
    }
    int key = keys_number(&reader->facts->keys, db, name);
    ARRAY_RESERVE(&reader->named_by, (size_t)key + 1);
    while (reader->named_by.count <= (size_t)key) {
        ARRAY_PUSH(&reader->named_by, 0);
    }
    reader->named_by.items[key] = reader->listing;
    return key;
}

/* `db` is negative for all of them. */
static void add_absences(struct reader *reader, int db, struct slice pattern)
{
    const struct facts *facts = reader->facts;
    for (size_t i = 0; i < facts->keys.all.count; i++) {
        const struct key *key = &facts->keys.all.items[i];
        bool is_named = i < reader->named_by.count && reader->named_by.items[i] == reader->listing;
        if (!is_named && (db < 0 || key->db == db) && glob_match(pattern, key->name) &&
            !history_is_bulk_key(facts->history, key->name) &&
            !key_is_in_moved_slot(facts, key->name)) {
            add_read(reader, "EXISTS", (int)i, integer(0));
        }
    }
}

static void add_presences(struct reader *reader, int db, const struct resp_value *names,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int key = note_named(reader, db, names[i].text);
        if (key != NO_KEY) {
            add_read(reader, "EXISTS", key, integer(1));
        }
    }
}

/* Returns the pattern of a SCAN that began and ended in one call, or a slice without data. */
static struct slice pattern_of_whole_scan(const struct history_operation *scan)
{
    struct slice pattern = SLICE("*");
    bool is_whole = slice_is(scan->args[1], "0") && slice_is(scan->reply->items[0].text, "0");
    for (size_t i = 2; i + 1 < scan->count; i += 2) {
        pattern = slice_is(scan->args[i], "match") ? scan->args[i + 1] : pattern;
        is_whole &= slice_is_among(scan->args[i], "match count");
    }
    return is_whole ? pattern : (struct slice){0};
}

/* Where Redis may not delete, it gives up after some tries, and names an expired key. */
static bool picks_live_keys(const struct facts *facts, const struct unit *unit)
{
    const struct node_facts *node = &facts->nodes[unit->node];
    return node->is_lapse_server ||
           (unit->tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[unit->tenure]) &&
            !node->may_hide);
}

static void read_operation(struct reader *reader, size_t index)
{
    struct facts *facts = reader->facts;
    const struct history_operation *operation = &facts->history->operations.items[index];
    const struct resp_value *reply = operation->reply;
    struct slice name = operation->args[0];
    struct slice pattern = {0};
    int db = facts->places[index].db;
    if (reply == NULL || facts->places[index].answer != index ||
        !(slice_is(name, "keys") || slice_is(name, "scan") || slice_is(name, "randomkey"))) {
        return;
    }
    reader->whole = unit_at(facts, operation->node, operation->start, operation->end);
    reader->whole.first = reader->whole.answer = index;
    reader->listing++;
    if (slice_is(name, "randomkey")) {
        if (reply->type == RESP_BULK && picks_live_keys(facts, &reader->whole)) {
            add_presences(reader, db, reply, 1);
        }
        pattern = reply->type == RESP_NULL ? SLICE("*") : pattern;
    } else if (operation->count < 2 || !resp_is_aggregate(reply->type)) {
        return;
    } else if (slice_is(name, "keys")) {
        add_presences(reader, db, reply->items, reply->count);
        pattern = operation->args[1];
    } else if (reply->count == 2) {
        add_presences(reader, db, reply->items[1].items, reply->items[1].count);
        pattern = pattern_of_whole_scan(operation);
    }
    if (pattern.data != NULL && reader->comparisons < MOST_COMPARISONS) {
        reader->comparisons += facts->keys.all.count;
        add_absences(reader, db, pattern);
    }
}

/* A stored dump also lists what a client would not see: keys that are due, and hashes whose every
 * field is. */
static void read_entry(struct reader *reader, const struct history_dump *dump,
                       const struct history_entry *entry)
{
    int key = entry->field.data == NULL ? note_named(reader, entry->db, entry->key) : NO_KEY;
    bool may_be_hidden =
        (entry->deadline_ms >= 0 && entry->deadline_ms <= reader->whole.wall.high) ||
        entry->deadline_ms == -2 || slice_is(entry->type, "hash");
    if (key == NO_KEY || (dump->stored && may_be_hidden)) {
        return;
    }
    add_read(reader, "TYPE", key, (struct resp_value){.type = RESP_STATUS, .text = entry->type});
    if (entry->deadline_ms != -2) {
        add_read(reader, "PEXPIRETIME", key, integer(entry->deadline_ms));
    }
}

void units_read_listings(struct facts *facts)
{
    struct reader reader = {.facts = facts};
    bool has_listings = facts_has_command(facts, "keys scan randomkey");
    for (size_t i = 0; i < facts->history->operations.count && has_listings; i++) {
        read_operation(&reader, i);
    }
    /* With no operation to hold them against, dumps are only compared with each other. */
    for (size_t i = 0; i < facts->history->dumps.count && facts->units.count > 0; i++) {
        const struct history_dump *dump = &facts->history->dumps.items[i];
        reader.whole = unit_at(facts, dump->node, dump->start, dump->end);
        reader.listing++;
        ARRAY_EACH(entry, &dump->entries) {
            read_entry(&reader, dump, entry);
        }
        add_absences(&reader, -1, SLICE("*"));
    }
    ARRAY_FREE(&reader.named_by);
}
