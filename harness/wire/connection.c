#include "harness/wire/connection.h"

#include "base/contract.h"
#include "harness/history/describe.h"
#include "proto/encode.h"
#include "proto/request.h"

#define READ_SIZE (16 * KIB)
#define MAX_REPLY (1 * GIB)

struct waiter {
    reply_handler *handler;
    void *context;
    struct mono_time sent;
    int64_t timeout_us;
    bool takes_push; /* in RESP3, SUBSCRIBE and its kin are answered by one */
    size_t operation;
};

struct waiters {
    ARRAY(struct waiter) list;
    size_t answered; /* how many at the front are done with */
    size_t recorded; /* how many at the front are in the history */
};

struct connection {
    struct stage *stage;
    size_t node;
    int client;
    int number;
    int64_t timeout_us;

    struct socket *socket;
    struct timer *timer;
    struct error failure; /* of the last attempt to connect */
    struct buffer input;
    struct buffer output;
    size_t recorded_output; /* how many bytes at its front belong to recorded commands */
    struct request_parser parser;
    struct waiters waiters;

    bool is_signing_in;
    bool is_in_handler;
    bool is_freed;
};

static void disconnect(struct connection *connection)
{
    socket_close(connection->socket);
    connection->socket = NULL;
    timer_stop(connection->timer);
    buffer_clear(&connection->input);
    buffer_clear(&connection->output);
    connection->recorded_output = 0;
}

void connection_free(struct connection *connection)
{
    if (connection == NULL) {
        return;
    }
    connection->is_freed = true;
    if (connection->is_in_handler) {
        return;
    }
    socket_close(connection->socket);
    timer_free(connection->timer);
    buffer_free(&connection->input);
    buffer_free(&connection->output);
    request_parser_reset(&connection->parser);
    ARRAY_FREE(&connection->waiters.list);
    free(connection);
}

/* False if the handler freed the connection. */
static bool answer(struct connection *connection, struct waiter waiter,
                   const struct resp_value *reply, const struct error *error)
{
    if (waiter.handler != NULL) {
        connection->is_in_handler = true;
        waiter.handler(waiter.context, reply, error);
        connection->is_in_handler = false;
    }
    if (connection->is_freed) {
        connection_free(connection);
        return false;
    }
    return true;
}

static void fail(struct connection *connection, struct error error)
{
    struct waiters failed = connection->waiters;
    connection->waiters = (struct waiters){0};
    disconnect(connection);
    bool is_alive = true;
    for (size_t i = failed.answered; is_alive && i < failed.list.count; i++) {
        is_alive = answer(connection, failed.list.items[i], NULL, &error);
    }
    ARRAY_FREE(&failed.list);
}

size_t connection_waiting(const struct connection *connection)
{
    return connection->waiters.list.count - connection->waiters.answered;
}

static struct waiter *first_waiter(struct connection *connection)
{
    return &connection->waiters.list.items[connection->waiters.answered];
}

static void watch_deadline(struct connection *connection)
{
    if (connection_waiting(connection) == 0) {
        timer_stop(connection->timer);
        return;
    }
    const struct waiter *first = first_waiter(connection);
    int64_t waited_us = mono_elapsed(first->sent, host_now(connection->stage->host));
    timer_start(connection->timer, MAX(first->timeout_us - waited_us, 0));
}

static void on_timer(void *context)
{
    struct connection *connection = context;
    if (connection->socket != NULL) {
        struct buffer limit = {0};
        describe_duration(&limit, first_waiter(connection)->timeout_us);
        error_format(&connection->failure, 0, "no reply within %s", buffer_text(&limit));
        buffer_free(&limit);
    }
    fail(connection, connection->failure);
}

/* A command enters the history with its first byte: one that never left cannot have run. */
static void record_written(struct connection *connection, size_t written, int64_t start)
{
    struct waiters *waiters = &connection->waiters;
    while (connection->recorded_output < written) {
        struct slice rest =
            slice_skip(buffer_slice(&connection->output), connection->recorded_output);
        struct request request;
        struct error error;
        enum parse_status status = request_parse(&connection->parser, rest, &request, &error);
        REQUIRE(status == PARSE_DONE);
        struct history_operation operation = {
            .client = connection->client,
            .node = (int)connection->node,
            .connection = connection->number,
            .args = request.args,
            .count = request.count,
            .start = start,
        };
        waiters->list.items[waiters->recorded++].operation =
            history_invoke(connection->stage->history, &operation);
        connection->recorded_output += request.raw.length;
    }
    connection->recorded_output -= written;
}

static void watch_socket(struct connection *connection)
{
    socket_watch(connection->socket,
                 SOCKET_READABLE | (connection->output.length > 0 ? SOCKET_WRITABLE : 0U));
}

static bool flush(struct connection *connection, struct error *error)
{
    int64_t start = stage_time_us(connection->stage);
    struct io_result result =
        socket_write(connection->socket, buffer_slice(&connection->output), error);
    if (connection->client != UNRECORDED) {
        record_written(connection, result.count, start);
    }
    buffer_consume(&connection->output, result.count);
    watch_socket(connection);
    return result.status != IO_FAILED;
}

