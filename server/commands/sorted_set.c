/* Commands on single members of a sorted set. */
#include "store/sorted_set.h"

#include <math.h>

#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"

/* In the order of their names. */
enum add_flag {
    ONLY_NEW = 1 << 0,
    ONLY_EXISTING = 1 << 1,
    ONLY_HIGHER = 1 << 2,
    ONLY_LOWER = 1 << 3,
    COUNTS_CHANGES = 1 << 4,
    INCREMENTS = 1 << 5,
};

static unsigned flag_named(struct slice word)
{
    return slice_flag(word, "nx xx gt lt ch incr");
}

static bool check_arguments(struct call *call, size_t first, unsigned flags)
{
    unsigned exclusive = flags & (ONLY_NEW | ONLY_HIGHER | ONLY_LOWER);
    double score;
    if (first == call->count || (call->count - first) % 2 == 1) {
        reply_syntax_error(call);
    } else if ((flags & ONLY_NEW) && (flags & ONLY_EXISTING)) {
        reply_error(call, "ERR XX and NX options at the same time are not compatible");
    } else if ((exclusive & (exclusive - 1)) != 0) {
        reply_error(call, "ERR GT, LT, and/or NX options at the same time are not compatible");
    } else if ((flags & INCREMENTS) && call->count - first > 2) {
        reply_error(call, "ERR INCR option supports a single increment-element pair");
    }
    for (size_t i = first; i < call->count && !call->has_failed; i += 2) {
        argument_double(call, i, &score);
    }
    return !call->has_failed;
}

struct addition {
    unsigned flags;
    struct entry *entry; /* NULL until the key exists */
    int64_t added;
    int64_t moved;
    bool was_allowed; /* these two are of the last member */
    double score;
};

static void add_one(struct call *call, struct addition *addition, size_t at)
{
    unsigned flags = addition->flags;
    struct slice name = call->args[at + 1];
    struct member old;
    bool exists = view_find(keyspace_view(call->access, addition->entry), name, &old);
    parse_double(call->args[at], &addition->score);
    addition->was_allowed = !(flags & (exists ? ONLY_NEW : ONLY_EXISTING));
    if (exists && addition->was_allowed) {
        addition->score += flags & INCREMENTS ? old.score : 0;
        if (isnan(addition->score)) {
            reply_error(call, "ERR resulting score is not a number (NaN)");
            return;
        }
        addition->was_allowed = !((flags & ONLY_HIGHER) && addition->score <= old.score) &&
                                !((flags & ONLY_LOWER) && addition->score >= old.score);
    }
    if (!addition->was_allowed || (exists && addition->score == old.score)) {
        return;
    }
    if (addition->entry == NULL) {
        addition->entry = collection_for_adding(call, call->args[1], VALUE_SORTED_SET);
    }
    sorted_set_put(entry_collection(addition->entry), name, addition->score, call_limits(call));
    addition->added += !exists;
    addition->moved += exists;
}

static void add(struct call *call, size_t first, unsigned flags)
{
    struct slice key = call->args[1];
    struct addition addition = {.flags = flags};
    if (!check_arguments(call, first, flags) ||
        !call_find_typed(call, key, VALUE_SORTED_SET, &addition.entry)) {
        return;
    }
    for (size_t i = first; i < call->count; i += 2) {
        add_one(call, &addition, i);
    }
    char text[NUMBER_TEXT_SIZE];
    if (addition.added + addition.moved > 0 && (flags & INCREMENTS)) {
        collection_changed(call, addition.entry, key, "zincr");
        EFFECT(call, SLICE("ZADD"), key, format_double(text, addition.score),
               call->args[first + 1]);
    } else if (addition.added + addition.moved > 0) {
        collection_changed(call, addition.entry, key, "zadd");
        effect_verbatim(call);
    }
    if (!(flags & INCREMENTS)) {
        reply_integer(call, addition.added + (flags & COUNTS_CHANGES ? addition.moved : 0));
    } else if (!addition.was_allowed) {
        reply_null(call);
    } else if (!call->has_failed) {
        reply_double(call, addition.score);
    }
}

