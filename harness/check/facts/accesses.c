/* Turns the clients' operations and the streams into accesses, following MULTI and SELECT. */
#include "base/number.h"
#include "harness/check/facts/facts.h"
#include "harness/check/model/decode.h"

struct session {
    int connection;
    int db;
    bool in_transaction;
    ARRAY(size_t) queue;
};

struct reader {
    struct facts *facts;
    struct decoding decoding;
};

/* Without the epoch, a Unix time cannot be placed in the run. */
static void blur(struct deadline *deadline)
{
    if (deadline->kind == DEADLINE_AT) {
        deadline->ms = (struct range){-FAR_AWAY, FAR_AWAY};
    }
}

static void add(struct reader *reader, const struct slice *args, size_t count,
                const struct resp_value *reply, int *db)
{
    struct decoding *decoding = &reader->decoding;
    int64_t number;
    if (count == 2 && slice_is(args[0], "select")) {
        bool works = (reply == NULL || reply->type != RESP_ERROR) && parse_int64(args[1], &number);
        *db = works ? (int)number : *db;
        return;
    }
    decoding->args = args;
    decoding->count = count;
    decoding->reply = reply;
    decoding->origin.db = *db;
    decode(decoding);
    ARRAY_EACH(access, &decoding->accesses) {
        if (reader->facts->history->epoch_us == 0) {
            blur(&access->deadline);
            blur(&access->saw.deadline);
        }
        if (access_writes(access) || access_observes(access)) {
            ARRAY_PUSH(&reader->facts->accesses, *access);
        }
    }
}

/* A node that could not store a write says so, but may keep it. */
static bool has_outcome(const struct history_operation *operation)
{
    const struct resp_value *reply = operation->reply;
    return operation->end != TIME_NEVER &&
           (reply == NULL || reply->type != RESP_ERROR ||
            !slice_starts_with(reply->text, "MISCONF Errors writing to the AOF"));
}

static void place_operation(struct reader *reader, size_t index)
{
    const struct facts *facts = reader->facts;
    const struct history_operation *operation = &facts->history->operations.items[index];
    int64_t end = operation->end;
    if (end == TIME_NEVER) {
        end = MIN(spells_process_end(&facts->spells, operation->node, operation->start),
                  facts->duration);
    }
    reader->decoding.origin = (struct access){
        .node = operation->node,
        .link = NO_LINK,
        .spell = spells_find(&facts->spells, operation->node, operation->start, end),
        .certain = has_outcome(operation),
        .source = index,
        .answer = index,
        .start = operation->start,
        .end = end,
        .wall = clock_range(&facts->nodes[operation->node].clock, operation->start, end),
    };
}

static void run_transaction(struct reader *reader, struct session *session,
                            const struct resp_value *replies)
{
    const struct history *history = reader->facts->history;
    if (replies != NULL &&
        (replies->type != RESP_ARRAY || replies->count != session->queue.count)) {
        return;
    }
    for (size_t i = 0; i < session->queue.count; i++) {
        const struct history_operation *queued =
            &history->operations.items[session->queue.items[i]];
        reader->decoding.origin.source = session->queue.items[i];
        add(reader, queued->args, queued->count, reply_item(replies, i), &session->db);
    }
}

static void read_operation(struct reader *reader, struct session *session, size_t index)
{
    const struct history_operation *operation = &reader->facts->history->operations.items[index];
    const struct resp_value *reply = has_outcome(operation) ? operation->reply : NULL;
    struct slice name = operation->args[0];
    bool has_failed = reply != NULL && reply->type == RESP_ERROR;
    if (operation->connection != session->connection || slice_is(name, "reset")) {
        *session = (struct session){.connection = operation->connection, .queue = session->queue};
    }
    session->db = operation->db != 0 ? operation->db : session->db;
    place_operation(reader, index);

    if (!session->in_transaction) {
        session->in_transaction = slice_is(name, "multi") && !has_failed;
        session->queue.count = 0;
        add(reader, operation->args, operation->count, reply, &session->db);
    } else if (slice_is_among(name, "exec discard")) {
        session->in_transaction = false;
        if (slice_is(name, "exec")) {
            run_transaction(reader, session, reply);
        }
    } else if (!has_failed) {
        ARRAY_PUSH(&session->queue, index);
    }
}

static void read_operations(struct reader *reader)
{
    const struct history *history = reader->facts->history;
    size_t count = history->clients.count * history->nodes.count;
    struct session *sessions = allocate_zeroed(count + 1, sizeof *sessions);
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        size_t session = (size_t)operation->client * history->nodes.count + (size_t)operation->node;
        read_operation(reader, &sessions[session], i);
    }
    for (size_t i = 0; i < count; i++) {
        ARRAY_FREE(&sessions[i].queue);
    }
    free(sessions);
}

/* The command with which a unit takes effect. A unit that was cut short has none. */
static const struct history_command *end_of_unit(const struct history_link *link, size_t first)
{
    const struct history_command *commands = link->commands.items;
    if (!slice_is(commands[first].args[0], "multi")) {
        return &commands[first];
    }
    for (size_t i = first; i < link->commands.count; i++) {
        if (slice_is(commands[i].args[0], "exec")) {
            return &commands[i];
        }
    }
    return NULL;
}

/* A stream that resumes need not name its database again, so until it does, any may be meant. */
static void read_link(struct reader *reader, size_t index)
{
    const struct facts *facts = reader->facts;
    const struct history_link *link = &facts->history->links.items[index];
    const struct history_command *unit = NULL;
    int db = ANY_DB;
    for (size_t i = 0; i < link->commands.count; i++) {
        const struct history_command *command = &link->commands.items[i];
        unit = unit == NULL || unit < command ? end_of_unit(link, i) : unit;
        if (unit == NULL || unit->delivered == TIME_NEVER) {
            return;
        }
        int64_t applied = MIN(link_time_acknowledged(link, unit->offset), facts->duration);
        applied = MAX(applied, unit->delivered);
        reader->decoding.origin = (struct access){
            .node = link->replica,
            .link = (int)index,
            .spell = NO_SPELL,
            .certain = true,
            .source = i,
            .offset = unit->offset,
            .start = unit->delivered,
            .end = applied,
            .wall = clock_range(&facts->nodes[link->replica].clock, unit->delivered, applied),
        };
        add(reader, command->args, command->count, NULL, &db);
    }
}

void facts_decode_accesses(struct facts *facts)
{
    struct reader reader = {.facts = facts, .decoding.arena = &facts->arena};
    ARRAY_RESERVE(&facts->accesses, facts->history->operations.count);
    read_operations(&reader);
    for (size_t i = 0; i < facts->links.count; i++) {
        if (facts->links.items[i].from != TIME_NEVER) {
            read_link(&reader, i);
        }
    }
    ARRAY_FREE(&reader.decoding.accesses);
}
