#include "server/commands/collection.h"

#include "base/number.h"
#include "server/commands/scan.h"
#include "store/hash.h"
#include "store/list_value.h"
#include "store/set.h"
#include "store/sorted_set.h"

/* With repeats allowed, nothing else bounds the time. */
#define MOST_PICKS (INT64_C(1) << 24)
#define PICKS_AT_ONCE ((size_t)1 << 18)

static const enum event_class event_classes[VALUE_TYPE_COUNT] = {
    [VALUE_LIST] = EVENT_LIST,
    [VALUE_SET] = EVENT_SET,
    [VALUE_SORTED_SET] = EVENT_SORTED_SET,
    [VALUE_HASH] = EVENT_HASH,
};

bool collection_view(struct call *call, struct slice key, enum value_type type, struct view *view)
{
    struct entry *entry;
    if (!call_find_typed(call, key, type, &entry)) {
        return false;
    }
    *view = keyspace_view(call->access, entry);
    return true;
}

struct value *collection_new(const struct call *call, enum value_type type)
{
    uint64_t seed = call->access->dataset->hash_seed;
    return type == VALUE_LIST   ? list_value_new()
           : type == VALUE_SET  ? set_new(seed)
           : type == VALUE_HASH ? hash_new(seed)
                                : sorted_set_new(seed);
}

struct entry *collection_for_adding(struct call *call, struct slice key, enum value_type type)
{
    struct entry *entry;
    if (!call_find_typed(call, key, type, &entry)) {
        return NULL;
    }
    if (entry == NULL) {
        entry = entry_new_collection(key, collection_new(call, type));
        keyspace_put(call->access, entry);
    }
    return entry;
}

void collection_changed(struct call *call, struct entry *entry, struct slice key, const char *event)
{
    notify(call->access, event_classes[entry_type(entry)], event, key);
    if (keyspace_collection_changed(call->access, entry)) {
        notify(call->access, EVENT_GENERIC, "del", key);
    }
}

bool collection_store(struct call *call, struct slice key, struct value *value, const char *event)
{
    reply_integer(call, (int64_t)value_count(value));
    if (value_count(value) > 0) {
        keyspace_put(call->access, entry_new_collection(key, value));
        notify(call->access, event_classes[value->ops->type], event, key);
        return true;
    }
    value_free(value);
    struct entry *old = keyspace_peek(call->access, key);
    if (old != NULL) {
        keyspace_delete(call->access, old, REMOVAL_SIDE_EFFECT);
        notify(call->access, EVENT_GENERIC, "del", key);
    }
    return old != NULL;
}

void collection_store_scores(struct call *call, struct value *set)
{
    size_t count = value_count(set);
    if (!collection_store(call, call->args[1], set, call->command->name)) {
        return;
    }
    EFFECT(call, SLICE("DEL"), call->args[1]);
    if (count == 0 || !effect_is_wanted(call)) {
        return;
    }
    char text[NUMBER_TEXT_SIZE];
    effect_begin(call, 2 + 2 * count);
    effect_add(call, SLICE("ZADD"));
    effect_add(call, call->args[1]);
    struct member_walk walk = view_walk(view_of_stored(set));
    for (struct member member; member_walk_next(&walk, &member);) {
        effect_add(call, format_double(text, member.score));
        effect_add(call, member.name);
    }
}

void collection_reply_set(struct call *call, struct view view)
{
    reply_set(call, view_count(view));
    struct member_walk walk = view_walk(view);
    for (struct member member; member_walk_next(&walk, &member);) {
        reply_bulk(call, member.name);
    }
}

void collection_reply_header(struct call *call, size_t count, bool is_paired)
{
    reply_array(call, is_paired && call->client->protocol == 2 ? 2 * count : count);
}

void collection_reply_member(struct call *call, enum value_type type, const struct member *member,
                             bool is_paired)
{
    if (is_paired && call->client->protocol == 3) {
        reply_array(call, 2);
    }
    reply_bulk(call, member->name);
    if (is_paired && type == VALUE_HASH) {
        reply_bulk(call, member->value);
    } else if (is_paired) {
        reply_double(call, member->score);
    }
}

void collection_count(struct call *call, enum value_type type)
{
    struct view view;
    if (collection_view(call, call->args[1], type, &view)) {
        reply_integer(call, (int64_t)view_count(view));
    }
}

