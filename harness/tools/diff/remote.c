#include "harness/tools/diff/remote.h"

#include <stdlib.h>

#include "host/system_host.h"

#define SILENCE_LIMIT (30 * SECOND)

bool remote_turn(struct remote *remote, struct error *error)
{
    return system_host_turn(remote->host) || error_set(error, "interrupted");
}

void remote_send(struct remote *remote, const struct slice *args, size_t count)
{
    connection_send(remote->connection, args, count, inbox_keep_reply, &remote->inbox);
}

const struct resp_value *remote_receive(struct remote *remote, struct error *error)
{
    while (inbox_is_empty(&remote->inbox)) {
        if (!remote_turn(remote, error)) {
            return NULL;
        }
    }
    return inbox_take(&remote->inbox, error);
}

const struct resp_value *remote_expect(struct remote *remote, const char *command,
                                       enum resp_type type, struct error *error)
{
    const struct resp_value *reply = remote_receive(remote, error);
    return reply != NULL && (reply->type == type || reply_reject(reply, command, error)) ? reply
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
    while (!is_over && remote_turn(remote, error)) {
    }
    timer_free(timer);
    return is_over;
}

static const struct resp_value *greet(struct remote *remote, const struct endpoint *endpoint,
                                      struct slice password, struct error *error)
{
    connection_free(remote->connection);
    remote->connection = connection_open(&(struct connection_request){
        .host = remote->host,
        .address = endpoint->address,
        .tls = endpoint->tls,
        .user = buffer_slice(&endpoint->user),
        .password = password,
        .timeout_us = SILENCE_LIMIT,
    });
    REMOTE_SEND(remote, SLICE("PING"));
    return remote_receive(remote, error);
}

/* The variable goes only to a node that asks for a password, or whose URL names a user alone. */
bool remote_open(struct remote *remote, struct host *host, const struct endpoint *endpoint,
                 struct error *error)
{
    *remote = (struct remote){.host = host};
    const char *variable = getenv("REDISCLI_AUTH");
    if (endpoint->password.length > 0 || endpoint->user.length == 0 || variable == NULL) {
        const struct resp_value *reply =
            greet(remote, endpoint, buffer_slice(&endpoint->password), error);
        if (reply == NULL || !slice_starts_with(reply->text, "NOAUTH")) {
            return reply != NULL;
        }
    }
    if (variable == NULL || variable[0] == '\0') {
        return error_set(error, "it needs a password: put one in its URL or in REDISCLI_AUTH");
    }
    return greet(remote, endpoint, slice_of(variable), error) != NULL;
}

void remote_close(struct remote *remote)
{
    connection_free(remote->connection);
    inbox_free(&remote->inbox);
}
