/* Commands on a run of a sorted set's members. */
#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "server/commands/interval.h"
#include "store/sorted_set.h"

struct query {
    struct interval interval;
    bool is_general; /* ZRANGE, whose options choose what the other commands' names do */
    bool stores;
    bool with_scores;
    int64_t offset;
    int64_t limit; /* negative for none */
};

/* Every command but ZRANGE and ZRANGESTORE tells its kind and direction by its name. */
static struct interval interval_named(const struct call *call)
{
    const char *name = call->command->name;
    return (struct interval){.kind = strstr(name, "lex") != NULL ? BY_NAME
                                     : strstr(name, "score") != NULL || strcmp(name, "zcount") == 0
                                         ? BY_SCORE
                                         : BY_RANK,
                             .is_reversed = slice_starts_with(slice_of(name), "zrev")};
}

static void read_option(struct call *call, size_t *at, struct query *query)
{
    struct interval *interval = &query->interval;
    struct slice option = call->args[*at];
    if (slice_is(option, "withscores") && !query->stores) {
        query->with_scores = true;
    } else if (slice_is(option, "limit") && *at + 2 < call->count) {
        if (argument_integer(call, *at + 1, &query->offset)) {
            argument_integer(call, *at + 2, &query->limit);
        }
        *at += 2;
    } else if (query->is_general && slice_is(option, "rev") && !interval->is_reversed) {
        interval->is_reversed = true;
    } else if (query->is_general && slice_is_among(option, "byscore bylex") &&
               interval->kind == BY_RANK) {
        interval->kind = slice_is(option, "byscore") ? BY_SCORE : BY_NAME;
    } else {
        reply_syntax_error(call);
    }
}

static bool read_query(struct call *call, size_t key_at, struct query *query)
{
    for (size_t i = key_at + 3; i < call->count && !call->has_failed; i++) {
        read_option(call, &i, query);
    }
    if (call->has_failed) {
        return false;
    }
    if (query->limit != -1 && query->interval.kind == BY_RANK) {
        reply_error(call, "ERR syntax error, LIMIT is only supported in combination with either "
                          "BYSCORE or BYLEX");
    } else if (query->with_scores && query->interval.kind == BY_NAME) {
        reply_error(call, "ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    return !call->has_failed && interval_read(call, key_at + 1, &query->interval);
}

/* Starts a walk over the members that the query selects. False after an error reply. */
static bool select_members(struct call *call, struct query *query, struct member_walk *walk,
                           size_t *count)
{
    size_t key_at = query->stores ? 2 : 1;
    struct view view;
    if (!read_query(call, key_at, query) ||
        !collection_view(call, call->args[key_at], VALUE_SORTED_SET, &view)) {
        return false;
    }
    struct range range = interval_ranks(&query->interval, view);
    size_t skipped = query->interval.kind == BY_RANK ? 0 : MIN((size_t)query->offset, range.count);
    *count = MIN(range.count - skipped, (size_t)query->limit);
    if (*count > 0) {
        bool backward = query->interval.is_reversed;
        *walk = sorted_set_walk(
            view.value, range.first + (backward ? range.count - 1 - skipped : skipped), backward);
    }
    return true;
}

static void command_zrange(struct call *call)
{
    struct query query = {.interval = interval_named(call),
                          .is_general = strcmp(call->command->name, "zrange") == 0,
                          .limit = -1};
    struct member_walk walk;
    size_t count;
    if (!select_members(call, &query, &walk, &count)) {
        return;
    }
    collection_reply_header(call, count, query.with_scores);
    for (struct member member; count-- > 0 && member_walk_next(&walk, &member);) {
        collection_reply_member(call, VALUE_SORTED_SET, &member, query.with_scores);
    }
}

static void command_zrangestore(struct call *call)
{
    struct query query = {.is_general = true, .stores = true, .limit = -1};
    struct member_walk walk;
    size_t count;
    if (!select_members(call, &query, &walk, &count)) {
        return;
    }
    struct value *result = collection_new(call, VALUE_SORTED_SET);
    for (struct member member; count-- > 0 && member_walk_next(&walk, &member);) {
        sorted_set_put(result, member.name, member.score, call_limits(call));
    }
    collection_store_scores(call, result);
}

static bool find_ranks(struct call *call, struct entry **entry, struct range *range)
{
    struct interval interval = interval_named(call);
    if (!interval_read(call, 2, &interval) ||
        !call_find_typed(call, call->args[1], VALUE_SORTED_SET, entry)) {
        return false;
    }
    *range = interval_ranks(&interval, keyspace_view(call->access, *entry));
    return true;
}

static void command_count(struct call *call)
{
    struct entry *entry;
    struct range range;
    if (find_ranks(call, &entry, &range)) {
        reply_integer(call, (int64_t)range.count);
    }
}

/* Streamed by rank: where scores differ, a range of names depends on how the set is stored. */
static void command_remove(struct call *call)
{
    struct entry *entry;
    struct range range;
    if (!find_ranks(call, &entry, &range)) {
        return;
    }
    if (entry != NULL && range.count > 0) {
        char first[NUMBER_TEXT_SIZE];
        char last[NUMBER_TEXT_SIZE];
        sorted_set_remove_range(entry_collection(entry), range.first, range.count);
        collection_changed(call, entry, call->args[1], call->command->name);
        EFFECT(call, SLICE("ZREMRANGEBYRANK"), call->args[1],
               format_int64(first, (int64_t)range.first),
               format_int64(last, (int64_t)(range.first + range.count - 1)));
    }
    reply_integer(call, (int64_t)range.count);
}

#define GENERAL "start end [BYSCORE|BYLEX] [REV] [LIMIT offset count]"

static const struct command rows[] = {
    {"zrange", command_zrange, -4, READS, ONE_KEY, "key " GENERAL " [WITHSCORES]", "Reads a range"},
    {"zrangestore", command_zrangestore, -5, GROWS, TWO_KEYS, "target key " GENERAL,
     "Stores a range"},
    {"zrevrange", command_zrange, -4, READS, ONE_KEY, "key start end [WITHSCORES]",
     "ZRANGE with REV"},
    {"zrangebyscore", command_zrange, -4, READS, ONE_KEY,
     "key min max [WITHSCORES] [LIMIT offset count]", "ZRANGE with BYSCORE"},
    {"zrevrangebyscore", command_zrange, -4, READS, ONE_KEY,
     "key max min [WITHSCORES] [LIMIT offset count]", "ZRANGE with BYSCORE and REV"},
    {"zrangebylex", command_zrange, -4, READS, ONE_KEY, "key min max [LIMIT offset count]",
     "ZRANGE with BYLEX"},
    {"zrevrangebylex", command_zrange, -4, READS, ONE_KEY, "key max min [LIMIT offset count]",
     "ZRANGE with BYLEX and REV"},
    {"zcount", command_count, 4, READS_FAST, ONE_KEY, "key min max", "Counts a range of scores"},
    {"zlexcount", command_count, 4, READS_FAST, ONE_KEY, "key min max", "Counts a range of names"},
    {"zremrangebyrank", command_remove, 4, WRITES, ONE_KEY, "key start end",
     "Removes a range of ranks"},
    {"zremrangebyscore", command_remove, 4, WRITES, ONE_KEY, "key min max",
     "Removes a range of scores"},
    {"zremrangebylex", command_remove, 4, WRITES, ONE_KEY, "key min max",
     "Removes a range of names"},
};

const struct command_group sorted_set_range_commands = COMMAND_GROUP("Sorted sets", rows);
