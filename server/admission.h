/* Whether a command may run now, by its flags and the node's state. */
#pragma once

#include "server/client.h"

#define READ_ONLY_REFUSAL "READONLY You can't write against a read only replica."
#define BUSY_REFUSAL                                                                               \
    "BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE."

struct admission {
    const char *refusal; /* an error reply, or NULL */
    bool must_wait;      /* it is not refused, but must be tried again later */
};

/* `flags` are command_flags. */
struct admission admission_check(struct client *client, unsigned flags);
