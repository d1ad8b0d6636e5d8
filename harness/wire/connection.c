#include "harness/wire/connection.h"

#include <errno.h>

#include "base/contract.h"
#include "base/words.h"
#include "harness/history/describe.h"
#include "harness/wire/dialogue.h"
#include "harness/wire/proxy.h"
#include "harness/wire/queue.h"
#include "harness/wire/reply.h"
#include "proto/encode.h"
#include "proto/request.h"

#define READ_SIZE (16 * KIB)
#define MAX_REPLY (1 * GIB)

struct waiter {
    reply_handler *handler;
    void *context;
    struct mono_time sent;
    int64_t timeout_us;
};

struct connection {
    bool is_inline;
    struct connection_request request;
    struct buffer login;       /* the AUTH command, or empty */
    const struct stage *stage; /* for a node of a run, whose password may change */
    message_handler *on_message;
    void *context;

    struct socket *socket;
    struct timer *timer;
    struct mono_time heard;
    struct error failure; /* of the last attempt to connect */
    struct buffer input;
    struct buffer output;
    size_t recorded_output; /* how many bytes at its front need no more recording */
    struct request_parser parser;
    struct dialogue dialogue;
    struct buffer waiters;

    bool awaits_login;
    bool is_in_handler;
    bool is_freed;
};

static void disconnect(struct connection *connection, bool is_by_choice)
{
    dialogue_end(&connection->dialogue, is_by_choice);
    socket_close(connection->socket);
    connection->socket = NULL;
    timer_stop(connection->timer);
    buffer_clear(&connection->input);
    buffer_clear(&connection->output);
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
    disconnect(connection, true);
    timer_free(connection->timer);
    buffer_free(&connection->login);
    buffer_free(&connection->input);
    buffer_free(&connection->output);
    request_parser_reset(&connection->parser);
    buffer_free(&connection->waiters);
    free(connection);
}

/* Follows every handler. False if it freed the connection. */
static bool leave_handler(struct connection *connection)
{
    connection->is_in_handler = false;
    if (connection->is_freed) {
        connection_free(connection);
        return false;
    }
    return true;
}

static bool answer_first(struct connection *connection, struct buffer *waiters,
                         const struct resp_value *reply, const struct error *error)
{
    struct waiter waiter = *QUEUE_FIRST(waiters, struct waiter);
    QUEUE_POP(waiters, struct waiter);
    connection->is_in_handler = true;
    if (waiter.handler != NULL) {
        waiter.handler(waiter.context, reply, error);
    }
    return leave_handler(connection);
}

static void fail(struct connection *connection, struct error error)
{
    struct buffer failed = connection->waiters;
    connection->waiters = (struct buffer){0};
    disconnect(connection, false);
    while (failed.length > 0 && answer_first(connection, &failed, NULL, &error)) {
    }
    buffer_free(&failed);
}

size_t connection_waiting(const struct connection *connection)
{
    return QUEUE_COUNT(&connection->waiters, struct waiter);
}

bool connection_is_flushed(const struct connection *connection)
{
    return connection->output.length == 0;
}

static const struct waiter *first_waiter(const struct connection *connection)
{
    return QUEUE_FIRST(&connection->waiters, struct waiter);
}

static void watch_deadline(struct connection *connection)
{
    if (connection_waiting(connection) == 0 || first_waiter(connection)->timeout_us == 0) {
        timer_stop(connection->timer);
        return;
    }
    const struct waiter *first = first_waiter(connection);
    struct mono_time now = host_now(connection->request.host);
    int64_t waited_us = MIN(mono_elapsed(first->sent, now), mono_elapsed(connection->heard, now));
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
        dialogue_end(&connection->dialogue, true);
    }
    fail(connection, connection->failure);
}

