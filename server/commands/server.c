/* Commands on the node as a whole: its state, its files and its end. */
#include "server/admission.h"
#include "server/commands/groups.h"
#include "server/info/info.h"

static void command_time(struct call *call)
{
    int64_t now_us = host_wall_micros(call->node->host);
    reply_array(call, 2);
    reply_bulk_integer(call, now_us / SECOND);
    reply_bulk_integer(call, now_us % SECOND);
}

static bool refuse_second_save(struct call *call)
{
    if (snapshot_task_is_under_way(&call->node->persistence.saver.task)) {
        reply_error(call, "ERR Background save already in progress");
    }
    return call->has_failed;
}

static void command_save(struct call *call)
{
    struct error error;
    if (refuse_second_save(call)) {
        return;
    }
    if (saver_save_now(call->node, &error)) {
        reply_ok(call);
    } else {
        reply_error(call, "ERR %s", error.message);
    }
}

static void command_bgsave(struct call *call)
{
    struct persistence *persistence = &call->node->persistence;
    bool must_wait = persistence->rewriter.task.snapshot != NULL;
    if (call->count > 2 || (call->count == 2 && !slice_is(call->args[1], "schedule"))) {
        reply_syntax_error(call);
    } else if (refuse_second_save(call)) {
        return;
    } else if (must_wait && call->count == 1) {
        reply_error(call, "ERR Another child process is active (AOF?): can't BGSAVE right now. Use "
                          "BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible.");
    } else {
        persistence->saver.task.is_wanted = true;
        reply_status(call, must_wait ? "Background saving scheduled" : "Background saving started");
    }
}

static void command_bgrewriteaof(struct call *call)
{
    struct persistence *persistence = &call->node->persistence;
    struct snapshot_task *task = &persistence->rewriter.task;
    if (task->snapshot != NULL) {
        reply_error(call, "ERR Background append only file rewriting already in progress");
        return;
    }
    task->is_wanted = true;
    task->retry_after = host_now(call->node->host);
    reply_status(call, snapshot_task_is_under_way(&persistence->saver.task)
                           ? "Background append only file rewriting scheduled"
                           : "Background append only file rewriting started");
}

static void command_lastsave(struct call *call)
{
    reply_integer(call, call->node->persistence.saver.saved_at_wall.ms / 1000);
}

static void abort_shutdown(struct call *call)
{
    if (!call->node->shutdown.is_pending) {
        reply_error(call, "ERR No shutdown in progress.");
        return;
    }
    shutdown_abort(call->node);
    reply_ok(call);
}

static void command_shutdown(struct call *call)
{
    if (call->count == 2 && slice_is(call->args[1], "abort")) {
        abort_shutdown(call);
        return;
    }
    unsigned flags = 0;
    bool is_valid = true;
    for (size_t i = 1; i < call->count; i++) {
        flags |= slice_flag(call->args[i], SHUTDOWN_WORDS);
        is_valid &= slice_flag(call->args[i], SHUTDOWN_WORDS) != 0;
    }
    if (!is_valid || ((flags & SHUTDOWN_SAVE) && (flags & SHUTDOWN_NO_SAVE))) {
        reply_syntax_error(call);
    } else if (script_is_running(call->node) && !(flags & SHUTDOWN_NO_SAVE)) {
        reply_error(call, BUSY_REFUSAL);
    } else {
        shutdown_begin(call->node, flags, call);
    }
}

enum {
    SAVES = COMMAND_ADMIN | COMMAND_NO_SCRIPT
};

static const struct command rows[] = {
    {"info", command_info, -1, COMMAND_ANY_STATE, NO_KEYS, "[section ...]",
     "The node's state and counters. INFO expiry counts the keys that are expired but held"},
    {"time", command_time, 1, COMMAND_ANY_STATE | COMMAND_FAST, NO_KEYS, "", "This node's clock"},
    {"save", command_save, 1, SAVES | COMMAND_NO_MULTI, NO_KEYS, "", "Writes the RDB, on the loop"},
    {"bgsave", command_bgsave, -1, SAVES, NO_KEYS, "[SCHEDULE]",
     "Writes the RDB in the background"},
    {"bgrewriteaof", command_bgrewriteaof, 1, SAVES, NO_KEYS, "",
     "Rewrites the AOF in the background"},
    {"lastsave", command_lastsave, 1, COMMAND_ANY_STATE | COMMAND_FAST, NO_KEYS, "",
     "When the RDB was last written"},
    {"shutdown", command_shutdown, -1, ADMINISTERS | COMMAND_NO_MULTI | COMMAND_ALLOW_BUSY, NO_KEYS,
     "[SAVE|NOSAVE] [NOW] [FORCE]|ABORT", "Lets replicas catch up, saves, and exits"},
};

const struct command_group server_commands = COMMAND_GROUP("Server", rows);
