/* Who is interested in which name: watched keys, awaited keys, channels and patterns. */
#pragma once

#include "base/list.h"
#include "store/table.h"

struct client;

/* Set `names.seed` to a secret and zero the rest. */
struct registry {
    struct table names; /* the string of each entry is a pointer to its struct topic */
};

/* A name that someone is interested in. It lasts as long as its interests do. */
struct topic {
    struct registry *registry;
    struct entry *name;
    struct list interests; /* oldest first */
};

struct interest {
    struct topic *topic;
    struct client *client;
    unsigned db;
    bool saw_key; /* for WATCH */
    struct list_link in_topic;
    struct list_link in_owner;
};

static inline bool registry_is_empty(const struct registry *registry)
{
    return registry->names.count == 0;
}

/* These two return NULL when there is none. */
struct topic *registry_find(const struct registry *registry, struct slice name);
struct interest *registry_find_interest(const struct registry *registry, struct slice name,
                                        const struct client *client, unsigned db);

/* Puts it in `owned`, the client's list. Returns NULL if the client has that interest already. */
struct interest *registry_add(struct registry *registry, struct slice name, struct client *client,
                              unsigned db, struct list *owned);
void registry_remove(struct interest *interest, struct list *owned);
void registry_remove_all(struct list *owned);
/* It must be empty. */
void registry_free(struct registry *registry);

/* Each topic in turn, from a walk over `names`. NULL at the end. */
struct topic *registry_walk_next(struct table_walk *walk);

static inline struct slice topic_name(const struct topic *topic)
{
    return entry_key(topic->name);
}
