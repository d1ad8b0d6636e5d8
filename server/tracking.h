/*
 * Tells clients that cache keys when one has changed (CLIENT TRACKING). An expired key changes only
 * when it is reaped, so a cached copy outlives its deadline by as long as the key itself is held.
 */
#pragma once

#include "server/registry.h"

struct call;
struct node;

/* A client's part. All zeroes is tracking that is off. */
struct tracker {
    bool is_on;
    bool is_broadcast; /* it hears of every key that has one of its prefixes */
    bool is_opt_in;
    bool is_opt_out;
    bool skips_own_writes;
    bool is_exception; /* CLIENT CACHING has reversed the choice for the next command */
    bool has_lost_listener;
    uint64_t listener_id; /* the client that is told in its place, or 0 */
    struct client *listener;
    struct list interests; /* in keys, or in prefixes */
    struct list_link in_trackers;
};

/* As in Redis, names count whatever their database. */
struct tracking {
    struct list trackers;
    struct registry keys;
    struct registry prefixes;
};

static inline bool tracking_is_used(const struct tracking *tracking)
{
    return tracking->trackers.count > 0;
}

/* As CLIENT GETREDIR gives it. */
static inline int64_t tracker_redirection(const struct tracker *tracker)
{
    return tracker->is_on ? (int64_t)tracker->listener_id : -1;
}

void tracking_begin(struct client *client);
/* Turns it off, and forgets what the client has read. */
void tracking_end(struct client *client);
/* Call before freeing any client. */
void tracking_lose_listener(struct client *client);

/* After a command that only reads. */
void tracking_note_read(const struct call *call);
void tracking_key_changed(struct node *node, struct slice key);
void tracking_everything_changed(struct node *node);
