/* Commands on lists, other than those that pop. */
#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "server/commands/range.h"
#include "store/list_value.h"

static void push(struct call *call, enum list_end end, bool needs_list)
{
    struct entry *entry = NULL;
    if (needs_list) {
        call_find_typed(call, call->args[1], VALUE_LIST, &entry);
    } else {
        entry = collection_for_adding(call, call->args[1], VALUE_LIST);
    }
    if (entry != NULL) {
        for (size_t i = 2; i < call->count; i++) {
            list_value_push(entry_collection(entry), end, call->args[i], call_limits(call));
        }
        collection_changed(call, entry, call->args[1], end == LIST_HEAD ? "lpush" : "rpush");
        effect_verbatim(call);
    }
    if (!call->has_failed) {
        reply_integer(call, entry == NULL ? 0 : (int64_t)value_count(entry_collection(entry)));
    }
}

static void command_lpush(struct call *call)
{
    push(call, LIST_HEAD, false);
}

static void command_rpush(struct call *call)
{
    push(call, LIST_TAIL, false);
}

static void command_lpushx(struct call *call)
{
    push(call, LIST_HEAD, true);
}

static void command_rpushx(struct call *call)
{
    push(call, LIST_TAIL, true);
}

static void command_llen(struct call *call)
{
    collection_count(call, VALUE_LIST);
}

/* Reads args[2]. False after an error reply; an index outside the list gives SIZE_MAX. */
static bool read_index(struct call *call, const struct value *list, size_t *index)
{
    int64_t number;
    if (!argument_integer(call, 2, &number)) {
        return false;
    }
    *index = (size_t)number + (number < 0 ? value_count(list) : 0);
    *index = *index < value_count(list) ? *index : SIZE_MAX;
    return true;
}

static void command_lindex(struct call *call)
{
    struct view view;
    size_t index = SIZE_MAX;
    if (!collection_view(call, call->args[1], VALUE_LIST, &view) ||
        (view.value != NULL && !read_index(call, view.value, &index))) {
        return;
    }
    if (index == SIZE_MAX) {
        reply_null(call);
    } else {
        reply_bulk(call, list_value_at(view.value, index));
    }
}

static void finish_change(struct call *call, struct entry *entry)
{
    collection_changed(call, entry, call->args[1], call->command->name);
    effect_verbatim(call);
}

static void command_lset(struct call *call)
{
    struct entry *entry;
    size_t index;
    if (!call_find_typed(call, call->args[1], VALUE_LIST, &entry)) {
        return;
    }
    if (entry == NULL) {
        reply_error(call, "ERR no such key");
    } else if (!read_index(call, entry_collection(entry), &index)) {
        return;
    } else if (index == SIZE_MAX) {
        reply_error(call, "ERR index out of range");
    } else {
        list_value_remove_range(entry_collection(entry), index, 1, call_limits(call));
        list_value_insert(entry_collection(entry), index, call->args[3], call_limits(call));
        finish_change(call, entry);
        reply_ok(call);
    }
}

static void command_linsert(struct call *call)
{
    struct entry *entry;
    if (!slice_is_among(call->args[2], "before after")) {
        reply_syntax_error(call);
        return;
    }
    if (!call_find_typed(call, call->args[1], VALUE_LIST, &entry)) {
        return;
    }
    struct member_walk walk = view_walk(keyspace_view(call->access, entry));
    struct member element;
    for (size_t index = 0; entry != NULL && member_walk_next(&walk, &element); index++) {
        if (slice_equal(element.name, call->args[3])) {
            list_value_insert(entry_collection(entry), index + slice_is(call->args[2], "after"),
                              call->args[4], call_limits(call));
            finish_change(call, entry);
            reply_integer(call, (int64_t)value_count(entry_collection(entry)));
            return;
        }
    }
    reply_integer(call, entry == NULL ? 0 : -1);
}

static bool find_range(struct call *call, struct entry **entry, struct range *range)
{
    int64_t start;
    int64_t end;
    if (!argument_integer(call, 2, &start) || !argument_integer(call, 3, &end) ||
        !call_find_typed(call, call->args[1], VALUE_LIST, entry)) {
        return false;
    }
    *range = range_of_items(start, end, view_count(keyspace_view(call->access, *entry)));
    return true;
}

static void command_lrange(struct call *call)
{
    struct entry *entry;
    struct range range;
    if (!find_range(call, &entry, &range)) {
        return;
    }
    reply_array(call, range.count);
    if (entry != NULL && range.count > 0) {
        struct member_walk walk = list_value_walk(entry_collection(entry), range.first, false);
        for (struct member element; range.count-- > 0 && member_walk_next(&walk, &element);) {
            reply_bulk(call, element.name);
        }
    }
}

static void command_ltrim(struct call *call)
{
    struct entry *entry;
    struct range kept;
    if (!find_range(call, &entry, &kept)) {
        return;
    }
    if (entry != NULL) {
        struct value *list = entry_collection(entry);
        size_t end = kept.first + kept.count;
        list_value_remove_range(list, end, value_count(list) - end, call_limits(call));
        list_value_remove_range(list, 0, kept.first, call_limits(call));
        finish_change(call, entry);
    }
    reply_ok(call);
}

