/* Whether a command may run now, by its flags and the node's state. */
#pragma once

#include "server/client.h"

struct admission {
    const char *refusal; /* an error reply, or NULL */
    bool must_wait;      /* it is not refused, but must be tried again later */
};

/* `flags` are command_flags. */
struct admission admission_check(struct client *client, unsigned flags);
