/* Commands on several sets. */
#include "server/commands/algebra.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"

static struct value *combine(struct call *call, size_t first, size_t count, size_t limit)
{
    struct combination combination = {
        .operation = algebra_operation_of(call), .type = VALUE_SET, .limit = limit};
    algebra_find_operands(call, first, count, &combination);
    return algebra_evaluate(call, &combination);
}

static void command_combine(struct call *call)
{
    struct value *result = combine(call, 1, call->count - 1, 0);
    if (result != NULL) {
        collection_reply_set(call, view_of_stored(result));
        value_free(result);
    }
}

static void command_combine_and_store(struct call *call)
{
    struct value *result = combine(call, 2, call->count - 2, 0);
    if (result != NULL && collection_store(call, call->args[1], result, call->command->name)) {
        effect_verbatim(call);
    }
}

static void command_sintercard(struct call *call)
{
    int64_t keys;
    int64_t limit = 0;
    if (argument_at_least(call, 1, 1, "numkeys should be greater than 0", &keys) &&
        (size_t)keys > call->count - 2) {
        reply_error(call, "ERR Number of keys can't be greater than number of args");
    }
    for (size_t i = 2; !call->has_failed && i + (size_t)keys < call->count; i += 2) {
        size_t at = i + (size_t)keys;
        if (slice_is(call->args[at], "limit") && at + 1 < call->count) {
            argument_at_least(call, at + 1, 0, "LIMIT can't be negative", &limit);
        } else {
            reply_syntax_error(call);
        }
    }
    struct value *result = call->has_failed ? NULL : combine(call, 2, (size_t)keys, (size_t)limit);
    if (result != NULL) {
        reply_integer(call, (int64_t)value_count(result));
        value_free(result);
    }
}

static const struct command rows[] = {
    {"sunion", command_combine, -2, READS, ALL_KEYS, "key [key ...]", "The members of any"},
    {"sinter", command_combine, -2, READS, ALL_KEYS, "key [key ...]", "The members of all"},
    {"sdiff", command_combine, -2, READS, ALL_KEYS, "key [key ...]",
     "The members of only the first"},
    {"sunionstore", command_combine_and_store, -3, GROWS, ALL_KEYS, "target key [key ...]",
     "Stores the union"},
    {"sinterstore", command_combine_and_store, -3, GROWS, ALL_KEYS, "target key [key ...]",
     "Stores the intersection"},
    {"sdiffstore", command_combine_and_store, -3, GROWS, ALL_KEYS, "target key [key ...]",
     "Stores the difference"},
    {"sintercard", command_sintercard, -3, READS, COUNTED_KEYS(1),
     "numkeys key [key ...] [LIMIT n]", "Counts the intersection"},
};

const struct command_group set_algebra_commands = COMMAND_GROUP("Sets", rows);