static void command_lrem(struct call *call)
{
    int64_t limit;
    struct entry *entry;
    /* Primaries up to Redis 7.0 take the least integer too, which removes them all. */
    if (!argument_in_range(call, 2, call_is_replayed(call) ? INT64_MIN : -INT64_MAX, INT64_MAX,
                           &limit) ||
        !call_find_typed(call, call->args[1], VALUE_LIST, &entry)) {
        return;
    }
    size_t removed = 0;
    if (entry != NULL) {
        removed = list_value_remove_equal(
            entry_collection(entry), limit < 0 ? LIST_TAIL : LIST_HEAD, call->args[3],
            limit == 0 || limit == INT64_MIN ? SIZE_MAX : (size_t)MAX(limit, -limit),
            call_limits(call));
    }
    if (removed > 0) {
        finish_change(call, entry);
    }
    reply_integer(call, (int64_t)removed);
}

struct search {
    int64_t rank;
    int64_t count; /* -1 for a single answer, and 0 for all */
    int64_t most_compared;
};

static bool read_search(struct call *call, struct search *search)
{
    for (size_t i = 3; i < call->count && !call->has_failed; i += 2) {
        struct slice option = i + 1 < call->count ? call->args[i] : SLICE("");
        if (slice_is(option, "count")) {
            argument_at_least(call, i + 1, 0, "COUNT can't be negative", &search->count);
        } else if (slice_is(option, "maxlen")) {
            argument_at_least(call, i + 1, 0, "MAXLEN can't be negative", &search->most_compared);
        } else if (!slice_is(option, "rank")) {
            reply_syntax_error(call);
        } else if (argument_in_range(call, i + 1, -INT64_MAX, INT64_MAX, &search->rank) &&
                   search->rank == 0) {
            reply_error(call, "ERR RANK can't be zero: use 1 to start from the first match, 2 from "
                              "the second ... or use negative to start from the end of the list");
        }
    }
    return !call->has_failed;
}

static size_t reply_positions(struct call *call, const struct value *list,
                              const struct search *search)
{
    bool backward = search->rank < 0;
    size_t length = value_count(list);
    size_t reach = search->most_compared == 0 ? length : (size_t)search->most_compared;
    size_t wanted = search->count == 0 ? SIZE_MAX : (size_t)MAX(search->count, 1);
    int64_t to_skip = MAX(search->rank, -search->rank) - 1;
    size_t found = 0;
    struct member_walk walk = list_value_walk(list, backward ? length - 1 : 0, backward);
    struct member element;
    for (size_t i = 0; i < reach && found < wanted && member_walk_next(&walk, &element); i++) {
        if (slice_equal(element.name, call->args[2]) && to_skip-- <= 0) {
            reply_integer(call, (int64_t)(backward ? length - 1 - i : i));
            found++;
        }
    }
    return found;
}

static void command_lpos(struct call *call)
{
    struct search search = {.rank = 1, .count = -1};
    struct view view;
    if (!read_search(call, &search) || !collection_view(call, call->args[1], VALUE_LIST, &view)) {
        return;
    }
    size_t mark = reply_mark(call);
    size_t found = view.value == NULL ? 0 : reply_positions(call, view.value, &search);
    if (search.count >= 0) {
        reply_insert_header(call, mark, reply_array, found);
    } else if (found == 0) {
        reply_null(call);
    }
}

static const struct command rows[] = {
    {"lpush", command_lpush, -3, GROWS_FAST, ONE_KEY, "key element [element ...]",
     "Adds at the head"},
    {"rpush", command_rpush, -3, GROWS_FAST, ONE_KEY, "key element [element ...]",
     "Adds at the tail"},
    {"lpushx", command_lpushx, -3, GROWS_FAST, ONE_KEY, "key element [element ...]",
     "Adds at the head of a list that exists"},
    {"rpushx", command_rpushx, -3, GROWS_FAST, ONE_KEY, "key element [element ...]",
     "Adds at the tail of a list that exists"},
    {"llen", command_llen, 2, READS_FAST, ONE_KEY, "key", "Counts the elements"},
    {"lindex", command_lindex, 3, READS, ONE_KEY, "key index", "Reads an element"},
    {"lset", command_lset, 4, GROWS, ONE_KEY, "key index element", "Replaces an element"},
    {"linsert", command_linsert, 5, GROWS, ONE_KEY, "key <BEFORE|AFTER> pivot element",
     "Adds beside an element"},
    {"lrange", command_lrange, 4, READS, ONE_KEY, "key start end", "Reads a range"},
    {"ltrim", command_ltrim, 4, WRITES, ONE_KEY, "key start end", "Keeps only a range"},
    {"lrem", command_lrem, 4, WRITES, ONE_KEY, "key count element", "Removes equal elements"},
    {"lpos", command_lpos, -3, READS, ONE_KEY, "key element [RANK n] [COUNT n] [MAXLEN n]",
     "Finds an element"},
};

const struct command_group list_commands = COMMAND_GROUP("Lists", rows);
