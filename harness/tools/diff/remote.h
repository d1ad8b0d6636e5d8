/* A connection that its caller waits on. It turns the system host until each reply is in. */
#pragma once

#include "harness/tools/diff/endpoint.h"
#include "harness/wire/inbox.h"
#include "harness/wire/reply.h"

struct remote {
    struct host *host;
    struct connection *connection;
    struct inbox inbox;
};

/* Connects and signs in. Close it even on failure. */
bool remote_open(struct remote *remote, struct host *host, const struct endpoint *endpoint,
                 struct error *error);
void remote_close(struct remote *remote);

void remote_send(struct remote *remote, const struct slice *args, size_t count);
#define REMOTE_SEND(remote, ...)                                                                   \
    remote_send(remote, (const struct slice[]){__VA_ARGS__},                                       \
                COUNT_OF(((const struct slice[]){__VA_ARGS__})))

/* The next reply, valid until the next call on either remote. Error replies are replies too. */
const struct resp_value *remote_receive(struct remote *remote, struct error *error);
/* The same, but a reply of another type is an error that names `command`. */
const struct resp_value *remote_expect(struct remote *remote, const char *command,
                                       enum resp_type type, struct error *error);

/* Lets something happen. False if the user interrupts. */
bool remote_turn(struct remote *remote, struct error *error);
bool remote_pause(struct remote *remote, int64_t duration_us, struct error *error);