static void command_zadd(struct call *call)
{
    unsigned flags = 0;
    size_t first = 2;
    for (; first < call->count && flag_named(call->args[first]) != 0; first++) {
        flags |= flag_named(call->args[first]);
    }
    add(call, first, flags);
}

static void command_zincrby(struct call *call)
{
    add(call, 2, INCREMENTS);
}

static void reply_scores(struct call *call, bool as_array)
{
    struct view view;
    if (!collection_view(call, call->args[1], VALUE_SORTED_SET, &view)) {
        return;
    }
    if (as_array) {
        reply_array(call, call->count - 2);
    }
    for (size_t i = 2; i < call->count; i++) {
        struct member member;
        if (view_find(view, call->args[i], &member)) {
            reply_double(call, member.score);
        } else {
            reply_null(call);
        }
    }
}

static void command_zscore(struct call *call)
{
    reply_scores(call, false);
}

static void command_zmscore(struct call *call)
{
    reply_scores(call, true);
}

static void reply_rank(struct call *call, bool is_reversed)
{
    bool with_score = call->count == 4;
    struct view view;
    struct member member;
    if (call->count > 4) {
        reply_wrong_arity(call);
    } else if (with_score && !slice_is(call->args[3], "withscore")) {
        reply_syntax_error(call);
    }
    if (call->has_failed || !collection_view(call, call->args[1], VALUE_SORTED_SET, &view)) {
        return;
    }
    if (!view_find(view, call->args[2], &member)) {
        (with_score ? reply_null_array : reply_null)(call);
        return;
    }
    size_t rank = sorted_set_rank(view.value, &member);
    if (with_score) {
        reply_array(call, 2);
    }
    reply_integer(call, (int64_t)(is_reversed ? view_count(view) - 1 - rank : rank));
    if (with_score) {
        reply_double(call, member.score);
    }
}

static void command_zrank(struct call *call)
{
    reply_rank(call, false);
}

static void command_zrevrank(struct call *call)
{
    reply_rank(call, true);
}

static void command_zcard(struct call *call)
{
    collection_count(call, VALUE_SORTED_SET);
}

static void command_zrem(struct call *call)
{
    collection_remove(call, VALUE_SORTED_SET, sorted_set_remove);
}

static void command_zscan(struct call *call)
{
    collection_scan(call, VALUE_SORTED_SET);
}

static void command_zrandmember(struct call *call)
{
    collection_pick(call, VALUE_SORTED_SET, "withscores");
}

static const struct command rows[] = {
    {"zadd", command_zadd, -4, GROWS_FAST, ONE_KEY,
     "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]", "Adds or moves members"},
    {"zincrby", command_zincrby, 4, GROWS_FAST, ONE_KEY, "key amount member", "Adds to a score"},
    {"zrem", command_zrem, -3, WRITES_FAST, ONE_KEY, "key member [member ...]", "Removes members"},
    {"zcard", command_zcard, 2, READS_FAST, ONE_KEY, "key", "Counts the members"},
    {"zscore", command_zscore, 3, READS_FAST, ONE_KEY, "key member", "Reads a score"},
    {"zmscore", command_zmscore, -3, READS_FAST, ONE_KEY, "key member [member ...]",
     "Reads scores"},
    {"zrank", command_zrank, -3, READS_FAST, ONE_KEY, "key member [WITHSCORE]",
     "A member's place from the lowest"},
    {"zrevrank", command_zrevrank, -3, READS_FAST, ONE_KEY, "key member [WITHSCORE]",
     "A member's place from the highest"},
    {"zscan", command_zscan, -3, READS, ONE_KEY, "key cursor [MATCH pattern] [COUNT count]",
     "Lists members a few at a time"},
    {"zrandmember", command_zrandmember, -2, READS, ONE_KEY, "key [count [WITHSCORES]]",
     "Picks members at random"},
};

const struct command_group sorted_set_commands = COMMAND_GROUP("Sorted sets", rows);
