#include "server/dispatch.h"

#include <ctype.h>
#include <errno.h>

#include "proto/encode.h"
#include "server/admission.h"
#include "server/diagnostics/monitor.h"

enum {
    COMMAND_COST_NS = 500,
    QUOTED_LENGTH = 128, /* of a request, in an error */
};

void dispatch_prefetch(const struct client *client, const struct request_batch *batch)
{
    if (batch->count < 2) {
        return;
    }
    /* The first argument is nearly always a key, and a wrong guess costs little. */
    const struct database *database = client->node->dataset->databases[client->db];
    const struct table *keys = &database->keys;
    struct slice names[BATCH_MAX_REQUESTS];
    uint64_t hashes[BATCH_MAX_REQUESTS];
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct request *request = &batch->requests[i];
        if (request->count > 1 && request->args[1].length < ENTRY_LONG_FORM) {
            names[count] = request->args[1];
            hashes[count] = table_hash(keys, names[count]);
            count++;
        }
    }
    /* Each loop is short, so that many of its cache misses overlap. */
    for (size_t i = 0; i < count; i++) {
        table_prefetch_bucket(keys, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        table_prefetch_entry(keys, hashes[i]);
    }
    /* All that the stream brings are writes, which mostly move or remove a deadline. */
    const struct entry *dated[BATCH_MAX_REQUESTS];
    size_t dated_count = 0;
    for (size_t i = 0; client == client->node->stream_client && i < count; i++) {
        struct entry *const *slot = table_find_slot(keys, names[i], hashes[i]);
        if (slot != NULL && entry_has_deadline(*slot)) {
            dated[dated_count++] = *slot;
        }
    }
    for (size_t i = 0; i < dated_count; i++) {
        deadline_index_prefetch(&database->deadlines, dated[i]);
    }
}

static void reply_unknown_command(struct call *call)
{
    struct buffer quoted = {0};
    for (size_t i = 1; i < call->count && quoted.length < QUOTED_LENGTH; i++) {
        struct slice argument = slice_head(call->args[i], QUOTED_LENGTH - quoted.length);
        buffer_printf(&quoted, "'%.*s' ", SLICE_ARGS(argument));
    }
    struct slice name = slice_head(call->args[0], QUOTED_LENGTH);
    reply_error(call, "ERR unknown command '%.*s'%s%s", SLICE_ARGS(name),
                call->count > 1 ? ", with args beginning with: " : "", buffer_text(&quoted));
    buffer_free(&quoted);
}

