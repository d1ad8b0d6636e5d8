/* GET and the other commands that read a whole string, and may then expire or delete it. */
#include "server/commands/comparison.h"
#include "server/commands/deadline.h"
#include "server/commands/groups.h"

static void reply_string(struct call *call, const struct entry *entry)
{
    if (entry == NULL || entry_type(entry) != VALUE_STRING) {
        reply_null(call);
    } else {
        reply_bulk(call, entry_string(entry));
    }
}

static void command_get(struct call *call)
{
    struct entry *entry;
    if (call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        reply_string(call, entry);
    }
}

static void command_mget(struct call *call)
{
    reply_array(call, call->count - 1);
    for (size_t i = 1; i < call->count; i++) {
        reply_string(call, keyspace_find(call->access, call->args[i]));
    }
}

struct renewal {
    bool persists;
    size_t deadline_at; /* the argument that holds it, or 0 */
    enum deadline_form form;
};

static bool read_renewal(struct call *call, struct renewal *renewal)
{
    for (size_t i = 2; i < call->count; i++) {
        enum deadline_form form;
        if (slice_is(call->args[i], "persist") && renewal->deadline_at == 0) {
            renewal->persists = true;
        } else if (argument_is_deadline_form(call, i, &form) && i + 1 < call->count &&
                   !renewal->persists && (renewal->deadline_at == 0 || renewal->form == form)) {
            renewal->form = form;
            renewal->deadline_at = ++i;
        } else {
            reply_syntax_error(call);
            return false;
        }
    }
    return true;
}

static void command_getex(struct call *call)
{
    struct slice key = call->args[1];
    struct renewal renewal = {0};
    struct entry *entry;
    struct wall_time deadline;
    if (!read_renewal(call, &renewal) || !call_find_typed(call, key, VALUE_STRING, &entry)) {
        return;
    }
    if (entry == NULL || renewal.deadline_at == 0) {
        reply_string(call, entry);
        if (entry != NULL && renewal.persists) {
            deadline_remove(call, entry, key);
        }
    } else if (argument_deadline(call, renewal.deadline_at, renewal.form, 1, &deadline)) {
        reply_string(call, entry);
        deadline_apply(call, entry, key, deadline);
    }
}

static void delete_key(struct call *call, struct entry *entry)
{
    keyspace_delete(call->access, entry, REMOVAL_DEL);
    EFFECT(call, SLICE("DEL"), call->args[1]);
    notify(call->access, EVENT_GENERIC, "del", call->args[1]);
}

static void command_getdel(struct call *call)
{
    struct entry *entry;
    if (!call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    reply_string(call, entry);
    if (entry != NULL) {
        delete_key(call, entry);
    }
}

static void delete_if(struct call *call, struct entry *entry, bool holds)
{
    if (holds) {
        delete_key(call, entry);
    }
    reply_integer(call, holds);
}

static void command_delifeq(struct call *call)
{
    struct entry *entry;
    if (call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        delete_if(call, entry, entry != NULL && slice_equal(entry_string(entry), call->args[2]));
    }
}

static void command_delex(struct call *call)
{
    if (call->count != 2 && call->count != 4) {
        reply_wrong_arity(call);
        return;
    }
    struct entry *entry = keyspace_find(call->access, call->args[1]);
    bool holds;
    if (entry == NULL || call->count == 2) {
        delete_if(call, entry, entry != NULL);
    } else if (entry_type(entry) != VALUE_STRING) {
        reply_error(call, "ERR Key should be of string type if conditions are specified");
    } else if (!comparison_is_named(call->args[2])) {
        reply_error(call, "ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
    } else if (comparison_judge(call, 2, entry, &holds)) {
        delete_if(call, entry, holds);
    }
}

static void command_digest(struct call *call)
{
    struct entry *entry;
    char text[STRING_DIGEST_SIZE];
    if (!call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    if (entry == NULL) {
        reply_null(call);
    } else {
        reply_bulk(call, string_digest(text, entry_string(entry)));
    }
}

static const struct command rows[] = {
    {"get", command_get, 2, READS_FAST, ONE_KEY, "key", "Reads a string"},
    {"mget", command_mget, -2, READS_FAST, ALL_KEYS, "key [key ...]", "Reads several strings"},
    {"getex", command_getex, -2, WRITES_FAST, ONE_KEY, "key [<EX|PX|EXAT|PXAT> time|PERSIST]",
     "Reads a string and changes its deadline"},
    {"getdel", command_getdel, 2, WRITES_FAST, ONE_KEY, "key", "Reads a string and deletes it"},
    {"delex", command_delex, -2, WRITES_FAST, ONE_KEY,
     "key [IFEQ value|IFNE value|IFDEQ digest|IFDNE digest]",
     "Deletes a key if its value fits, as in Redis 8"},
    {"digest", command_digest, 2, READS_FAST, ONE_KEY, "key",
     "The hash of a string that IFDEQ and IFDNE compare"},
    {"delifeq", command_delifeq, 3, WRITES_FAST, ONE_KEY, "key value",
     "Deletes a key if it has this value, as in Valkey 9"},
};

const struct command_group string_read_commands = COMMAND_GROUP("Strings", rows);