static struct waiter take_waiter(struct connection *connection)
{
    struct waiters *waiters = &connection->waiters;
    struct waiter waiter = waiters->list.items[waiters->answered++];
    size_t left = connection_waiting(connection);
    if (waiters->answered >= left) {
        memmove(waiters->list.items, first_waiter(connection), left * sizeof waiter);
        waiters->recorded -= MIN(waiters->recorded, waiters->answered);
        waiters->list.count = left;
        waiters->answered = 0;
    }
    return waiter;
}

static bool is_awaited(struct connection *connection, const struct resp_value *reply)
{
    const struct waiters *waiters = &connection->waiters;
    bool was_sent = connection->client == UNRECORDED ? connection_waiting(connection) > 0
                                                     : waiters->recorded > waiters->answered;
    return was_sent && (reply->type != RESP_PUSH || first_waiter(connection)->takes_push);
}

/* False if the handler freed the connection. */
static bool deliver(struct connection *connection, const struct resp_value *reply)
{
    if (connection->is_signing_in || !is_awaited(connection, reply)) {
        connection->is_signing_in = false;
        return true;
    }
    struct waiter waiter = take_waiter(connection);
    if (connection->client != UNRECORDED) {
        history_complete(connection->stage->history, waiter.operation,
                         stage_time_us(connection->stage), reply);
    }
    return answer(connection, waiter, reply, NULL);
}

static void deliver_replies(struct connection *connection)
{
    struct resp_value reply;
    size_t length;
    struct error error;
    enum parse_status status;
    while ((status = resp_parse(buffer_slice(&connection->input), &reply, &length, &error)) ==
           PARSE_DONE) {
        buffer_consume(&connection->input, length);
        bool is_alive = deliver(connection, &reply);
        resp_value_free(&reply);
        if (!is_alive) {
            return;
        }
    }
    if (status == PARSE_INVALID) {
        fail(connection, error);
    } else if (connection->input.length > MAX_REPLY) {
        error_format(&error, 0, "the reply is longer than %zu bytes", MAX_REPLY);
        fail(connection, error);
    } else {
        watch_deadline(connection);
    }
}

static void on_ready(void *context, unsigned events)
{
    struct connection *connection = context;
    struct error error;
    bool can_write =
        !(events & SOCKET_WRITABLE) || connection->output.length == 0 || flush(connection, &error);
    enum io_status status = IO_WAIT;
    if (events & SOCKET_READABLE) {
        /* An incomplete reply is parsed afresh after each read, so the reads grow with it. */
        status = socket_receive(connection->socket, &connection->input,
                                MAX(READ_SIZE, connection->input.length), &error);
    }
    if (status == IO_DONE) {
        deliver_replies(connection);
    } else if (status != IO_WAIT || !can_write) {
        fail(connection, error);
    }
}

static void dial(struct connection *connection)
{
    struct stage *stage = connection->stage;
    struct address address = stage->cluster->ops->address(stage->cluster, connection->node);
    connection->number = ++stage->connections;
    connection->socket =
        host_connect(stage->host, &address, stage->cluster->uses_tls, &connection->failure);
    if (connection->socket != NULL) {
        connection->socket->on_ready = on_ready;
        connection->socket->context = connection;
    }
    const char *password = stage_password(stage, connection->node);
    connection->is_signing_in = password != NULL;
    if (password != NULL) {
        RESP_APPEND_COMMAND(&connection->output, SLICE("AUTH"), slice_of(password));
        connection->recorded_output = connection->output.length;
    }
}

static bool is_subscription(struct slice name)
{
    size_t length = strlen("subscribe");
    return name.length >= length && slice_is(slice_skip(name, name.length - length), "subscribe");
}

void connection_send(struct connection *connection, const struct slice *args, size_t count,
                     reply_handler *handler, void *context)
{
    bool is_first = connection_waiting(connection) == 0;
    ARRAY_PUSH(&connection->waiters.list, (struct waiter){
                                              .handler = handler,
                                              .context = context,
                                              .sent = host_now(connection->stage->host),
                                              .timeout_us = connection->timeout_us,
                                              .takes_push = is_subscription(args[0]),
                                          });
    if (is_first && connection->socket == NULL) {
        dial(connection);
    }
    resp_append_command(&connection->output, args, count);
    if (connection->socket == NULL) {
        timer_start(connection->timer, 0);
    } else if (is_first) {
        /* A socket that fails here is ready in the next turn, and fails again. */
        flush(connection, &(struct error){0});
        watch_deadline(connection);
    } else {
        watch_socket(connection);
    }
}

struct connection *connection_new(struct stage *stage, size_t node, int64_t client,
                                  int64_t timeout_us)
{
    struct connection *connection = NEW(struct connection);
    *connection = (struct connection){
        .stage = stage,
        .node = node,
        .client = (int)client,
        .timeout_us = timeout_us,
        .timer = timer_new(stage->host, on_timer, connection),
        .parser = REQUEST_PARSER_DEFAULTS,
    };
    return connection;
}
