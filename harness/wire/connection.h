/*
 * An asynchronous RESP connection to one node, which records its operations in the history.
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

/* `client` is an index in the history, and one client may have a connection to each node.
 * When a reply takes longer than `timeout_us`, every waiting command fails. */
struct connection *connection_new(struct stage *stage, size_t node, int64_t client,
                                  int64_t timeout_us);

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
