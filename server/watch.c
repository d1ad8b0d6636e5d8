#include "server/watch.h"

void watch_add(struct client *client, const struct access *access, struct slice key)
{
    struct interest *interest =
        registry_add(&client->node->watched_keys, key, client, access->db, &client->watches);
    if (interest != NULL) {
        interest->saw_key = keyspace_shows(access, key);
    }
}

void watch_forget_all(struct client *client)
{
    registry_remove_all(&client->watches);
    client->watched_key_changed = false;
}

bool watch_is_broken(const struct client *client, const struct access *access)
{
    struct access each = *access;
    LIST_EACH(interest, &client->watches, struct interest, in_owner) {
        each.db = interest->db;
        if (keyspace_shows(&each, topic_name(interest->topic)) != interest->saw_key) {
            return true;
        }
    }
    return client->watched_key_changed;
}

/* The removal of a key that had already expired is no news to its watcher. */
static void alert(const struct topic *topic, unsigned db, bool is_removal)
{
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        if (interest->db == db && (interest->saw_key || !is_removal)) {
            interest->client->watched_key_changed = true;
        }
    }
}

void watch_key_changed(struct node *node, unsigned db, struct slice key)
{
    const struct topic *topic = registry_find(&node->watched_keys, key);
    if (topic != NULL) {
        alert(topic, db, table_find(&node->dataset->databases[db]->keys, key) == NULL);
    }
}

void watch_database_changing(struct node *node, unsigned db, const struct database *contents)
{
    struct table_walk walk = {.table = &node->watched_keys.names};
    for (const struct topic *topic; (topic = registry_walk_next(&walk)) != NULL;) {
        if (table_find(&contents->keys, topic_name(topic)) != NULL) {
            alert(topic, db, contents == node->dataset->databases[db]);
        }
    }
}
