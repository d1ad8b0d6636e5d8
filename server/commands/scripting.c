/* EVAL and SCRIPT. */
#include "server/commands/groups.h"
#include "server/script/busy.h"

static bool read_key_count(struct call *call, size_t *key_count)
{
    int64_t count;
    if (!argument_integer(call, 2, &count)) {
        return false;
    }
    if (count < 0) {
        reply_error(call, "ERR Number of keys can't be negative");
    } else if ((size_t)count > call->count - 3) {
        reply_error(call, "ERR Number of keys can't be greater than number of args");
    }
    *key_count = (size_t)count;
    return !call->has_failed;
}

static bool is_read_only(const struct call *call)
{
    return !(call->command->flags & COMMAND_MAY_REPLICATE);
}

static void run_text(struct call *call)
{
    size_t key_count;
    struct script_name name;
    /* An old primary goes on to stream EVALSHA, and cannot be told NOSCRIPT. */
    bool is_evictable = !call_is_replayed(call);
    if (read_key_count(call, &key_count) && script_load(call, call->args[1], is_evictable, &name)) {
        script_run(call, &name, key_count, is_read_only(call));
    }
}

static void run_loaded(struct call *call)
{
    size_t key_count = 0;
    struct script_name name;
    if (call->args[1].length == SCRIPT_NAME_LENGTH && !read_key_count(call, &key_count)) {
        return;
    }
    if (script_find(call->node, call->args[1], &name)) {
        script_run(call, &name, key_count, is_read_only(call));
    } else {
        reply_error(call, "NOSCRIPT No matching script. Please use EVAL.");
    }
}

static void command_eval(struct call *call)
{
    busy_run(call, run_text);
}

static void command_evalsha(struct call *call)
{
    busy_run(call, run_loaded);
}

static void command_script_load(struct call *call)
{
    struct script_name name;
    if (script_load(call, call->args[2], false, &name)) {
        reply_text(call, name.text);
    }
}

static void command_script_exists(struct call *call)
{
    struct script_name name;
    reply_array(call, call->count - 2);
    for (size_t i = 2; i < call->count; i++) {
        reply_integer(call, script_find(call->node, call->args[i], &name));
    }
}

static void command_script_flush(struct call *call)
{
    if (call->count > 3 || (call->count == 3 && !slice_is_among(call->args[2], "sync async"))) {
        reply_error(call, "ERR SCRIPT FLUSH only support SYNC|ASYNC option");
        return;
    }
    script_forget_all(call->node);
    reply_ok(call);
}

enum {
    SCRIPTING = COMMAND_NO_SCRIPT | COMMAND_STALE,
    /* Redis before 7.0 streams scripts as they are, so the stream may carry these. */
    STREAMED = SCRIPTING | COMMAND_MAY_REPLICATE,
};

static const struct command rows[] = {
    {"eval", command_eval, -3, STREAMED, COUNTED_KEYS(2), "script numkeys [key ...] [arg ...]",
     "Runs a Lua script as one unit, with one time sample"},
    {"evalsha", command_evalsha, -3, STREAMED, COUNTED_KEYS(2), "sha1 numkeys [key ...] [arg ...]",
     "Runs a loaded script"},
    {"eval_ro", command_eval, -3, SCRIPTING | COMMAND_READONLY, COUNTED_KEYS(2),
     "script numkeys [key ...] [arg ...]", "Runs a script that may not write"},
    {"evalsha_ro", command_evalsha, -3, SCRIPTING | COMMAND_READONLY, COUNTED_KEYS(2),
     "sha1 numkeys [key ...] [arg ...]", "Runs a loaded script that may not write"},
    CONTAINER_ROWS("script"),
    {"script|load", command_script_load, 3, STREAMED, NO_KEYS, "script", "Loads a script"},
    {"script|exists", command_script_exists, -3, SCRIPTING, NO_KEYS, "sha1 [sha1 ...]",
     "Tells which scripts are loaded"},
    {"script|flush", command_script_flush, -2, STREAMED, NO_KEYS, "[SYNC|ASYNC]",
     "Forgets every script"},
    {"script|kill", script_kill, 2, SCRIPTING | COMMAND_ALLOW_BUSY, NO_KEYS, "",
     "Ends a busy script that has not written"},
};

const struct command_group script_commands = COMMAND_GROUP("Scripts", rows);
