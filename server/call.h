/*
 * What a command's handler is given, and all that it uses. A handler never asks for the role or
 * the time, and never rewrites its arguments: it finds keys through `access`, emits its effects,
 * and writes one reply.
 */
#pragma once

#include "server/arguments.h"
#include "server/effect.h"
#include "server/node.h"
#include "server/notify.h"
#include "server/reply.h"

struct call {
    struct node *node;
    struct client *client;
    const struct command *command;
    struct command_stats *stats;
    const struct slice *args; /* args[0] is the command's name */
    size_t count;
    struct slice encoded; /* the same in RESP, or empty when that is not at hand */
    struct access *access;
    bool may_wait; /* false inside a transaction or a script, and for the stream and the AOF */
    bool has_failed;
    bool is_reply_too_long;
};

/* Good only for the reply_ functions: for a wait that ends, or a pushed message. */
static inline struct call call_for_reply(struct client *client)
{
    return (struct call){.node = client->node, .client = client};
}

static inline const struct encoding_limits *call_limits(const struct call *call)
{
    return &call->node->config->encoding;
}

/* Whether it comes from the stream or the AOF, so that a primary has already accepted it. */
static inline bool call_is_replayed(const struct call *call)
{
    return call->access->policy->on_expired == EXPIRED_LIVE;
}

/* For logs and monitors, which must not show passwords. */
static inline struct slice call_shown_argument(const struct call *call, size_t index)
{
    return index > 0 && (call->command->flags & COMMAND_SECRET) ? SLICE("(redacted)")
                                                                : call->args[index];
}

/* Finds a key that must be missing or of `type`. Otherwise it replies WRONGTYPE and is false. */
static inline bool call_find_typed(struct call *call, struct slice key, enum value_type type,
                                   struct entry **entry)
{
    *entry = keyspace_find(call->access, key);
    if (*entry != NULL && entry_type(*entry) != type) {
        *entry = NULL;
        reply_wrong_type(call);
        return false;
    }
    if (type == VALUE_HASH && *entry != NULL && (call->command->flags & COMMAND_WRITE)) {
        keyspace_prepare_hash(call->access, *entry);
    }
    return true;
}
