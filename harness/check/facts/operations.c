/* Turns the clients' operations into units, following SELECT and MULTI on each connection. */
#include "base/number.h"
#include "harness/check/facts/migrations.h"
#include "harness/check/facts/unanswered.h"
#include "harness/check/facts/units.h"

struct session {
    int db;
    size_t multi; /* the operation that opened a transaction, or NO_OPERATION */
    ARRAY(size_t) queue;
    int64_t unanswered_until; /* of the last command that it left unanswered, or 0 */
};

struct reader {
    struct facts *facts;
    call_array calls;
    struct keys connections; /* numbers the sessions */
    ARRAY(struct session) sessions;
};

/* A node that could not store a write says so, but may keep it. */
static bool has_outcome(const struct history_operation *operation)
{
    const struct resp_value *reply = operation->reply;
    return operation->end != TIME_NEVER &&
           (reply == NULL || reply->type != RESP_ERROR ||
            !slice_starts_with(reply->text, "MISCONF Errors writing to the AOF"));
}

static bool is_error(const struct resp_value *reply)
{
    return reply != NULL && reply->type == RESP_ERROR;
}

static bool has_database(const struct facts *facts, int node, int db)
{
    const char *count = facts->is_cluster ? facts_setting(facts, node, "cluster-databases", "1")
                                          : facts_setting(facts, node, "databases", "16");
    int64_t databases;
    return !parse_int64(slice_of(count), &databases) || db < databases;
}

static void add_call(struct reader *reader, struct session *session, size_t index, size_t answer,
                     const struct resp_value *reply)
{
    const struct history_operation *operation = &reader->facts->history->operations.items[index];
    int db = session->db;
    reader->facts->places[index].db = db;
    reader->facts->places[index].answer = answer;
    if (unit_selects(operation->args, operation->count, &db)) {
        bool is_done =
            reply != NULL ? !is_error(reply) : has_database(reader->facts, operation->node, db);
        session->db = is_done ? db : session->db;
        return;
    }
    const struct model_command *command = model_command_find(operation->args, operation->count);
    ARRAY_PUSH(&reader->calls, (struct model_call){.command = command,
                                                   .db = db,
                                                   .args = operation->args,
                                                   .count = operation->count,
                                                   .reply = reply});
}

static int64_t end_of(struct reader *reader, size_t index)
{
    const struct facts *facts = reader->facts;
    const struct history_operation *operation = &facts->history->operations.items[index];
    struct session *session = &reader->sessions.items[facts->places[index].session];
    /* A long pipeline ends as one, so it is worked out once. */
    if (operation->end == TIME_NEVER && session->unanswered_until <= operation->start) {
        session->unanswered_until = unanswered_until(facts, index);
    }
    return operation->end == TIME_NEVER ? session->unanswered_until : operation->end;
}

static void add_unit(struct reader *reader, size_t first, size_t answer)
{
    struct facts *facts = reader->facts;
    const struct history_operation *operation = &facts->history->operations.items[answer];
    struct unit shell = unit_at(facts, operation->node, operation->start, end_of(reader, answer));
    shell.first = first;
    shell.answer = answer;
    shell.is_certain = has_outcome(operation);
    shell.is_transaction = first != answer;
    shell.is_transfer = slice_is(operation->args[0], "restore-asking");
    struct unit *unit = unit_new(facts, &shell, &reader->calls);
    reader->calls.count = 0;
    if (unit == NULL) {
        return;
    }
    ARRAY_PUSH(&facts->units, unit);
    for (size_t i = 0; i < unit->key_count && unit->writes; i++) {
        facts->keys.all.items[unit->keys[i]].asked_of |= UINT64_C(1)
                                                         << facts->nodes[unit->node].shard;
    }
}

static void run_transaction(struct reader *reader, struct session *session, size_t exec,
                            const struct resp_value *replies)
{
    if (replies != NULL &&
        (replies->type != RESP_ARRAY || replies->count != session->queue.count)) {
        return;
    }
    for (size_t i = 0; i < session->queue.count; i++) {
        add_call(reader, session, session->queue.items[i], exec,
                 replies != NULL ? &replies->items[i] : NULL);
    }
    add_unit(reader, session->queue.count > 0 ? session->queue.items[0] : session->multi, exec);
}

static struct session *session_of(struct reader *reader, const struct history_operation *operation)
{
    int identity[] = {operation->client, operation->node, operation->connection};
    struct slice name = {(const char *)identity, sizeof identity};
    int number = keys_find(&reader->connections, 0, name);
    if (number == NO_KEY) {
        number = keys_number(&reader->connections, 0, arena_copy(&reader->facts->arena, name));
        ARRAY_PUSH(&reader->sessions, (struct session){.multi = NO_OPERATION});
    }
    return &reader->sessions.items[number];
}

static void read_operation(struct reader *reader, size_t index)
{
    const struct history_operation *operation = &reader->facts->history->operations.items[index];
    const struct resp_value *reply = has_outcome(operation) ? operation->reply : NULL;
    struct session *session = session_of(reader, operation);
    struct slice name = operation->args[0];
    session->db = operation->db != 0 ? operation->db : session->db;
    reader->facts->places[index] =
        (struct place){(int)(session - reader->sessions.items), session->db,
                       is_error(reply) ? index : NO_OPERATION};

    if (slice_is(name, "reset")) {
        session->db = 0;
        session->multi = NO_OPERATION;
    } else if (session->multi == NO_OPERATION && slice_is(name, "multi")) {
        session->multi = is_error(reply) ? NO_OPERATION : index;
        session->queue.count = 0;
    } else if (session->multi == NO_OPERATION && migration_read(reader->facts, index)) {
        reader->facts->places[index].answer = index;
    } else if (session->multi == NO_OPERATION) {
        add_call(reader, session, index, index, reply);
        add_unit(reader, index, index);
    } else if (slice_is_among(name, "exec discard")) {
        if (slice_is(name, "exec")) {
            run_transaction(reader, session, index, reply);
        }
        session->multi = NO_OPERATION;
    } else if (!is_error(reply)) {
        ARRAY_PUSH(&session->queue, index);
    }
}

void units_read_operations(struct facts *facts)
{
    struct reader reader = {.facts = facts};
    size_t count = facts->history->operations.count;
    facts->places = ARENA_NEW(&facts->arena, struct place, count);
    ARRAY_RESERVE(&facts->units, count);
    for (size_t i = 0; i < count; i++) {
        read_operation(&reader, i);
    }
    facts->session_count = reader.sessions.count;
    ARRAY_EACH(session, &reader.sessions) {
        ARRAY_FREE(&session->queue);
    }
    ARRAY_FREE(&reader.sessions);
    ARRAY_FREE(&reader.calls);
    keys_free(&reader.connections);
}
