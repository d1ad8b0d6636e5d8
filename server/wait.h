/* Commands that reply later. The client runs nothing else meanwhile, and the node goes on. */
#pragma once

#include "server/call.h"

struct wait;

struct wait_ops {
    /* Writes the reply that a timeout gives. */
    void (*time_out)(struct wait *wait, struct call *call);
    /* Frees the object that holds the wait. */
    void (*release)(struct wait *wait);
    bool is_internal; /* neither CLIENT UNBLOCK nor a change of role ends it */
};

/* Embed one in the state of the command. All waits are in node->clients.waits, oldest first. */
struct wait {
    const struct wait_ops *ops;
    struct client *client;
    struct list_link in_waits;
    struct timer *timer;
};

/* Capped at about 3,000 years, so that it cannot overflow. */
static inline int64_t wait_duration_us(int64_t ms)
{
    return MIN(ms, INT64_C(100000000000000)) * MILLISECOND;
}

/* Only when call->may_wait. A timeout of 0 means none. */
void wait_begin(struct call *call, struct wait *wait, const struct wait_ops *ops,
                int64_t timeout_ms);

/* These end a wait, release it, and let the client go on. For the first, write the reply before. */
void wait_finish(struct wait *wait);
void wait_time_out(struct wait *wait);
void wait_fail(struct wait *wait, const char *message);

/* Releases the client's wait, if it has one, with no reply. */
void wait_abandon(struct client *client);

/* What they wait for can no longer happen here, and the clients should find the new primary. */
void waits_end_for_role_change(struct node *node);
