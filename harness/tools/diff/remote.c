#include "harness/tools/diff/remote.h"

#include <stdlib.h>

#include "host/system_host.h"

#define SILENCE_LIMIT (30 * SECOND)
#define READ_SIZE (64 * KIB)
#define MAX_REPLY (1 * GIB)

static void on_silence(void *context)
{
    struct remote *remote = context;
    remote->has_failed = true;
    error_format(&remote->failure, 0, "no reply within %d s", (int)(SILENCE_LIMIT / SECOND));
}

static void on_ready(void *context, unsigned events)
{
    (void)events;
    struct remote *remote = context;
    struct error *error = &remote->failure;
    bool has_sent = socket_send(remote->socket, &remote->output, error);
    /* An incomplete reply is parsed afresh after each read, so the reads grow with it. */
    enum io_status status = !has_sent ? IO_FAILED
                                      : socket_receive(remote->socket, &remote->input,
                                                       MAX(READ_SIZE, remote->input.length), error);
    remote->has_failed = status == IO_CLOSED || status == IO_FAILED;
    if (status == IO_DONE) {
        timer_start(remote->timer, SILENCE_LIMIT);
    }
}

static bool turn(struct remote *remote, struct error *error)
{
    return system_host_turn(remote->host) || error_set(error, "interrupted");
}

/* The socket is watched only here, so that one remote's turns leave the other's input alone. */
static bool await_input(struct remote *remote, struct error *error)
{
    size_t before = remote->input.length;
    bool is_running = true;
    timer_start(remote->timer, SILENCE_LIMIT);
    while (is_running && !remote->has_failed && remote->input.length == before) {
        socket_watch(remote->socket,
                     SOCKET_READABLE | (remote->output.length > 0 ? SOCKET_WRITABLE : 0U));
        is_running = turn(remote, error);
    }
    socket_watch(remote->socket, 0);
    timer_stop(remote->timer);
    if (remote->has_failed) {
        *error = remote->failure;
    }
    return is_running && !remote->has_failed;
}

const struct resp_value *remote_receive(struct remote *remote, struct error *error)
{
    resp_value_free(&remote->reply);
    for (;;) {
        size_t length;
        enum parse_status status =
            resp_parse(buffer_slice(&remote->input), &remote->reply, &length, error);
        if (status == PARSE_DONE) {
            buffer_consume(&remote->input, length);
            return &remote->reply;
        }
        remote->reply = (struct resp_value){0};
        if (status == PARSE_INVALID) {
            error_prepend(error, "it does not speak Redis's protocol");
            return NULL;
        }
        if (remote->input.length > MAX_REPLY) {
            error_format(error, 0, "a reply is longer than %zu GiB", MAX_REPLY / GIB);
            return NULL;
        }
        if (!await_input(remote, error)) {
            return NULL;
        }
    }
}

bool remote_reject(const struct resp_value *reply, const char *command, struct error *error)
{
    if (reply->type == RESP_ERROR) {
        return error_set(error, "it refused %s: %.*s", command, SLICE_ARGS(reply->text));
    }
    return error_set(error, "its reply to %s is not as Redis would give it", command);
}

const struct resp_value *remote_expect(struct remote *remote, const char *command,
                                       enum resp_type type, struct error *error)
{
    const struct resp_value *reply = remote_receive(remote, error);
    return reply != NULL && (reply->type == type || remote_reject(reply, command, error)) ? reply
                                                                                          : NULL;
}

static void set_flag(void *flag)
{
    *(bool *)flag = true;
}

bool remote_pause(struct remote *remote, int64_t duration_us, struct error *error)
{
    bool is_over = false;
    struct timer *timer = timer_new(remote->host, set_flag, &is_over);
    timer_start(timer, duration_us);
    while (!is_over && turn(remote, error)) {
    }
    timer_free(timer);
    return is_over;
}

/* The server's own words are left out: they may quote the command. */
static bool authenticate(struct remote *remote, struct slice user, struct slice password,
                         struct error *error)
{
    if (user.length > 0) {
        RESP_APPEND_COMMAND(&remote->output, SLICE("AUTH"), user, password);
    } else {
        RESP_APPEND_COMMAND(&remote->output, SLICE("AUTH"), password);
    }
    const struct resp_value *reply = remote_receive(remote, error);
    if (reply == NULL || reply->type != RESP_ERROR) {
        return reply != NULL;
    }
    return slice_starts_with(reply->text, "WRONGPASS")
               ? error_set(error, "the user name or password is wrong")
               : error_set(error, "it was given a password, and takes none");
}

/* The variable goes only to a node that asks for a password. */
static bool authenticate_if_asked(struct remote *remote, struct error *error)
{
    RESP_APPEND_COMMAND(&remote->output, SLICE("PING"));
    const struct resp_value *reply = remote_receive(remote, error);
    if (reply == NULL || reply->type != RESP_ERROR || !slice_starts_with(reply->text, "NOAUTH")) {
        return reply != NULL;
    }
    const char *password = getenv("REDISCLI_AUTH");
    if (password == NULL) {
        return error_set(error, "it needs a password: put one in its URL or in REDISCLI_AUTH");
    }
    return authenticate(remote, SLICE(""), slice_of(password), error);
}

bool remote_open(struct remote *remote, struct host *host, const struct endpoint *endpoint,
                 struct error *error)
{
    *remote = (struct remote){.host = host, .timer = timer_new(host, on_silence, remote)};
    remote->socket = host_connect(host, &endpoint->address, endpoint->tls, error);
    if (remote->socket == NULL) {
        return false;
    }
    remote->socket->on_ready = on_ready;
    remote->socket->context = remote;
    if (!endpoint->has_password) {
        return authenticate_if_asked(remote, error);
    }
    return authenticate(remote, buffer_slice(&endpoint->user), buffer_slice(&endpoint->password),
                        error);
}

void remote_close(struct remote *remote)
{
    socket_close(remote->socket);
    timer_free(remote->timer);
    resp_value_free(&remote->reply);
    buffer_free(&remote->output);
    buffer_free(&remote->input);
}
