/* SORT. What it stores is streamed as the list itself, since servers may break ties differently. */
#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "server/commands/string_edit.h"
#include "store/list_value.h"
#include "store/pack.h"

struct sorting {
    const struct slice *by; /* these two may be NULL */
    const struct slice *target;
    ARRAY(struct slice) gets;
    bool keeps_order;
    bool is_descending;
    bool is_alphabetic;
    int64_t skipped;
    int64_t limit; /* negative for none */
    struct buffer name;
};

struct sort_item {
    struct slice element;
    struct slice text; /* with no data, it comes before any other */
    double number;
    size_t position;
};

typedef ARRAY(struct sort_item) item_array;

static bool has_star(struct slice pattern)
{
    return pattern.length > 0 && memchr(pattern.data, '*', pattern.length) != NULL;
}

static bool read_options(struct call *call, struct sorting *how)
{
    for (size_t at = 2; at < call->count && !call->has_failed; at++) {
        struct slice word = call->args[at];
        size_t following = call->count - at - 1;
        if (slice_is_among(word, "asc desc")) {
            how->is_descending = slice_is(word, "desc");
        } else if (slice_is(word, "alpha")) {
            how->is_alphabetic = true;
        } else if (following > 1 && slice_is(word, "limit")) {
            if (argument_integer(call, ++at, &how->skipped)) {
                argument_integer(call, ++at, &how->limit);
            }
        } else if (following > 0 && slice_is(word, "store") &&
                   (call->command->flags & COMMAND_WRITE)) {
            how->target = &call->args[++at];
        } else if (following > 0 && slice_is(word, "by")) {
            how->by = &call->args[++at];
            how->keeps_order |= !has_star(*how->by);
        } else if (following > 0 && slice_is(word, "get")) {
            ARRAY_PUSH(&how->gets, call->args[++at]);
        } else {
            reply_syntax_error(call);
        }
    }
    return !call->has_failed;
}

/* A pattern is #, a key with a * for the element, or that and ->field. No data means no value. */
static struct slice look_up(struct call *call, struct sorting *how, struct slice pattern,
                            struct slice element)
{
    if (!has_star(pattern)) {
        return slice_is(pattern, "#") ? element : (struct slice){0};
    }
    struct slice suffix = pattern;
    struct slice prefix = slice_take_until(&suffix, '*');
    const char *arrow = suffix.length > 2 ? memmem(suffix.data, suffix.length - 1, "->", 2) : NULL;
    size_t key_part = arrow != NULL ? (size_t)(arrow - suffix.data) : suffix.length;
    buffer_clear(&how->name);
    buffer_append(&how->name, prefix);
    buffer_append(&how->name, element);
    buffer_append(&how->name, slice_head(suffix, key_part));

    const struct entry *entry = keyspace_find(call->access, buffer_slice(&how->name));
    if (entry == NULL || entry_type(entry) != (arrow != NULL ? VALUE_HASH : VALUE_STRING)) {
        return (struct slice){0};
    }
    if (arrow == NULL) {
        return entry_string(entry);
    }
    struct member field;
    return view_find(keyspace_view(call->access, entry), slice_skip(suffix, key_part + 2), &field)
               ? field.value
               : (struct slice){0};
}

static bool weigh(struct call *call, struct sorting *how, struct sort_item *item)
{
    struct slice weight =
        how->by != NULL ? look_up(call, how, *how->by, item->element) : item->element;
    if (how->is_alphabetic) {
        item->text = weight;
        return true;
    }
    /* A primary that is Redis 7.0 also takes leading spaces, and an empty string as 0. */
    weight = call_is_replayed(call) && weight.data != NULL ? slice_trim(weight) : weight;
    bool is_zero = weight.data == NULL || (call_is_replayed(call) && weight.length == 0);
    if (!is_zero && !parse_double(weight, &item->number)) {
        reply_error(call, "ERR One or more scores can't be converted into double");
        return false;
    }
    return true;
}

/* Ties go as on real servers: between numbers by element, and between texts in the old order. */
static int compare_items(const void *left, const void *right, void *context)
{
    const struct sorting *how = context;
    const struct sort_item *a = how->is_descending ? right : left;
    const struct sort_item *b = how->is_descending ? left : right;
    if (how->keeps_order) {
        return COMPARE(a->position, b->position);
    }
    if (!how->is_alphabetic) {
        return a->number != b->number ? COMPARE(a->number, b->number)
                                      : slice_compare(a->element, b->element);
    }
    int order = a->text.data != NULL && b->text.data != NULL
                    ? slice_compare(a->text, b->text)
                    : COMPARE(a->text.data != NULL, b->text.data != NULL);
    return order != 0 ? order : COMPARE(a->position, b->position) * (how->is_descending ? -1 : 1);
}