/* A command enters the history with its first byte: one that never left cannot have run. */
static void record_written(struct connection *connection, size_t written, int64_t start)
{
    while (connection->recorded_output < written) {
        struct slice rest =
            slice_skip(buffer_slice(&connection->output), connection->recorded_output);
        struct request request;
        struct error error;
        enum parse_status status = request_parse(&connection->parser, rest, &request, &error);
        REQUIRE(status == PARSE_DONE);
        dialogue_request(&connection->dialogue, request.args, request.count, start);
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
    const struct stage *stage = connection->dialogue.stage;
    int64_t start = stage != NULL ? stage_time_us(stage) : 0;
    struct io_result result =
        socket_write(connection->socket, buffer_slice(&connection->output), error);
    if (stage != NULL) {
        record_written(connection, result.count, start);
    }
    buffer_consume(&connection->output, result.count);
    watch_socket(connection);
    return result.status != IO_FAILED;
}

/* The server's own words are left out: they may quote the command. A node of a run may have lost
 * its password to a user's program, so there each command speaks for itself. */
static bool take_login_reply(struct connection *connection, const struct resp_value *reply)
{
    connection->awaits_login = false;
    bool is_unready = reply_has_code(reply, "loading masterdown");
    if (reply->type != RESP_ERROR || (connection->stage != NULL && !is_unready)) {
        return true;
    }
    struct error error;
    error_format(&error, 0,
                 is_unready ? "it takes no password until it has its data"
                            : "it refused the user name or password, or takes none");
    error.system_code = is_unready ? EAGAIN : EACCES;
    fail(connection, error);
    return false;
}

/* False if the connection has ended. */
static bool deliver(struct connection *connection, const struct resp_value *value)
{
    if (connection->awaits_login) {
        return take_login_reply(connection, value);
    }
    enum response_kind kind = dialogue_response(&connection->dialogue, value);
    if (kind == RESPONSE_REPLY) {
        return answer_first(connection, &connection->waiters, value, NULL);
    }
    if (kind == RESPONSE_UNASKED) {
        dialogue_complain_of_unasked(&connection->dialogue);
    }
    connection->is_in_handler = true;
    if (kind == RESPONSE_MESSAGE && connection->on_message != NULL) {
        connection->on_message(connection->context, value);
    }
    return leave_handler(connection);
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
        dialogue_complain_of_bytes(&connection->dialogue, &error);
        error_prepend(&error, "it does not speak Redis's protocol");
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
        connection->heard = host_now(connection->request.host);
        deliver_replies(connection);
    } else if (status != IO_WAIT || !can_write) {
        fail(connection, error);
    }
}

static void set_login(struct connection *connection, struct slice user, struct slice password)
{
    buffer_clear(&connection->login);
    if (user.length > 0) {
        RESP_APPEND_COMMAND(&connection->login, SLICE("AUTH"), user, password);
    } else if (password.length > 0) {
        RESP_APPEND_COMMAND(&connection->login, SLICE("AUTH"), password);
    }
}

static void dial(struct connection *connection)
{
    const struct connection_request *request = &connection->request;
    if (connection->stage != NULL) {
        const char *password = stage_password(connection->stage, connection->dialogue.node);
        set_login(connection, SLICE(""), slice_of(password != NULL ? password : ""));
    }
    buffer_append(&connection->output, buffer_slice(&connection->login));
    connection->recorded_output = connection->login.length;
    connection->awaits_login = connection->login.length > 0;
    connection->socket =
        host_connect(request->host, &request->address, request->tls, &connection->failure);
    if (connection->socket != NULL) {
        connection->socket->on_ready = on_ready;
        connection->socket->context = connection;
    }
}

static void append_line(struct buffer *out, const struct slice *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append_word(out, args[i]);
        buffer_append_text(out, i + 1 < count ? " " : "\r\n");
    }
}

void connection_send(struct connection *connection, const struct slice *args, size_t count,
                     reply_handler *handler, void *context)
{
    bool is_first = connection_waiting(connection) == 0;
    QUEUE_PUSH(&connection->waiters, struct waiter, handler, context,
               host_now(connection->request.host), connection->request.timeout_us);
    if (is_first && connection->socket == NULL) {
        dial(connection);
    }
    (connection->is_inline ? append_line : resp_append_command)(&connection->output, args, count);
    if (connection->dialogue.stage == NULL) {
        dialogue_request(&connection->dialogue, args, count, 0);
    }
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

void connection_set_timeout(struct connection *connection, int64_t timeout_us)
{
    connection->request.timeout_us = timeout_us;
}

void connection_set_inline(struct connection *connection, bool is_inline)
{
    connection->is_inline = is_inline;
}

void connection_listen(struct connection *connection, message_handler *handler, void *context)
{
    connection->on_message = handler;
    connection->context = context;
}

struct connection *connection_open(const struct connection_request *request)
{
    struct connection *connection = NEW(struct connection);
    *connection = (struct connection){
        .request = *request,
        .heard = host_now(request->host),
        .timer = timer_new(request->host, on_timer, connection),
        .parser = REQUEST_PARSER_DEFAULTS,
    };
    set_login(connection, request->user, request->password);
    return connection;
}

struct connection *connection_new(struct stage *stage, size_t node, int64_t client,
                                  int64_t timeout_us)
{
    struct connection *connection = connection_open(&(struct connection_request){
        .host = stage->host,
        .address = stage->cluster->ops->address(stage->cluster, node),
        .tls = stage->cluster->uses_tls,
        .timeout_us = timeout_us,
    });
    if (client != UNRECORDED && stage->nodes[node].own_client_port != 0) {
        address_set(&connection->request.address, SLICE(PROXY_HOST),
                    stage->nodes[node].own_client_port);
    }
    connection->stage = stage;
    connection->dialogue = (struct dialogue){
        .stage = client != UNRECORDED ? stage : NULL, .client = (int)client, .node = node};
    return connection;
}
