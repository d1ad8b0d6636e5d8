/*
 * Shows that a replica has caught up where its server gives no offsets: a key is written on its
 * source, and seen on the replica. Then the key's removal is awaited, so that no step counts it.
 */
#pragma once

#include "harness/run/task.h"

#define MARKER_PREFIX "lapse:marker:"

struct marker {
    size_t source;
    size_t replica;
    int64_t token; /* the key's value, which tells it from an earlier one */
    size_t stage;  /* 0 at first */
};

bool marker_has_passed(const struct marker *marker);
/* Sends the command of its present stage. `then` must give the reply to marker_take_reply. */
void marker_ask(struct task *task, const struct marker *marker, task_reply_action *then);
/* True if that ended the stage. */
bool marker_take_reply(struct marker *marker, const struct resp_value *reply);
