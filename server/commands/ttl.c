/* Commands that set, read and remove a key's deadline. */
#include "server/commands/deadline.h"
#include "server/commands/groups.h"

static bool read_conditions(struct call *call, unsigned *conditions)
{
    *conditions = 0;
    for (size_t i = 3; i < call->count; i++) {
        unsigned condition = deadline_condition_named(call->args[i]);
        if (condition == 0) {
            reply_error(call, "ERR Unsupported option %.*s", SLICE_ARGS(call->args[i]));
            return false;
        }
        *conditions |= condition;
    }
    if ((*conditions & IF_NO_DEADLINE) && *conditions != IF_NO_DEADLINE) {
        reply_error(call, "ERR NX and XX, GT or LT options at the same time are not compatible");
    } else if ((*conditions & IF_LATER) && (*conditions & IF_EARLIER)) {
        reply_error(call, "ERR GT and LT options at the same time are not compatible");
    }
    return !call->has_failed;
}

static void expire_by(struct call *call, enum deadline_form form)
{
    unsigned conditions;
    struct wall_time deadline;
    if (!read_conditions(call, &conditions) ||
        !argument_deadline(call, 2, form, INT64_MIN, &deadline)) {
        return;
    }
    struct entry *entry = keyspace_find(call->access, call->args[1]);
    bool applies = entry != NULL &&
                   deadline_conditions_hold(
                       conditions, entry_has_deadline(entry) ? &entry->deadline : NULL, deadline);
    if (applies) {
        deadline_apply(call, entry, call->args[1], deadline);
    }
    reply_integer(call, applies);
}

static void command_expire(struct call *call)
{
    expire_by(call, DEADLINE_IN_SECONDS);
}

static void command_pexpire(struct call *call)
{
    expire_by(call, DEADLINE_IN_MS);
}

static void command_expireat(struct call *call)
{
    expire_by(call, DEADLINE_AT_SECONDS);
}

static void command_pexpireat(struct call *call)
{
    expire_by(call, DEADLINE_AT_MS);
}

static void reply_deadline(struct call *call, enum deadline_form form)
{
    const struct entry *entry = keyspace_peek(call->access, call->args[1]);
    if (entry == NULL) {
        reply_integer(call, -2);
    } else if (!entry_has_deadline(entry)) {
        reply_integer(call, -1);
    } else {
        reply_integer(call, deadline_in_form(call, entry->deadline, form));
    }
}

static void command_ttl(struct call *call)
{
    reply_deadline(call, DEADLINE_IN_SECONDS);
}

static void command_pttl(struct call *call)
{
    reply_deadline(call, DEADLINE_IN_MS);
}

static void command_expiretime(struct call *call)
{
    reply_deadline(call, DEADLINE_AT_SECONDS);
}

static void command_pexpiretime(struct call *call)
{
    reply_deadline(call, DEADLINE_AT_MS);
}

static void command_persist(struct call *call)
{
    struct entry *entry = keyspace_find(call->access, call->args[1]);
    reply_integer(call, entry != NULL && deadline_remove(call, entry, call->args[1]));
}

static const struct command rows[] = {
    {"expire", command_expire, -3, WRITES_FAST, ONE_KEY, "key seconds [NX|XX|GT|LT]",
     "Sets a TTL in seconds"},
    {"pexpire", command_pexpire, -3, WRITES_FAST, ONE_KEY, "key milliseconds [NX|XX|GT|LT]",
     "Sets a TTL in milliseconds"},
    {"expireat", command_expireat, -3, WRITES_FAST, ONE_KEY, "key unix-seconds [NX|XX|GT|LT]",
     "Sets a deadline in seconds"},
    {"pexpireat", command_pexpireat, -3, WRITES_FAST, ONE_KEY, "key unix-ms [NX|XX|GT|LT]",
     "Sets a deadline in milliseconds"},
    {"ttl", command_ttl, 2, READS_FAST, ONE_KEY, "key", "Seconds left, on this node's clock"},
    {"pttl", command_pttl, 2, READS_FAST, ONE_KEY, "key",
     "Milliseconds left, on this node's clock"},
    {"expiretime", command_expiretime, 2, READS_FAST, ONE_KEY, "key", "The deadline in seconds"},
    {"pexpiretime", command_pexpiretime, 2, READS_FAST, ONE_KEY, "key",
     "The deadline in milliseconds"},
    {"persist", command_persist, 2, WRITES_FAST, ONE_KEY, "key", "Removes the deadline"},
};

const struct command_group ttl_commands = COMMAND_GROUP("Deadlines", rows);
