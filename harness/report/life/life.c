/* Goes through a history in order of time, and hands each record to the node that it concerns. */
#include "harness/report/life/life.h"

#include "base/number.h"
#include "harness/report/life/writes.h"

struct retelling;

struct happening {
    int64_t time;
    size_t order; /* among those of one time */
    void (*tell)(struct retelling *retelling, const struct happening *happening);
    const void *record;
    const struct history_link *link;
};

/* Of one connection. */
struct session_state {
    int db;
    bool is_in_transaction;
    ARRAY(struct model_call) calls;
};

struct retelling {
    const struct history *history;
    struct model *model;
    struct retold_keyspace nodes[HISTORY_MAX_NODES];
    bool has_started[HISTORY_MAX_NODES];
    bool has_evicted[HISTORY_MAX_NODES];
    /* The database of each replica's stream, where it is sent and where it arrives. */
    int sent_dbs[HISTORY_MAX_NODES];
    int delivered_dbs[HISTORY_MAX_NODES];
    json_t *session_indexes;
    ARRAY(struct session_state) sessions;
    ARRAY(struct happening) happenings;
};

static void follow_select(const struct slice *args, size_t count, int *db)
{
    int64_t number;
    if (count == 2 && slice_is(args[0], "select") && parse_int64(args[1], &number)) {
        *db = (int)MIN(MAX(number, 0), INT32_MAX);
    }
}

static struct session_state *session_of(struct retelling *retelling,
                                        const struct history_operation *operation)
{
    const int id[] = {operation->client, operation->node, operation->connection};
    const json_t *index = json_object_getn(retelling->session_indexes, (const char *)id, sizeof id);
    if (index != NULL) {
        return &retelling->sessions.items[json_integer_value(index)];
    }
    json_object_setn_new_nocheck(retelling->session_indexes, (const char *)id, sizeof id,
                                 json_integer((json_int_t)retelling->sessions.count));
    ARRAY_PUSH(&retelling->sessions, (struct session_state){0});
    return ARRAY_LAST(&retelling->sessions);
}

/* Gives each queued call its part of EXEC's reply. False if the transaction did not run. */
static bool share_reply(struct session_state *session, const struct resp_value *reply)
{
    if (reply != NULL &&
        (!resp_is_aggregate(reply->type) || reply->count != session->calls.count)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < session->calls.count; i++) {
        session->calls.items[kept] = session->calls.items[i];
        session->calls.items[kept].reply = reply != NULL ? &reply->items[i] : NULL;
        kept += session->calls.items[kept].command != NULL;
    }
    session->calls.count = kept;
    return true;
}

static void tell_operation(struct retelling *retelling, const struct happening *happening)
{
    const struct history_operation *operation = happening->record;
    const struct slice *args = operation->args;
    const struct resp_value *reply = operation->reply;
    struct session_state *session = session_of(retelling, operation);
    bool is_exec = session->is_in_transaction && slice_is(args[0], "exec");
    bool has_failed = reply != NULL && reply->type == RESP_ERROR;
    if (slice_is_among(args[0], "multi discard reset") && !has_failed) {
        session->is_in_transaction = slice_is(args[0], "multi");
        session->calls.count = 0;
        return;
    }
    if (!is_exec && has_failed && (session->is_in_transaction || model_is_refusal(reply))) {
        return;
    }
    if (!is_exec) {
        struct model_call call = {.command = model_command_find(args, operation->count),
                                  .db = operation->db != 0 ? operation->db : session->db,
                                  .args = args,
                                  .count = operation->count,
                                  .reply = reply};
        if (!has_failed) {
            follow_select(args, operation->count, &session->db);
        }
        if (call.command != NULL || session->is_in_transaction) {
            ARRAY_PUSH(&session->calls, call);
        }
    }
    if (is_exec ? share_reply(session, reply) : !session->is_in_transaction) {
        retold_apply(&retelling->nodes[operation->node], retelling->model,
                     (struct model_request){.calls = session->calls.items,
                                            .count = session->calls.count,
                                            .is_transaction = is_exec},
                     happening->time, operation->end);
    }
    session->is_in_transaction &= !is_exec;
    session->calls.count = session->is_in_transaction ? session->calls.count : 0;
}

/* Only its stream shows when a primary deleted a key by itself. */
static void tell_sending(struct retelling *retelling, const struct happening *happening)
{
    const struct history_command *command = happening->record;
    int primary = happening->link->primary;
    struct retold_keyspace *node = &retelling->nodes[primary];
    int *db = &retelling->sent_dbs[happening->link->replica];
    follow_select(command->args, command->count, db);
    if (node->is_replica || command->count != 2 ||
        !slice_is_among(command->args[0], "del unlink")) {
        return;
    }
    const struct model_value *value = retold_get(node, *db, command->args[1]);
    if (value != NULL && (retelling->has_evicted[primary] ||
                          value->deadline.ms.low <= retold_wall_ms(node, happening->time))) {
        retold_witness(node, *db, command->args[1], happening->time);
        retold_set(node, *db, command->args[1], NULL, happening->time);
    }
}

static void tell_delivery(struct retelling *retelling, const struct happening *happening)
{
    const struct history_command *command = happening->record;
    int replica = happening->link->replica;
    follow_select(command->args, command->count, &retelling->delivered_dbs[replica]);
    struct model_call call = {.command = model_command_find(command->args, command->count),
                              .db = retelling->delivered_dbs[replica],
                              .args = command->args,
                              .count = command->count};
    retold_apply(&retelling->nodes[replica], retelling->model,
                 (struct model_request){
                     .calls = &call, .count = call.command != NULL, .is_replicated = true},
                 happening->time, happening->time);
}

