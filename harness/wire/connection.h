/*
 * The harness's RESP client: an asynchronous connection to a server, which may be recorded.
 *
 * It connects when it has something to send, so after a failure the next command reconnects.
 * Commands may be pipelined, and their handlers are called in order, each exactly once unless
 * the connection is freed first, and never from inside a call to the connection. A handler may
 * send, and may free the connection.
 */
#pragma once

#include "harness/cluster/stage.h"
#include "proto/value.h"

/* The client of a connection whose operations stay out of the history. */
enum {
    UNRECORDED = -1
};

struct connection;

/* `reply` is valid during the call. When it is NULL, `error` says why none came: the command
 * may or may not have run, and the history says so. An error reply is a reply. */
typedef void reply_handler(void *context, const struct resp_value *reply,
                           const struct error *error);

/* `message` is a published message or a push, and is valid during the call. */
typedef void message_handler(void *context, const struct resp_value *message);

struct connection_request {
    struct host *host;
    struct address address;
    bool tls;
    /* With a password, each connection starts with an AUTH that is never recorded. If that is
     * refused, the commands fail with a `system_code` of EACCES. Both are copied. */
    struct slice user;
    struct slice password;
    /* When a reply is due and the server is silent this long, every waiting command fails. 0 means
     * no limit. */
    int64_t timeout_us;
};

/* To any server, and not recorded. */
struct connection *connection_open(const struct connection_request *request);
/* To a node of a run, with its password. `client` is an index in the history, and one client may
 * have a connection to each node. */
struct connection *connection_new(struct stage *stage, size_t node, int64_t client,
                                  int64_t timeout_us);

/* Applies to the commands that are sent from now on. */
void connection_set_timeout(struct connection *connection, int64_t timeout_us);
/* Likewise. Each goes as a line of text, and not as an array. */
void connection_set_inline(struct connection *connection, bool is_inline);
/* Messages are recorded with or without a handler. */
void connection_listen(struct connection *connection, message_handler *handler, void *context);

/* Waiting commands are left with unknown outcomes. Accepts NULL. */
void connection_free(struct connection *connection);

/* Copies the arguments. `handler` may be NULL. */
void connection_send(struct connection *connection, const struct slice *args, size_t count,
                     reply_handler *handler, void *context);

/* CONNECTION_SEND(connection, on_value, client, SLICE("GET"), key) */
#define CONNECTION_SEND(connection, handler, context, ...)                                         \
    connection_send(connection, (const struct slice[]){__VA_ARGS__},                               \
                    COUNT_OF(((const struct slice[]){__VA_ARGS__})), handler, context)

/* How many commands await their replies. */
size_t connection_waiting(const struct connection *connection);
/* Whether every command has been written out, or has failed. */
bool connection_is_flushed(const struct connection *connection);
