/* Commands that wait for a key to change. When it has, the command simply runs again. */
#pragma once

#include "server/registry.h"
#include "store/value.h"

struct call;
struct node;

struct blocking {
    struct registry keys;
    struct list changed; /* the awaited keys that changed since they were last served */
};

/* For a command that found nothing in the `count` keys from args[first]. If the call cannot wait,
 * or when it times out, it replies with a null. */
void blocking_await(struct call *call, size_t first, size_t count, enum value_type type,
                    int64_t timeout_ms);

/* The general form, for a command that must say for itself when it can go on. */
struct key_demand {
    const struct slice *args; /* the request to run then */
    size_t count;
    size_t first_key;
    size_t key_count;
    enum value_type type;
    /* Whether the request would now reply because of args[key_at]. `entry` may be NULL. */
    bool (*is_met)(const struct key_demand *demand, size_t key_at, const struct entry *entry);
};

void blocking_await_demand(struct call *call, const struct key_demand *demand, int64_t timeout_ms);

void blocking_key_changed(struct node *node, unsigned db, struct slice key);
void blocking_database_changed(struct node *node, unsigned db);
/* Between units: serves those who can now go on, the longest waiting first. */
void blocking_serve(struct node *node);
void blocking_stop(struct blocking *blocking);
