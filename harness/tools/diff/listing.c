#include "harness/tools/diff/listing.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/glob.h"
#include "base/number.h"

#define PAGE "500"

void key_list_clear(struct key_list *keys)
{
    ARRAY_FREE(&keys->names);
    ARRAY_FREE(&keys->hidden);
    arena_free(&keys->arena);
}

/* The items of a reply that is a cursor and a page. */
static const struct resp_value *receive_page(struct side *side, const char *command,
                                             uint64_t *cursor, struct error *error)
{
    const struct resp_value *reply = remote_expect(&side->remote, command, RESP_ARRAY, error);
    if (reply != NULL && (reply->count != 2 || !parse_uint64(reply->items[0].text, cursor))) {
        reply_reject(reply, command, error);
        return NULL;
    }
    return reply != NULL ? &reply->items[1] : NULL;
}

static bool scan_shown(struct side *side, const char *pattern, struct slice from, uint64_t *cursor,
                       struct key_list *keys, struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("SCAN"), from, SLICE("MATCH"), slice_of(pattern),
                SLICE("COUNT"), SLICE(PAGE));
    const struct resp_value *page = receive_page(side, "SCAN", cursor, error);
    for (size_t i = 0; page != NULL && i < page->count; i++) {
        ARRAY_PUSH(&keys->names, arena_copy(&keys->arena, page->items[i].text));
    }
    return page != NULL;
}

/* A row is a key, its type, its deadline and a digest. */
static void take_stored(struct key_list *keys, const struct resp_value *row, int64_t now_ms)
{
    struct slice name = arena_copy(&keys->arena, row->items[0].text);
    int64_t deadline_ms = row->items[2].integer;
    if (deadline_ms >= 0 && deadline_ms < now_ms) {
        ARRAY_PUSH(&keys->hidden, (struct hidden_key){name, now_ms - deadline_ms});
    } else {
        ARRAY_PUSH(&keys->names, name);
    }
}

/* Unlike SCAN, this neither hides nor reaps. */
static bool scan_stored(struct side *side, const char *pattern, struct slice from, uint64_t *cursor,
                        struct key_list *keys, struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("TIME"));
    REMOTE_SEND(&side->remote, SLICE("DEBUG"), SLICE("STORED-KEYS"), from, SLICE("COUNT"),
                SLICE(PAGE));
    int64_t now_us;
    if (!side_receive_time(side, &now_us, error)) {
        return false;
    }
    const struct resp_value *page = receive_page(side, "DEBUG STORED-KEYS", cursor, error);
    for (size_t i = 0; page != NULL && i < page->count; i++) {
        const struct resp_value *row = &page->items[i];
        if (row->count < 3) {
            return reply_reject(row, "DEBUG STORED-KEYS", error);
        }
        if (glob_match(slice_of(pattern), row->items[0].text)) {
            take_stored(keys, row, now_us / MILLISECOND);
        }
    }
    return page != NULL;
}

bool side_scan(struct side *side, const char *pattern, uint64_t *cursor, struct key_list *keys,
               struct error *error)
{
    char from[NUMBER_TEXT_SIZE];
    snprintf(from, sizeof from, "%" PRIu64, *cursor);
    return side_select(side, keys->db, error) &&
           ((side->lists_stored ? scan_stored : scan_shown)(side, pattern, slice_of(from), cursor,
                                                            keys, error) ||
            side_blame(side, error));
}

bool side_drop_present(struct side *side, struct key_list *keys, struct error *error)
{
    if (!side_select(side, keys->db, error)) {
        return false;
    }
    ARRAY_EACH(key, &keys->names) {
        REMOTE_SEND(&side->remote, SLICE("EXISTS"), *key);
    }
    size_t kept = 0;
    ARRAY_EACH(key, &keys->names) {
        const struct resp_value *reply =
            remote_expect(&side->remote, "EXISTS", RESP_INTEGER, error);
        if (reply == NULL) {
            return side_blame(side, error);
        }
        keys->names.items[kept] = *key;
        kept += reply->integer == 0;
    }
    keys->names.count = kept;
    return true;
}
