/* COMMAND: the table, as clients read it. */
#include "base/glob.h"
#include "server/commands/groups.h"

static void reply_flags(struct call *call, const struct command *command)
{
    static const char *const names[] = {"write",    "readonly", "denyoom",   "admin", "pubsub",
                                        "noscript", "blocking", "loading",   "stale", "fast",
                                        "no_auth",  "no_multi", "allow_busy"};
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (command->flags & (1U << i)) {
            reply_status(call, names[i]);
            count++;
        }
    }
    if (command->keys.count_at != 0) {
        reply_status(call, "movablekeys");
        count++;
    }
    reply_insert_header(call, mark, reply_set, count);
}

typedef void command_describer(struct call *call, const struct command *command);

/* Describes the subcommands of `parent`, or with NULL the commands that are not subcommands. */
static void reply_each(struct call *call, const struct command *parent, command_describer *describe,
                       void (*header)(struct call *, size_t))
{
    size_t mark = reply_mark(call);
    size_t count = 0;
    struct command_walk walk = {0};
    bool has_any = parent == NULL ||
                   command_find(&call->node->commands, slice_of(parent->name))->has_subcommands;
    for (const struct command *command; has_any && (command = command_walk_next(&walk)) != NULL;) {
        if (parent == NULL ? strchr(command->name, '|') == NULL
                           : command_is_under(command, parent)) {
            describe(call, command);
            count++;
        }
    }
    reply_insert_header(call, mark, header, count);
}

static void reply_details(struct call *call, const struct command *command)
{
    const struct key_range *keys = &command->keys;
    reply_array(call, 10);
    reply_text(call, command->name);
    reply_integer(call, command->arity);
    reply_flags(call, command);
    reply_integer(call, keys->first);
    reply_integer(call, keys->last);
    reply_integer(call, keys->first == 0 ? 0 : keys->step);
    for (int unused = 0; unused < 3; unused++) { /* ACL categories, tips and key specs */
        reply_set(call, 0);
    }
    reply_each(call, command, reply_details, reply_array);
}

static void reply_docs(struct call *call, const struct command *command)
{
    bool is_container =
        command_find(&call->node->commands, slice_of(command->name))->has_subcommands;
    reply_text(call, command->name);
    reply_map(call, is_container ? 4 : 3);
    reply_text(call, "summary");
    reply_text(call, command->summary);
    reply_text(call, "since");
    reply_text(call, REDIS_COMPATIBLE_VERSION);
    reply_text(call, "group");
    reply_text(call, "generic");
    if (is_container) {
        reply_text(call, "subcommands");
        reply_each(call, command, reply_docs, reply_map);
    }
}

static void command_details(struct call *call)
{
    if (call->count <= 2) {
        reply_each(call, NULL, reply_details, reply_array);
        return;
    }
    reply_array(call, call->count - 2);
    for (size_t i = 2; i < call->count; i++) {
        const struct command_slot *slot = command_find(&call->node->commands, call->args[i]);
        if (slot == NULL) {
            reply_null(call);
        } else {
            reply_details(call, slot->command);
        }
    }
}

static void command_docs(struct call *call)
{
    if (call->count == 2) {
        reply_each(call, NULL, reply_docs, reply_map);
        return;
    }
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (size_t i = 2; i < call->count; i++) {
        const struct command_slot *slot = command_find(&call->node->commands, call->args[i]);
        if (slot != NULL) {
            reply_docs(call, slot->command);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_map, count);
}

static void command_count(struct call *call)
{
    int64_t count = 0;
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        count += strchr(command->name, '|') == NULL;
    }
    reply_integer(call, count);
}

static void command_list(struct call *call)
{
    if (call->count != 2 && (call->count != 5 || !slice_is(call->args[2], "filterby") ||
                             !slice_is(call->args[3], "pattern"))) {
        reply_syntax_error(call);
        return;
    }
    size_t mark = reply_mark(call);
    size_t count = 0;
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        if (call->count == 2 || glob_match_nocase(call->args[4], slice_of(command->name))) {
            reply_text(call, command->name);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

static void reply_keys(struct call *call, const struct command *command, const struct slice *args,
                       size_t count)
{
    struct key_places places;
    if (!command_find_keys(command, args, count, &places)) {
        reply_error(call, "ERR Invalid arguments specified for command");
        return;
    }
    reply_array(call, places.fixed + places.counted);
    for (size_t i = 0; i < places.fixed + places.counted; i++) {
        reply_bulk(call, args[key_place(&places, i)]);
    }
}

static void command_getkeys(struct call *call)
{
    const struct slice *args = call->args + 2;
    size_t count = call->count - 2;
    const struct command_slot *slot = command_resolve(&call->node->commands, args, count);
    if (slot == NULL) {
        reply_error(call, "ERR Invalid command specified");
    } else if (slot->command->keys.step == 0) {
        reply_error(call, "ERR The command has no key arguments");
    } else if (!command_accepts_count(slot->command, count)) {
        reply_error(call, "ERR Invalid number of arguments specified for command");
    } else {
        reply_keys(call, slot->command, args, count);
    }
}

static const struct command rows[] = {
    {"command", command_details, -1, COMMAND_ANY_STATE, NO_KEYS, "", "Describes every command"},
    HELP_ROW("command"),
    {"command|info", command_details, -2, COMMAND_ANY_STATE, NO_KEYS, "[name ...]",
     "The arity, flags and keys of commands"},
    {"command|docs", command_docs, -2, COMMAND_ANY_STATE, NO_KEYS, "[name ...]",
     "The summaries of commands"},
    {"command|count", command_count, 2, COMMAND_ANY_STATE, NO_KEYS, "", "Counts the commands"},
    {"command|list", command_list, -2, COMMAND_ANY_STATE, NO_KEYS, "[FILTERBY PATTERN pattern]",
     "Names the commands"},
    {"command|getkeys", command_getkeys, -3, COMMAND_ANY_STATE, NO_KEYS, "command [arg ...]",
     "Picks out the keys of a command"},
};

const struct command_group introspection_commands = COMMAND_GROUP("Server", rows);
