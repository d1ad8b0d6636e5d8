/* Commands that set, read and remove the deadlines of hash fields. */
#include "server/commands/collection.h"
#include "server/commands/deadline.h"
#include "server/commands/fields.h"
#include "server/commands/groups.h"

/* What is answered for each field. */
enum {
    NO_SUCH_FIELD = -2,
    NO_DEADLINE = -1,
    CONDITION_FAILED = 0,
    CHANGED = 1,
    DELETED = 2,
};

static bool read_arguments(struct call *call, unsigned *condition, struct field_list *fields)
{
    for (size_t i = 3; i < call->count && !call->has_failed; i++) {
        unsigned named = deadline_condition_named(call->args[i]);
        if (slice_is(call->args[i], "fields")) {
            fields_read_list(call, &i, fields);
        } else if (named == 0) {
            reply_error(call, "ERR unknown argument: %.*s", SLICE_ARGS(call->args[i]));
        } else if (*condition != 0) {
            reply_error(call, "ERR Multiple condition flags specified");
        } else {
            *condition = named;
        }
    }
    if (!call->has_failed && fields->items == NULL) {
        reply_error(call, "ERR missing FIELDS argument");
    }
    return !call->has_failed;
}

static void expire_by(struct call *call, enum deadline_form form)
{
    struct entry *entry;
    struct wall_time deadline;
    unsigned condition = 0;
    struct field_list fields = {.syntax = FIELDS_OF_EXPIRY, .step = 1};
    if (!call_find_typed(call, call->args[1], VALUE_HASH, &entry) ||
        !fields_read_deadline(call, 2, form, &deadline) ||
        !read_arguments(call, &condition, &fields)) {
        return;
    }
    struct field_edit edit = fields_edit_deadline(call, entry, deadline);
    reply_array(call, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        struct member field;
        if (!view_find(keyspace_view(call->access, entry), fields.items[i], &field)) {
            reply_integer(call, NO_SUCH_FIELD);
        } else if (!deadline_conditions_hold(condition, field.has_deadline ? &field.deadline : NULL,
                                             deadline)) {
            reply_integer(call, CONDITION_FAILED);
        } else {
            fields_edit(&edit, fields.items[i]);
            reply_integer(call, edit.change == FIELDS_DELETE ? DELETED : CHANGED);
        }
    }
    fields_finish_edit(call, &edit);
}

static void command_hexpire(struct call *call)
{
    expire_by(call, DEADLINE_IN_SECONDS);
}

static void command_hpexpire(struct call *call)
{
    expire_by(call, DEADLINE_IN_MS);
}

static void command_hexpireat(struct call *call)
{
    expire_by(call, DEADLINE_AT_SECONDS);
}

static void command_hpexpireat(struct call *call)
{
    expire_by(call, DEADLINE_AT_MS);
}

static void reply_deadlines(struct call *call, enum deadline_form form, int64_t unit_ms)
{
    struct view view;
    struct field_list fields;
    if (!collection_view(call, call->args[1], VALUE_HASH, &view) ||
        !fields_read_only(call, &fields)) {
        return;
    }
    reply_array(call, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        struct member field;
        if (!view_find(view, fields.items[i], &field)) {
            reply_integer(call, NO_SUCH_FIELD);
        } else if (!field.has_deadline) {
            reply_integer(call, NO_DEADLINE);
        } else {
            /* Rounded up, unlike a key's. */
            reply_integer(call,
                          (deadline_in_form(call, field.deadline, form) + unit_ms - 1) / unit_ms);
        }
    }
}

static void command_httl(struct call *call)
{
    reply_deadlines(call, DEADLINE_IN_MS, 1000);
}

static void command_hpttl(struct call *call)
{
    reply_deadlines(call, DEADLINE_IN_MS, 1);
}

static void command_hexpiretime(struct call *call)
{
    reply_deadlines(call, DEADLINE_AT_MS, 1000);
}

static void command_hpexpiretime(struct call *call)
{
    reply_deadlines(call, DEADLINE_AT_MS, 1);
}

static void command_hpersist(struct call *call)
{
    struct field_edit edit = {.change = FIELDS_PERSIST};
    struct field_list fields;
    if (!call_find_typed(call, call->args[1], VALUE_HASH, &edit.entry) ||
        !fields_read_only(call, &fields)) {
        return;
    }
    reply_array(call, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        struct member field;
        if (!view_find(keyspace_view(call->access, edit.entry), fields.items[i], &field)) {
            reply_integer(call, NO_SUCH_FIELD);
        } else if (!field.has_deadline) {
            reply_integer(call, NO_DEADLINE);
        } else {
            fields_edit(&edit, fields.items[i]);
            reply_integer(call, CHANGED);
        }
    }
    fields_finish_edit(call, &edit);
}

#define FIELDS "FIELDS numfields field [field ...]"

static const struct command rows[] = {
    {"hexpire", command_hexpire, -6, WRITES_FAST, ONE_KEY, "key seconds [NX|XX|GT|LT] " FIELDS,
     "Sets fields' TTLs in seconds"},
    {"hpexpire", command_hpexpire, -6, WRITES_FAST, ONE_KEY,
     "key milliseconds [NX|XX|GT|LT] " FIELDS, "Sets fields' TTLs in milliseconds"},
    {"hexpireat", command_hexpireat, -6, WRITES_FAST, ONE_KEY,
     "key unix-seconds [NX|XX|GT|LT] " FIELDS, "Sets fields' deadlines in seconds"},
    {"hpexpireat", command_hpexpireat, -6, WRITES_FAST, ONE_KEY,
     "key unix-ms [NX|XX|GT|LT] " FIELDS, "Sets fields' deadlines in milliseconds"},
    {"httl", command_httl, -5, READS_FAST, ONE_KEY, "key " FIELDS, "Seconds left for fields"},
    {"hpttl", command_hpttl, -5, READS_FAST, ONE_KEY, "key " FIELDS,
     "Milliseconds left for fields"},
    {"hexpiretime", command_hexpiretime, -5, READS_FAST, ONE_KEY, "key " FIELDS,
     "Fields' deadlines in seconds"},
    {"hpexpiretime", command_hpexpiretime, -5, READS_FAST, ONE_KEY, "key " FIELDS,
     "Fields' deadlines in milliseconds"},
    {"hpersist", command_hpersist, -5, WRITES_FAST, ONE_KEY, "key " FIELDS,
     "Removes fields' deadlines"},
};

const struct command_group hash_deadline_commands = COMMAND_GROUP("Deadlines of hash fields", rows);