void collection_remove(struct call *call, enum value_type type,
                       bool (*remove)(struct value *value, struct slice name))
{
    struct entry *entry;
    if (!call_find_typed(call, call->args[1], type, &entry)) {
        return;
    }
    int64_t removed = 0;
    for (size_t i = 2; i < call->count && entry != NULL; i++) {
        removed += remove(entry_collection(entry), call->args[i]);
    }
    if (removed > 0) {
        collection_changed(call, entry, call->args[1], call->command->name);
        effect_verbatim(call);
    }
    reply_integer(call, removed);
}

static void reply_scanned(struct call *call, enum value_type type, const struct scan *scan,
                          const member_array *found)
{
    bool is_paired = type != VALUE_SET && !scan->omits_values;
    char text[NUMBER_TEXT_SIZE];
    scan_reply_cursor(call, scan);
    size_t mark = reply_mark(call);
    size_t count = 0;
    ARRAY_EACH(member, found) {
        if (!scan_matches(scan, member->name)) {
            continue;
        }
        reply_bulk(call, member->name);
        if (is_paired) {
            reply_bulk(call,
                       type == VALUE_HASH ? member->value : format_double(text, member->score));
        }
        count += is_paired ? 2 : 1;
    }
    reply_insert_header(call, mark, reply_array, count);
}

void collection_scan(struct call *call, enum value_type type)
{
    struct scan scan;
    struct view view;
    if (!scan_read_cursor(call, 2, &scan) || !collection_view(call, call->args[1], type, &view) ||
        (view.value != NULL &&
         !scan_read_options(call, 3, type == VALUE_HASH ? SCAN_TAKES_NOVALUES : SCAN_NO_EXTRA,
                            &scan))) {
        return;
    }
    member_array found = {0};
    do {
        scan.cursor = view_scan(view, scan.cursor, &found);
    } while (scan.cursor != 0 && found.count < scan.count);
    reply_scanned(call, type, &scan, &found);
    ARRAY_FREE(&found);
}

/* Returns how many it picked, in place of the last batch. */
static size_t pick_batch(struct view view, struct random *random, size_t left, member_array *picked)
{
    picked->count = 0;
    view_pick_any(view, random, MIN(left, PICKS_AT_ONCE), picked);
    return picked->count;
}

/* It draws twice, so that a reply that is too long is refused before it takes any memory. */
static void reply_with_repeats(struct call *call, enum value_type type, struct view view,
                               size_t count, bool is_paired)
{
    struct random trial = call->node->random;
    member_array picked = {0};
    size_t length = 0;
    count = view_count(view) == 0 ? 0 : count;
    for (size_t left = count; left > 0 && reply_has_room(call, length);) {
        left -= pick_batch(view, &trial, left, &picked);
        ARRAY_EACH(member, &picked) {
            length += member->name.length + (is_paired ? member->value.length : 0);
        }
    }
    collection_reply_header(call, count, is_paired);
    for (size_t left = reply_has_room(call, length) ? count : 0; left > 0;) {
        left -= pick_batch(view, &call->node->random, left, &picked);
        ARRAY_EACH(member, &picked) {
            collection_reply_member(call, type, member, is_paired);
        }
    }
    ARRAY_FREE(&picked);
}

void collection_pick(struct call *call, enum value_type type, const char *pairing_word)
{
    int64_t count = 1;
    bool is_paired =
        call->count == 4 && pairing_word != NULL && slice_is(call->args[3], pairing_word);
    struct view view;
    if (call->count > 2 && (call->count == 3 || pairing_word != NULL) &&
        !argument_in_range(call, 2, -INT64_MAX, INT64_MAX, &count)) {
        return;
    }
    if (call->count > 3 && !is_paired) {
        reply_syntax_error(call);
    } else if (count < -MOST_PICKS || (is_paired && count > INT64_MAX / 2)) {
        reply_error(call, "ERR value is out of range");
    }
    if (call->has_failed || !collection_view(call, call->args[1], type, &view)) {
        return;
    }
    if (count < 0) {
        reply_with_repeats(call, type, view, (size_t)-count, is_paired);
        return;
    }
    member_array picked = {0};
    view_pick_distinct(view, &call->node->random, (size_t)count, &picked);
    if (call->count > 2) {
        collection_reply_header(call, picked.count, is_paired);
    } else if (picked.count == 0) {
        reply_null(call);
    }
    ARRAY_EACH(member, &picked) {
        collection_reply_member(call, type, member, is_paired);
    }
    ARRAY_FREE(&picked);
}
