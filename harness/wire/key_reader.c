/* Reads each key's type and deadline, between two readings of the node's clock. */
#include <stdio.h>

#include "harness/wire/key_reading.h"
#include "harness/wire/reply.h"

/* False if the reader has failed, now or before. */
static bool take(struct key_reader *reader, const char *command, const struct resp_value *reply,
                 const struct error *error, bool is_expected)
{
    if (!reader->has_failed && reply == NULL) {
        reader->error = *error;
    } else if (!reader->has_failed && !is_expected) {
        reply_reject(reply, command, &reader->error);
    }
    reader->has_failed |= reply == NULL || !is_expected;
    return !reader->has_failed;
}

static reply_handler on_time;

/* Ends every handler. */
static void proceed(struct key_reader *reader)
{
    if (connection_waiting(reader->connection) > 0) {
        return;
    }
    if (!reader->is_closing && !reader->has_failed) {
        reader->is_closing = true;
        CONNECTION_SEND(reader->connection, on_time, reader, SLICE("TIME"));
        return;
    }
    for (size_t i = 0; reader->batch != NULL && i < reader->batch->count; i++) {
        reader->batch->states[i].before_ms = reader->first_time_us / MILLISECOND;
        reader->batch->states[i].after_ms = reader->last_time_us / MILLISECOND;
    }
    reader->on_done(reader);
}

static bool take_time(struct key_reader *reader, const struct resp_value *reply,
                      const struct error *error)
{
    return take(reader, "TIME", reply, error, reply_read_time(reply, &reader->last_time_us));
}

static void on_time(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reader *reader = context;
    if (take_time(reader, reply, error) && !reader->is_closing) {
        reader->first_time_us = reader->last_time_us;
    }
    proceed(reader);
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reading *reading = context;
    bool is_expected =
        reply != NULL &&
        (reply->type != RESP_ERROR ||
         reply_has_code(reply, reading->takes_errors ? "err nogroup wrongtype" : "wrongtype"));
    if (take(reading->reader, reading->command, reply, error, is_expected)) {
        reading->handler(reading, reply);
    }
    proceed(reading->reader);
}

void reading_ask(struct key_reading *reading, const struct slice *args, size_t count,
                 reading_handler *handler)
{
    reading->handler = handler;
    reading->state->pages++;
    snprintf(reading->command, sizeof reading->command, "%.*s", SLICE_ARGS(args[0]));
    connection_send(reading->reader->connection, args, count, on_reply, reading);
}

static void on_type(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reading *reading = context;
    if (take(reading->reader, "TYPE", reply, error, reply != NULL && reply->type == RESP_STATUS) &&
        !slice_is(reply->text, "none")) {
        snprintf(reading->state->type, TYPE_NAME_SIZE, "%.*s", SLICE_ARGS(reply->text));
    }
    proceed(reading->reader);
}

static void on_deadline(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reading *reading = context;
    struct key_state *state = reading->state;
    const char *command = reading->reader->tells_deadlines ? "PEXPIRETIME" : "PTTL";
    if (take(reading->reader, command, reply, error,
             reply != NULL && reply->type == RESP_INTEGER)) {
        state->deadline_ms = MAX(reply->integer, NO_DEADLINE);
        if (reply->integer < NO_DEADLINE) {
            state->type[0] = '\0';
        } else if (state->type[0] != '\0') {
            read_value(reading);
        }
    }
    proceed(reading->reader);
}

/* The TTL was read between the last TIME and this one, each rounded to a millisecond. */
static void on_time_after_ttl(void *context, const struct resp_value *reply,
                              const struct error *error)
{
    struct key_reading *reading = context;
    struct key_reader *reader = reading->reader;
    struct key_state *state = reading->state;
    int64_t earlier_us = reader->last_time_us;
    if (take_time(reader, reply, error) && state->deadline_ms != NO_DEADLINE) {
        int64_t now_ms = reader->last_time_us / MILLISECOND;
        state->deadline_ms = MIN(state->deadline_ms, INT64_MAX - now_ms) + now_ms;
        state->error_ms = llabs(reader->last_time_us - earlier_us) / MILLISECOND + 2;
    }
    proceed(reader);
}

void key_reader_read(struct key_reader *reader, const struct slice *keys, size_t count,
                     struct batch *batch)
{
    struct connection *connection = reader->connection;
    *batch = (struct batch){.count = count};
    batch->states = ARENA_NEW(&batch->arena, struct key_state, count);
    struct key_reading *readings = ARENA_NEW(&batch->arena, struct key_reading, count);
    reader->batch = batch;
    reader->is_closing = false;
    CONNECTION_SEND(connection, on_time, reader, SLICE("TIME"));
    for (size_t i = 0; i < count; i++) {
        struct key_reading *reading = &readings[i];
        *reading = (struct key_reading){reader, arena_copy(&batch->arena, keys[i]),
                                        &batch->states[i], .cursor = "0"};
        reading->state->key = reading->key;
        CONNECTION_SEND(connection, on_type, reading, SLICE("TYPE"), keys[i]);
        if (reader->tells_deadlines) {
            CONNECTION_SEND(connection, on_deadline, reading, SLICE("PEXPIRETIME"), keys[i]);
        } else {
            CONNECTION_SEND(connection, on_deadline, reading, SLICE("PTTL"), keys[i]);
            CONNECTION_SEND(connection, on_time_after_ttl, reading, SLICE("TIME"));
        }
    }
}

/* Only a server that lacks the command answers a well-formed one with a plain ERR. Any other error
 * shows when keys are read. */
static bool is_known(struct key_reader *reader, const struct resp_value *reply,
                     const struct error *error)
{
    return take(reader, "", reply, error, true) && !reply_has_code(reply, "err");
}

static void on_key_probe(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reader *reader = context;
    reader->tells_deadlines = is_known(reader, reply, error);
    proceed(reader);
}

static void on_field_probe(void *context, const struct resp_value *reply, const struct error *error)
{
    struct key_reader *reader = context;
    reader->has_field_ttls = is_known(reader, reply, error);
    proceed(reader);
}

void key_reader_probe(struct key_reader *reader)
{
    const struct slice key = SLICE("lapse:probe");
    reader->is_closing = true;
    CONNECTION_SEND(reader->connection, on_key_probe, reader, SLICE("PEXPIRETIME"), key);
    CONNECTION_SEND(reader->connection, on_field_probe, reader, SLICE("HPEXPIRETIME"), key,
                    SLICE("FIELDS"), SLICE("1"), key);
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        ARRAY_FREE(&batch->states[i].elements);
    }
    arena_free(&batch->arena);
    *batch = (struct batch){0};
}