static bool gather(struct call *call, struct sorting *how, item_array *items)
{
    const struct entry *entry = keyspace_find(call->access, call->args[1]);
    enum value_type type = entry == NULL ? VALUE_LIST : entry_type(entry);
    if (type != VALUE_LIST && type != VALUE_SET && type != VALUE_SORTED_SET) {
        reply_wrong_type(call);
        return false;
    }
    if (type == VALUE_SET && how->keeps_order && how->target == NULL) {
        how->is_descending = false;
    } else if (type == VALUE_SET && how->keeps_order) {
        /* A set has no order to keep, and a replica must get what a real primary stored. */
        how->keeps_order = false;
        how->is_alphabetic = true;
        how->by = NULL;
    }
    struct member_walk walk = view_walk(keyspace_view(call->access, entry));
    for (struct member member; member_walk_next(&walk, &member);) {
        const struct sort_item item = {.element = member.name, .position = items->count};
        ARRAY_PUSH(items, item);
        if (!how->keeps_order && !weigh(call, how, ARRAY_LAST(items))) {
            return false;
        }
    }
    if (items->count > 1) {
        qsort_r(items->items, items->count, sizeof *items->items, compare_items, how);
    }
    return true;
}

static void store(struct call *call, struct slice key, struct value *list)
{
    size_t count = value_count(list);
    if (!collection_store(call, key, list, "sortstore")) {
        return;
    }
    EFFECT(call, SLICE("DEL"), key);
    if (count == 0) {
        return;
    }
    effect_begin(call, 2 + count);
    effect_add(call, SLICE("RPUSH"));
    effect_add(call, key);
    struct member_walk walk = view_walk(view_of_stored(list));
    for (struct member member; member_walk_next(&walk, &member);) {
        effect_add(call, member.name);
    }
}

/* Adds to `list`, or with NULL to the reply. False once patterns have multiplied too much data. */
static bool put_value(struct call *call, struct value *list, struct slice value, uint64_t *room)
{
    if (pack_item_size(value.length) > *room) {
        return false;
    }
    *room -= pack_item_size(value.length);
    if (list != NULL) {
        list_value_push(list, LIST_TAIL, value.data != NULL ? value : SLICE(""), call_limits(call));
    } else if (value.data != NULL) {
        reply_bulk(call, value);
    } else {
        reply_null(call);
    }
    return true;
}

static void put_result(struct call *call, struct sorting *how, const item_array *items)
{
    size_t first = MIN((size_t)MAX(how->skipped, 0), items->count);
    size_t count = MIN(items->count - first, how->limit < 0 ? SIZE_MAX : (size_t)how->limit);
    uint64_t room = string_max_length(call) + 2 * dataset_footprint(call->access->dataset);
    struct value *list = how->target != NULL ? list_value_new() : NULL;
    size_t mark = reply_mark(call);
    bool fits = true;
    if (how->gets.count == 0) {
        ARRAY_PUSH(&how->gets, SLICE("#"));
    }
    for (size_t i = first; fits && i < first + count; i++) {
        struct slice element = items->items[i].element;
        ARRAY_EACH(pattern, &how->gets) {
            fits = fits && put_value(call, list, look_up(call, how, *pattern, element), &room);
        }
    }
    if (!fits) {
        value_free(list);
        reply_withdraw(call, mark);
        reply_error(call, "ERR the result of SORT exceeds proto-max-bulk-len");
    } else if (list != NULL) {
        store(call, *how->target, list);
    } else {
        reply_insert_header(call, mark, reply_array, count * how->gets.count);
    }
}

static void command_sort(struct call *call)
{
    struct sorting how = {.limit = -1};
    item_array items = {0};
    if (read_options(call, &how) && gather(call, &how, &items)) {
        put_result(call, &how, &items);
    }
    ARRAY_FREE(&items);
    ARRAY_FREE(&how.gets);
    buffer_free(&how.name);
}

#define SORTING "key [BY lookup] [LIMIT offset count] [GET lookup ...] [ASC|DESC] [ALPHA]"

static const struct command rows[] = {
    {"sort", command_sort, -2, GROWS, ONE_KEY, SORTING " [STORE target]",
     "Sorts a list, a set or a sorted set"},
    {"sort_ro", command_sort, -2, READS, ONE_KEY, SORTING, "SORT that only reads"},
};

const struct command_group sort_commands = COMMAND_GROUP("Keys", rows);
