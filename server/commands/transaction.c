/* MULTI, EXEC and WATCH. server/dispatch.c does the queueing. */
#include "base/contract.h"
#include "server/admission.h"
#include "server/commands/groups.h"
#include "server/dispatch.h"
#include "server/script/busy.h"
#include "server/watch.h"

static void command_multi(struct call *call)
{
    if (call->client->transaction.is_open) {
        reply_error(call, "ERR MULTI calls can not be nested");
        return;
    }
    call->client->transaction.is_open = true;
    reply_ok(call);
}

static void command_discard(struct call *call)
{
    if (!call->client->transaction.is_open) {
        reply_error(call, "ERR DISCARD without MULTI");
        return;
    }
    client_discard_transaction(call->client);
    reply_ok(call);
}

static void run_queued(struct client *client, const struct request *request)
{
    struct call call;
    if (!dispatch_prepare(&call, client, request)) {
        return;
    }
    /* An earlier command of the transaction may have taken away the right to write. */
    if ((call.command->flags & COMMAND_WRITE) && !policy_allows_writes(call.access->policy)) {
        reply_error(&call, READ_ONLY_REFUSAL);
    } else {
        dispatch_run(&call);
    }
}

static void run_queue(struct client *client, struct slice queue)
{
    struct request_parser parser = REQUEST_PARSER_UNLIMITED;
    struct request request;
    struct error error;
    for (; queue.length > 0 && !busy_is_abandoned(client->node);
         queue = slice_skip(queue, request.raw.length)) {
        enum parse_status status = request_parse(&parser, queue, &request, &error);
        REQUIRE(status == PARSE_DONE);
        run_queued(client, &request);
    }
    request_parser_reset(&parser);
}

static void run_transaction(struct call *call)
{
    struct client *client = call->client;
    struct transaction transaction = client->transaction;
    if (!transaction.is_open) {
        reply_error(call, "ERR EXEC without MULTI");
        return;
    }
    bool is_overtaken = watch_is_broken(client, call->access);
    client->transaction = (struct transaction){0};
    watch_forget_all(client);
    if (transaction.is_doomed) {
        reply_error(call, "EXECABORT Transaction discarded because of previous errors.");
    } else if (is_overtaken) {
        reply_null_array(call);
    } else {
        reply_array(call, transaction.count);
        run_queue(client, buffer_slice(&transaction.queue));
        client->last_command = call->command;
    }
    buffer_free(&transaction.queue);
}

static void command_exec(struct call *call)
{
    busy_run(call, run_transaction);
}

static void command_watch(struct call *call)
{
    if (call->client->transaction.is_open) {
        reply_error(call, "ERR WATCH inside MULTI is not allowed");
        return;
    }
    for (size_t i = 1; i < call->count; i++) {
        watch_add(call->client, call->access, call->args[i]);
    }
    reply_ok(call);
}

static void command_unwatch(struct call *call)
{
    watch_forget_all(call->client);
    reply_ok(call);
}

enum {
    PREPARES = SESSION | COMMAND_FAST | COMMAND_ALLOW_BUSY
};

static const struct command rows[] = {
    {"multi", command_multi, 1, PREPARES | COMMAND_NOT_QUEUED, NO_KEYS, "", "Opens a transaction"},
    {"exec", command_exec, 1, SESSION | COMMAND_NOT_QUEUED | COMMAND_RUNS_QUEUE, NO_KEYS, "",
     "Runs the transaction as one unit, with one time sample"},
    {"discard", command_discard, 1, PREPARES | COMMAND_NOT_QUEUED, NO_KEYS, "",
     "Drops the transaction"},
    {"watch", command_watch, -2, PREPARES | COMMAND_NOT_QUEUED, ALL_KEYS, "key [key ...]",
     "Makes the next EXEC fail if a key changes or expires"},
    {"unwatch", command_unwatch, 1, PREPARES, NO_KEYS, "", "Forgets the watched keys"},
};

const struct command_group transaction_commands = COMMAND_GROUP("Transactions", rows);
