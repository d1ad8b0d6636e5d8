/* Commands on several sorted sets. */
#include "base/number.h"
#include "server/commands/algebra.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"

enum outcome {
    LISTS,
    STORES,
    COUNTS,
};

static void read_weights(struct call *call, size_t first, struct combination *combination)
{
    for (size_t i = 0; i < combination->operands.count && !call->has_failed; i++) {
        if (!parse_double(call->args[first + i], &combination->operands.items[i].weight)) {
            reply_error(call, "ERR weight value is not a float");
        }
    }
}

/* Returns how many arguments it took. */
static size_t read_option(struct call *call, size_t at, enum outcome outcome,
                          struct combination *combination, bool *with_scores)
{
    struct slice option = call->args[at];
    size_t following = call->count - at - 1;
    bool is_scored = combination->operation != SET_DIFFERENCE && outcome != COUNTS;
    int64_t limit = 0;
    if (is_scored && slice_is(option, "weights") && following >= combination->operands.count) {
        read_weights(call, at + 1, combination);
        return 1 + combination->operands.count;
    }
    unsigned aggregate = following > 0 ? slice_flag(call->args[at + 1], "sum min max count") : 0;
    if (is_scored && slice_is(option, "aggregate") && aggregate != 0) {
        combination->aggregate = (enum aggregate)__builtin_ctz(aggregate);
        return 2;
    }
    if (outcome == COUNTS && slice_is(option, "limit") && following > 0) {
        argument_at_least(call, at + 1, 0, "LIMIT can't be negative", &limit);
        combination->limit = (size_t)limit;
        return 2;
    }
    *with_scores = outcome == LISTS && slice_is(option, "withscores");
    if (!*with_scores) {
        reply_syntax_error(call);
    }
    return 1;
}

static struct value *combine(struct call *call, enum outcome outcome, bool *with_scores)
{
    size_t first = outcome == STORES ? 3 : 2;
    struct combination combination = {.operation = algebra_operation_of(call),
                                      .type = VALUE_SORTED_SET};
    int64_t keys;
    if (!argument_integer(call, first - 1, &keys)) {
        return NULL;
    }
    if (keys < 1) {
        reply_error(call, "ERR at least 1 input key is needed for '%s' command",
                    call->command->name);
    } else if ((size_t)keys > call->count - first) {
        reply_syntax_error(call);
    } else {
        algebra_find_operands(call, first, (size_t)keys, &combination);
    }
    for (size_t at = first + (size_t)keys; !call->has_failed && at < call->count;) {
        at += read_option(call, at, outcome, &combination, with_scores);
    }
    return algebra_evaluate(call, &combination);
}

static void command_combine(struct call *call)
{
    bool with_scores = false;
    struct value *result = combine(call, LISTS, &with_scores);
    if (result == NULL) {
        return;
    }
    collection_reply_header(call, value_count(result), with_scores);
    struct member_walk walk = view_walk(view_of_stored(result));
    for (struct member member; member_walk_next(&walk, &member);) {
        collection_reply_member(call, VALUE_SORTED_SET, &member, with_scores);
    }
    value_free(result);
}

static void command_combine_and_store(struct call *call)
{
    bool unused;
    struct value *result = combine(call, STORES, &unused);
    if (result != NULL) {
        collection_store_scores(call, result);
    }
}

static void command_zintercard(struct call *call)
{
    bool unused;
    struct value *result = combine(call, COUNTS, &unused);
    if (result != NULL) {
        reply_integer(call, (int64_t)value_count(result));
        value_free(result);
    }
}

#define KEYS "numkeys key [key ...]"
#define SCORING " [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX|COUNT>]"
#define TARGET_AND_COUNTED_KEYS                                                                    \
    {                                                                                              \
        1, 1, 1, 2                                                                                 \
    }

static const struct command rows[] = {
    {"zunion", command_combine, -3, READS, COUNTED_KEYS(1), KEYS SCORING " [WITHSCORES]",
     "The members of any"},
    {"zinter", command_combine, -3, READS, COUNTED_KEYS(1), KEYS SCORING " [WITHSCORES]",
     "The members of all"},
    {"zdiff", command_combine, -3, READS, COUNTED_KEYS(1), KEYS " [WITHSCORES]",
     "The members of only the first"},
    {"zunionstore", command_combine_and_store, -4, GROWS, TARGET_AND_COUNTED_KEYS,
     "target " KEYS SCORING, "Stores the union"},
    {"zinterstore", command_combine_and_store, -4, GROWS, TARGET_AND_COUNTED_KEYS,
     "target " KEYS SCORING, "Stores the intersection"},
    {"zdiffstore", command_combine_and_store, -4, GROWS, TARGET_AND_COUNTED_KEYS, "target " KEYS,
     "Stores the difference"},
    {"zintercard", command_zintercard, -3, READS, COUNTED_KEYS(1), KEYS " [LIMIT n]",
     "Counts the intersection"},
};

const struct command_group sorted_set_algebra_commands = COMMAND_GROUP("Sorted sets", rows);
