/* Strings as numbers. They keep their deadlines. */
#include "base/number.h"
#include "server/commands/arithmetic.h"
#include "server/commands/groups.h"
#include "server/commands/string_edit.h"

static void overwrite(struct call *call, struct entry *entry, struct slice number)
{
    memcpy(string_edit(call, entry, number.length), number.data, number.length);
}

static void add(struct call *call, int64_t amount)
{
    struct entry *entry;
    int64_t number = 0;
    if (!call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    if (entry != NULL && !parse_int64(entry_string(entry), &number)) {
        reply_error(call, "ERR value is not an integer or out of range");
    } else if (arithmetic_add(call, number, amount, &number)) {
        char text[NUMBER_TEXT_SIZE];
        overwrite(call, entry, format_int64(text, number));
        effect_verbatim(call);
        notify(call->access, EVENT_STRING, "incrby", call->args[1]);
        reply_integer(call, number);
    }
}

static void command_incr(struct call *call)
{
    add(call, 1);
}

static void command_decr(struct call *call)
{
    add(call, -1);
}

static void command_incrby(struct call *call)
{
    int64_t amount;
    if (argument_integer(call, 2, &amount)) {
        add(call, amount);
    }
}

static void command_decrby(struct call *call)
{
    int64_t amount;
    if (!argument_integer(call, 2, &amount)) {
        return;
    }
    if (amount == INT64_MIN) {
        reply_error(call, "ERR decrement would overflow");
    } else {
        add(call, -amount);
    }
}

static void command_incrbyfloat(struct call *call)
{
    struct slice key = call->args[1];
    struct entry *entry;
    long double number = 0;
    long double amount;
    struct buffer sum = {0};
    if (!call_find_typed(call, key, VALUE_STRING, &entry)) {
        return;
    }
    if ((entry != NULL && !parse_long_double(entry_string(entry), &number)) ||
        !parse_long_double(call->args[2], &amount)) {
        reply_error(call, "ERR value is not a valid float");
    } else if (arithmetic_add_floats(call, number, amount, &sum)) {
        overwrite(call, entry, buffer_slice(&sum));
        EFFECT(call, SLICE("SET"), key, buffer_slice(&sum), SLICE("KEEPTTL"));
        notify(call->access, EVENT_STRING, "incrbyfloat", key);
        reply_bulk(call, buffer_slice(&sum));
    }
    buffer_free(&sum);
}

static const struct command rows[] = {
    {"incr", command_incr, 2, GROWS_FAST, ONE_KEY, "key", "Adds 1"},
    {"decr", command_decr, 2, GROWS_FAST, ONE_KEY, "key", "Subtracts 1"},
    {"incrby", command_incrby, 3, GROWS_FAST, ONE_KEY, "key amount", "Adds an integer"},
    {"decrby", command_decrby, 3, GROWS_FAST, ONE_KEY, "key amount", "Subtracts an integer"},
    {"incrbyfloat", command_incrbyfloat, 3, GROWS_FAST, ONE_KEY, "key amount", "Adds a number"},
};

const struct command_group counter_commands = COMMAND_GROUP("Strings", rows);
