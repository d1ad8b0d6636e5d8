/*
 * Reads a stream: its entries, its last ID, and each group's position and pending entries. Its
 * counters, consumers and delivery counts are details. Idle times are left out.
 */
#include <stdio.h>

#include "harness/wire/key_reading.h"
#include "harness/wire/reply.h"

static struct element *add_fact(struct key_reading *reading, const char *what, struct slice group,
                                const struct resp_value *value)
{
    struct buffer name = {0};
    buffer_append_text(&name, what);
    if (group.data != NULL) {
        buffer_append_text(&name, " of ");
        buffer_append(&name, group);
    }
    bool is_nil = value != NULL && value->type == RESP_NULL;
    struct element *element = reading_add_element(reading, buffer_slice(&name),
                                                  value == NULL ? SLICE("")
                                                  : is_nil      ? SLICE("nil")
                                                                : value->text);
    element->is_unknown = value == NULL;
    buffer_free(&name);
    return element;
}

/* The key has gone, or the server lacks the command. */
static bool is_cut_short(struct key_reading *reading, const struct resp_value *reply)
{
    if (reply->type == RESP_ERROR) {
        reading->state->is_opaque = true;
        reading->state->digest = 0;
        reading->state->elements.count = 0;
    }
    return reply->type == RESP_ERROR;
}

/* After a full page, the next starts behind its last ID. */
static bool turn_page(struct key_reading *reading, const struct resp_value *page)
{
    bool has_more = page->count == PAGE_SIZE && page->items[PAGE_SIZE - 1].count > 0;
    if (has_more) {
        snprintf(reading->cursor, sizeof reading->cursor, "(%.*s",
                 SLICE_ARGS(page->items[PAGE_SIZE - 1].items[0].text));
    } else {
        snprintf(reading->cursor, sizeof reading->cursor, "-");
    }
    return has_more;
}

/* Its digest grows as pages come. */
static struct element *add_digest(struct key_reading *reading, const char *what)
{
    struct element *element = add_fact(reading, what, reading->groups[reading->index], NULL);
    *element = (struct element){.name = element->name, .deadline_ms = NO_DEADLINE};
    return element;
}

static void read_group(struct key_reading *reading);

static void read_next_group(struct key_reading *reading)
{
    reading->index++;
    read_group(reading);
}

static void take_consumers(struct key_reading *reading, const struct resp_value *reply)
{
    if (is_cut_short(reading, reply)) {
        return;
    }
    struct element *consumers = add_digest(reading, "consumers");
    for (size_t i = 0; i < reply->count; i++) {
        const struct resp_value *name = reply_value_named(&reply->items[i], "name");
        consumers->digest += name != NULL ? digest_of_reply(name, 0) : 0;
    }
    read_next_group(reading);
}

static void read_pending(struct key_reading *reading);

static void take_pending(struct key_reading *reading, const struct resp_value *reply)
{
    if (is_cut_short(reading, reply)) {
        return;
    }
    /* Each is an ID, its consumer, its idle time and its count of deliveries. */
    struct element *pending = ARRAY_LAST(&reading->state->elements);
    struct element *counts = reading->reader->reads_details ? pending - 1 : NULL;
    for (size_t i = 0; i < reply->count; i++) {
        const struct resp_value *entry = &reply->items[i];
        for (size_t part = 0; part < MIN(entry->count, 2); part++) {
            pending->digest = digest_of_reply(&entry->items[part], pending->digest);
        }
        if (counts != NULL && entry->count > 3) {
            counts->digest = digest_of_reply(&entry->items[3], counts->digest);
        }
    }
    if (turn_page(reading, reply)) {
        read_pending(reading);
    } else if (reading->reader->reads_details) {
        READING_ASK(reading, take_consumers, SLICE("XINFO"), SLICE("CONSUMERS"), reading->key,
                    reading->groups[reading->index]);
    } else {
        read_next_group(reading);
    }
}

static void read_pending(struct key_reading *reading)
{
    READING_ASK(reading, take_pending, SLICE("XPENDING"), reading->key,
                reading->groups[reading->index], slice_of(reading->cursor), SLICE("+"),
                SLICE(PAGE));
}

static void read_group(struct key_reading *reading)
{
    if (reading->index == reading->group_count) {
        reading_sort_elements(reading);
        return;
    }
    if (reading->reader->reads_details) {
        add_digest(reading, "deliveries");
    }
    add_digest(reading, "pending entries");
    read_pending(reading);
}

static void take_groups(struct key_reading *reading, const struct resp_value *reply)
{
    if (is_cut_short(reading, reply)) {
        return;
    }
    struct arena *arena = &reading->reader->batch->arena;
    reading->groups = ARENA_NEW(arena, struct slice, reply->count);
    for (const struct resp_value *group = reply->items; reading->group_count < reply->count;
         group++) {
        struct slice name = arena_copy(arena, reply_text_named(group, "name"));
        reading->groups[reading->group_count++] = name;
        add_fact(reading, "last-delivered-id", name, reply_value_named(group, "last-delivered-id"));
        add_fact(reading, "entries-read", name, reply_value_named(group, "entries-read"));
    }
    read_group(reading);
}

static void take_summary(struct key_reading *reading, const struct resp_value *reply)
{
    static const char *const facts[] = {"last-generated-id", "entries-added",
                                        "max-deleted-entry-id", "idmp-duration", "idmp-maxsize"};
    if (is_cut_short(reading, reply)) {
        return;
    }
    for (size_t i = 0; i < (reading->reader->reads_details ? COUNT_OF(facts) : 1); i++) {
        add_fact(reading, facts[i], (struct slice){0}, reply_value_named(reply, facts[i]));
    }
    READING_ASK(reading, take_groups, SLICE("XINFO"), SLICE("GROUPS"), reading->key);
}

static void take_entries(struct key_reading *reading, const struct resp_value *reply)
{
    reading->state->digest = digest_of_reply(reply, reading->state->digest);
    if (turn_page(reading, reply)) {
        read_stream(reading);
        return;
    }
    reading->takes_errors = true;
    READING_ASK(reading, take_summary, SLICE("XINFO"), SLICE("STREAM"), reading->key);
}

void read_stream(struct key_reading *reading)
{
    READING_ASK(reading, take_entries, SLICE("XRANGE"), reading->key, slice_of(reading->cursor),
                SLICE("+"), SLICE("COUNT"), SLICE(PAGE));
}
