/* A connection that its caller waits on. It turns the system host until each reply is in. */
#pragma once

#include "harness/tools/diff/endpoint.h"
#include "proto/encode.h"
#include "proto/value.h"

struct remote {
    struct host *host;
    struct socket *socket;
    struct timer *timer;
    struct buffer output; /* append commands here; they leave during remote_receive */
    struct buffer input;
    struct resp_value reply;
    bool has_failed;
    struct error failure;
};

/* Connects and signs in. Close it even on failure. */
bool remote_open(struct remote *remote, struct host *host, const struct endpoint *endpoint,
                 struct error *error);
void remote_close(struct remote *remote);

/* The next reply, valid until the next call on either remote. Error replies are replies too. */
const struct resp_value *remote_receive(struct remote *remote, struct error *error);
/* The same, but a reply of another type is an error that names `command`. */
const struct resp_value *remote_expect(struct remote *remote, const char *command,
                                       enum resp_type type, struct error *error);
/* Sets the error for such a reply, and returns false. */
bool remote_reject(const struct resp_value *reply, const char *command, struct error *error);

bool remote_pause(struct remote *remote, int64_t duration_us, struct error *error);
