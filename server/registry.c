#include "server/registry.h"

#include "base/alloc.h"

static struct topic *topic_of(const struct entry *name)
{
    struct topic *topic = NULL;
    if (name != NULL) {
        memcpy(&topic, entry_string(name).data, sizeof topic);
    }
    return topic;
}

struct topic *registry_find(const struct registry *registry, struct slice name)
{
    return registry_is_empty(registry) ? NULL : topic_of(table_find(&registry->names, name));
}

struct topic *registry_walk_next(struct table_walk *walk)
{
    return topic_of(table_walk_next(walk));
}

struct interest *registry_find_interest(const struct registry *registry, struct slice name,
                                        const struct client *client, unsigned db)
{
    const struct topic *topic = registry_find(registry, name);
    if (topic == NULL) {
        return NULL;
    }
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        if (interest->client == client && interest->db == db) {
            return interest;
        }
    }
    return NULL;
}

struct interest *registry_add(struct registry *registry, struct slice name, struct client *client,
                              unsigned db, struct list *owned)
{
    if (owned->count > 0 && registry_find_interest(registry, name, client, db) != NULL) {
        return NULL;
    }
    struct topic *topic = registry_find(registry, name);
    if (topic == NULL) {
        topic = NEW(struct topic);
        topic->registry = registry;
        topic->name = entry_new_string(name, (struct slice){(const char *)&topic, sizeof topic});
        table_insert(&registry->names, topic->name, table_hash(&registry->names, name));
    }
    struct interest *interest = NEW(struct interest);
    *interest = (struct interest){.topic = topic, .client = client, .db = db};
    list_append(&topic->interests, &interest->in_topic);
    list_append(owned, &interest->in_owner);
    return interest;
}

void registry_remove(struct interest *interest, struct list *owned)
{
    struct topic *topic = interest->topic;
    list_remove(&topic->interests, &interest->in_topic);
    list_remove(owned, &interest->in_owner);
    free(interest);
    if (topic->interests.count == 0) {
        struct table *names = &topic->registry->names;
        table_remove(names, topic->name, table_hash(names, topic_name(topic)));
        entry_free(topic->name);
        free(topic);
    }
}

void registry_remove_all(struct list *owned)
{
    LIST_EACH(interest, owned, struct interest, in_owner) {
        registry_remove(interest, owned);
    }
}

void registry_free(struct registry *registry)
{
    table_clear(&registry->names, NULL);
}