static void tell_sync(struct retelling *retelling, const struct happening *happening)
{
    const struct history_link *link = happening->link;
    struct retold_keyspace *replica = &retelling->nodes[link->replica];
    retold_change_node(replica, replica->clock, true, happening->time);
    if (link->full && link->primary != link->replica) {
        retold_replace(replica, &retelling->nodes[link->primary], happening->time);
    }
}

static void tell_gap(struct retelling *retelling, const struct happening *happening)
{
    retold_forget(&retelling->nodes[happening->link->replica], SLICE(""), happening->time);
}

static void tell_node_event(struct retelling *retelling, const struct history_event *event)
{
    struct retold_keyspace *node = &retelling->nodes[event->node];
    switch (event->kind) {
    case EVENT_START:
        if (retelling->has_started[event->node]) {
            retold_forget(node, SLICE(""), event->start);
        }
        retelling->has_started[event->node] = true;
        retold_change_node(node, node->clock, event->peer != NO_NODE, event->start);
        break;
    case EVENT_PROMOTE:
    case EVENT_FOLLOW:
        retold_change_node(node, node->clock, event->kind == EVENT_FOLLOW, event->start);
        break;
    case EVENT_CLOCK:
        retold_change_node(node, event, node->is_replica, event->start);
        break;
    case EVENT_KILL:
    case EVENT_STOP:
    case EVENT_CRASH:
    case EVENT_POWER_LOSS:
        retold_replace(node, NULL, event->start);
        break;
    default:
        break;
    }
}

static void tell_event(struct retelling *retelling, const struct happening *happening)
{
    const struct history_event *event = happening->record;
    if (event->kind == EVENT_UNRECORDED) {
        for (size_t node = 0; node < retelling->history->nodes.count; node++) {
            retold_forget(&retelling->nodes[node], event->text, event->start);
        }
    } else if (event->node >= 0) {
        tell_node_event(retelling, event);
    }
}

static void expect(struct retelling *retelling, struct happening happening)
{
    if (happening.time != TIME_NEVER) {
        happening.order = retelling->happenings.count;
        ARRAY_PUSH(&retelling->happenings, happening);
    }
}

static void expect_operation(struct retelling *retelling, const struct history_operation *operation)
{
    const struct slice *args = operation->args;
    const struct model_command *command = model_command_find(args, operation->count);
    if (operation->count > 2 && slice_is(args[0], "script") && slice_is(args[1], "load")) {
        model_add_script(retelling->model, args[2]);
    } else if (operation->count > 2 && slice_is(args[0], "eval")) {
        model_add_script(retelling->model, args[1]);
    }
    bool has_waited = command != NULL && (command->flags & MODEL_BLOCKS) != 0 &&
                      operation->reply != NULL && !slice_is(operation->reply->text, "queued");
    expect(retelling, (struct happening){has_waited ? operation->end : operation->start,
                                         .tell = tell_operation, .record = operation});
}

static void expect_all(struct retelling *retelling)
{
    const struct history *history = retelling->history;
    ARRAY_EACH(event, &history->events) {
        expect(retelling, (struct happening){event->start, .tell = tell_event, .record = event});
    }
    ARRAY_EACH(operation, &history->operations) {
        expect_operation(retelling, operation);
    }
    ARRAY_EACH(link, &history->links) {
        expect(retelling, (struct happening){link->start, .tell = tell_sync, .link = link});
        expect(retelling,
               (struct happening){link->unrecorded_from, .tell = tell_gap, .link = link});
        ARRAY_EACH(command, &link->commands) {
            expect(retelling, (struct happening){command->seen, 0, tell_sending, command, link});
            expect(retelling,
                   (struct happening){command->delivered, 0, tell_delivery, command, link});
        }
    }
    ARRAY_EACH(sample, &history->samples) {
        retelling->has_evicted[sample->node] |= sample->evicted_keys > 0;
    }
}

static int by_time(const void *a, const void *b)
{
    const struct happening *first = a;
    const struct happening *second = b;
    return first->time != second->time ? COMPARE(first->time, second->time)
                                       : COMPARE(first->order, second->order);
}

struct lives lives_retell(const struct history *history)
{
    struct lives lives = {0};
    struct retelling retelling = {history, model_new(), .session_indexes = json_object()};
    for (int node = 0; node < (int)history->nodes.count; node++) {
        retelling.nodes[node] =
            (struct retold_keyspace){.history = history, .lives = &lives, .node = node};
    }
    expect_all(&retelling);
    if (retelling.happenings.count > 0) {
        qsort(retelling.happenings.items, retelling.happenings.count, sizeof(struct happening),
              by_time);
    }
    ARRAY_EACH(happening, &retelling.happenings) {
        happening->tell(&retelling, happening);
    }
    int64_t end = history_duration(history);
    for (size_t node = 0; node < history->nodes.count; node++) {
        retold_finish(&retelling.nodes[node], end);
    }
    ARRAY_EACH(session, &retelling.sessions) {
        ARRAY_FREE(&session->calls);
    }
    ARRAY_FREE(&retelling.sessions);
    ARRAY_FREE(&retelling.happenings);
    json_decref(retelling.session_indexes);
    model_free(retelling.model);
    return lives;
}

void lives_free(struct lives *lives)
{
    ARRAY_FREE(&lives->spans);
    arena_free(&lives->names);
}