static void reply_unknown_subcommand(struct call *call)
{
    char *parent = slice_to_text(call->args[0]);
    for (char *c = parent; *c != '\0'; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    struct slice name = slice_head(call->args[1], QUOTED_LENGTH);
    reply_error(call, "ERR unknown subcommand '%.*s'. Try %s HELP.", SLICE_ARGS(name), parent);
    free(parent);
}

static void reply_unknown(struct call *call)
{
    const struct command_slot *parent = command_find(&call->node->commands, call->args[0]);
    const char *feature = command_unsupported_feature(call->args[0]);
    if (parent != NULL && parent->has_subcommands) {
        reply_unknown_subcommand(call);
    } else if (feature != NULL) {
        reply_error(call, "ERR unknown command '%.*s': lapse-server does not support %s",
                    SLICE_ARGS(call->args[0]), feature);
    } else {
        reply_unknown_command(call);
    }
}

bool dispatch_prepare(struct call *call, struct client *client, const struct request *request)
{
    struct node *node = client->node;
    *call = (struct call){.node = node,
                          .client = client,
                          .args = request->args,
                          .count = request->count,
                          .encoded = request->is_inline ? SLICE("") : request->raw,
                          .access = &node->unit.access};
    struct command_slot *slot = command_resolve(&node->commands, call->args, call->count);
    if (slot == NULL) {
        reply_unknown(call);
        return false;
    }
    client->last_command = call->command = slot->command;
    call->stats = &slot->stats;
    if (!command_accepts_count(call->command, call->count)) {
        call->stats->rejections++;
        reply_wrong_arity(call);
        return false;
    }
    return true;
}

void dispatch_run(struct call *call)
{
    struct node *node = call->node;
    struct access *access = call->access;
    access->db = call->client->db;
    access->counts = call->command->flags & COMMAND_READONLY ? &node->stats.lookups : NULL;
    access->usage = call->client->leaves_no_trace ? NULL : &node->usage;
    if (node->clients.monitors.count > 0) {
        monitor_show(call);
    }
    size_t mark = reply_mark(call);
    call->command->run(call);
    reply_refuse_if_too_long(call, mark);
    if (tracking_is_used(&node->tracking) && (call->command->flags & COMMAND_READONLY)) {
        tracking_note_read(call);
    }
    node->stats.commands++;
    call->stats->calls++;
    call->stats->failures += call->has_failed;
    host_bill(node->host, COMMAND_COST_NS);
}

static void enqueue(struct call *call)
{
    struct transaction *transaction = &call->client->transaction;
    if (call->command->flags & COMMAND_NO_MULTI) {
        reply_error(call, "ERR Command not allowed inside a transaction");
        transaction->is_doomed = true;
        return;
    }
    resp_append_command(&transaction->queue, call->args, call->count);
    transaction->count++;
    transaction->flags = command_flags_combine(transaction->flags, call->command->flags);
    reply_status(call, "QUEUED");
}

struct access *dispatch_begin_unit(struct client *client)
{
    struct node *node = client->node;
    node->clients.running = client;
    node->clients.reply_start = client->output.length;
    node->clients.reply_room = 0;
    struct access *access = unit_begin(node, node_client_policy(node));
    access->db = client->db;
    return access;
}

void dispatch_end_unit(struct client *client)
{
    struct node *node = client->node;
    const struct aof *aof = &node->persistence.aof;
    bool has_effects = node->unit.effects.count > 0;
    unit_end(node);
    node->clients.running = NULL;
    if (has_effects) {
        client->write_offset = stream_offset(&node->stream);
        client->aof_position = aof->appended;
    }
    if (client->unstored.count > 0) {
        client->unstored.count++;
    } else if (has_effects && aof_is_open(aof) &&
               !(client->last_command->flags & (COMMAND_READONLY | COMMAND_PUBSUB))) {
        client->unstored = (struct unstored_replies){node->clients.reply_start, 1};
    }
    if (client->held_pushes.length > 0) {
        buffer_append(&client->output, buffer_slice(&client->held_pushes));
        buffer_free(&client->held_pushes);
    }
}

static void note_duration(const struct call *call, int64_t duration_us)
{
    struct node *node = call->node;
    call->stats->total_us += duration_us;
    if ((uint64_t)duration_us >= (uint64_t)node->config->slowlog_threshold_us) {
        slowlog_add(call, duration_us);
    }
    if (duration_us >= MILLISECOND) {
        bool is_fast = call->command->flags & COMMAND_FAST;
        latency_record(node, is_fast ? LATENCY_FAST_COMMAND : LATENCY_COMMAND, duration_us);
    }
}

/* One command's end is the next one's start, which halves the readings of the clock. */
static void run_as_unit(struct call *call)
{
    struct node *node = call->node;
    struct client *client = call->client;
    call->may_wait = true;
    dispatch_begin_unit(client);
    dispatch_run(call);
    dispatch_end_unit(client);
    if (client->tracker.is_exception) {
        client->tracker.is_exception =
            client->transaction.is_open || slice_is(call->args[0], "client");
    }

    struct mono_time now = host_now(node->host);
    note_duration(call, mono_elapsed(client->last_active, now));
    client->last_active = now;
    if (node->blocking.changed.count > 0) {
        blocking_serve(node);
        client->last_active = host_now(node->host);
    }
}

static bool refuse_while_subscribed(struct call *call)
{
    const struct client *client = call->client;
    if (client->protocol == 2 && client_is_subscribed(client) &&
        !(call->command->flags & COMMAND_WHILE_SUBSCRIBED)) {
        reply_error(
            call,
            "ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / "
            "RESET are allowed in this context",
            call->command->name);
    }
    return call->has_failed;
}

static void admit(struct call *call)
{
    struct transaction *transaction = &call->client->transaction;
    unsigned flags = call->command->flags;
    bool runs_queue = transaction->is_open && (flags & COMMAND_RUNS_QUEUE);
    if (call->node->config->max_memory > 0) {
        memory_make_room(call->node);
    }
    struct admission admission = admission_check(
        call->client, runs_queue ? command_flags_combine(flags, transaction->flags) : flags);

    call->stats->rejections += admission.refusal != NULL;
    if (admission.refusal != NULL && runs_queue) {
        reply_error(call, "EXECABORT Transaction discarded because of: %s", admission.refusal);
        client_discard_transaction(call->client);
    } else if (admission.refusal != NULL) {
        reply_error(call, "%s", admission.refusal);
        transaction->is_doomed = transaction->is_open;
    } else if (refuse_while_subscribed(call)) {
        call->stats->rejections++;
    } else if (admission.must_wait) {
        client_enter(call->client, CLIENT_POSTPONED);
    } else if (transaction->is_open && !(flags & COMMAND_NOT_QUEUED)) {
        enqueue(call);
    } else {
        run_as_unit(call);
    }
}

void dispatch_request(struct client *client, const struct request *request)
{
    size_t replied = client->output.length;
    bool was_skipping = client->reply_mode == REPLY_SKIP_NEXT;
    struct call call;
    if (dispatch_prepare(&call, client, request)) {
        admit(&call);
    } else {
        client->transaction.is_doomed = client->transaction.is_open;
    }
    if (client->reply_mode != REPLY_ON && client->state != CLIENT_POSTPONED) {
        buffer_truncate(&client->output, replied);
        client->reply_mode =
            was_skipping && client->reply_mode == REPLY_SKIP_NEXT ? REPLY_ON : client->reply_mode;
    }
}

/* A peer or a file can change data, but must not run this node. */
static bool is_replayable(const struct command *command)
{
    return (command->flags & (COMMAND_WRITE | COMMAND_MAY_REPLICATE)) ||
           strcmp(command->name, "select") == 0 || strcmp(command->name, "ping") == 0;
}

bool dispatch_replay(struct client *client, const struct request *request, struct error *error)
{
    struct call call;
    buffer_clear(&client->output);
    if (dispatch_prepare(&call, client, request)) {
        /* Valkey 9.1 now and then passes a SAVE on, as if it were a write. */
        if (strcmp(call.command->name, "save") == 0) {
            return true;
        }
        if (!is_replayable(call.command)) {
            return error_set(error, "'%s' is not a command that changes data", call.command->name);
        }
        dispatch_run(&call);
    }
    if (!call.has_failed) {
        return true;
    }
    struct slice name = slice_head(call.args[0], QUOTED_LENGTH);
    struct slice key = call.count > 1 ? slice_head(call.args[1], QUOTED_LENGTH) : SLICE("");
    struct slice reply = slice_trim(slice_skip(buffer_slice(&client->output), 1));
    if (client->node->log.hides_user_data) {
        /* Past its code, an error may quote arguments. */
        key = SLICE("(hidden)");
        reply = call.command == NULL ? SLICE("ERR unknown command") : slice_take_until(&reply, ' ');
    }
    error_format(error, 0, "'%.*s %.*s' failed: %.*s", SLICE_ARGS(name), SLICE_ARGS(key),
                 SLICE_ARGS(reply));
    error->system_code = call.command == NULL ? ENOTSUP : 0;
    return false;
}
