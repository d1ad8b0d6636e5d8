#include "server/tracking.h"

#include "proto/encode.h"
#include "server/call.h"

#define CHANNEL "__redis__:invalidate"

void tracking_begin(struct client *client)
{
    if (!client->tracker.is_on) {
        client->tracker.is_on = true;
        list_append(&client->node->tracking.trackers, &client->tracker.in_trackers);
    }
}

void tracking_end(struct client *client)
{
    registry_remove_all(&client->tracker.interests);
    list_remove(&client->node->tracking.trackers, &client->tracker.in_trackers);
    client->tracker = (struct tracker){0};
}

void tracking_lose_listener(struct client *client)
{
    LIST_EACH(tracker, &client->node->tracking.trackers, struct tracker, in_trackers) {
        tracker->listener = tracker->listener == client ? NULL : tracker->listener;
    }
}

static void report_lost_listener(struct client *client)
{
    client->tracker.has_lost_listener = true;
    if (client->protocol == 3) {
        struct buffer *out = client_push_output(client);
        resp_append_number(out, '>', 2);
        resp_append_bulk(out, SLICE("tracking-redir-broken"));
        resp_append_number(out, ':', (int64_t)client->tracker.listener_id);
        client_wrote(client);
    }
}

/* A NULL key means all of them. In RESP2, only a subscriber can be told anything unasked. */
static void invalidate(struct client *client, const struct slice *key)
{
    bool is_redirected = client->tracker.listener_id != 0;
    struct client *listener = is_redirected ? client->tracker.listener : client;
    if (listener == NULL) {
        report_lost_listener(client);
        return;
    }
    struct buffer *out = client_push_output(listener);
    if (listener->protocol == 3) {
        resp_append_number(out, '>', 2);
        resp_append_bulk(out, SLICE("invalidate"));
    } else if (is_redirected && client_is_subscribed(listener)) {
        resp_append_array(out, 3);
        resp_append_bulk(out, SLICE("message"));
        resp_append_bulk(out, SLICE(CHANNEL));
    } else {
        return;
    }
    if (key != NULL) {
        resp_append_command(out, key, 1);
    } else {
        buffer_append_text(out, listener->protocol == 3 ? "_\r\n" : "$-1\r\n");
    }
    client_wrote(listener);
}

/* What a read reaps is not the client's own doing. */
static void invalidate_unless_own(struct client *client, struct slice key)
{
    bool is_own = client == client->node->clients.running &&
                  !(client->last_command->flags & COMMAND_READONLY);
    if (!is_own || !client->tracker.skips_own_writes) {
        invalidate(client, &key);
    }
}

/* A client hears of a key once, until it reads it again. */
static void release(struct topic *topic, bool has_changed)
{
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        struct slice key = topic_name(topic);
        if (has_changed) {
            invalidate_unless_own(interest->client, key);
        } else {
            invalidate(interest->client, &key);
        }
        registry_remove(interest, &interest->client->tracker.interests);
    }
}

void tracking_note_read(const struct call *call)
{
    struct node *node = call->node;
    struct registry *keys = &node->tracking.keys;
    struct client *client = node->clients.running; /* not call->client, which may be a script's */
    struct tracker *tracker = client == NULL ? NULL : &client->tracker;
    struct key_places places;
    if (tracker == NULL || !tracker->is_on || tracker->is_broadcast ||
        tracker->is_opt_in != tracker->is_exception ||
        !command_find_keys(call->command, call->args, call->count, &places)) {
        return;
    }
    for (size_t i = 0; i < places.fixed + places.counted; i++) {
        registry_add(keys, call->args[key_place(&places, i)], client, 0, &tracker->interests);
    }
    size_t limit = (size_t)node->config->max_tracked_keys;
    while (limit > 0 && keys->names.count > limit) {
        release(registry_find(keys, entry_key(table_random(&keys->names, &node->random))), false);
    }
}

void tracking_key_changed(struct node *node, struct slice key)
{
    struct topic *topic = registry_find(&node->tracking.keys, key);
    if (topic != NULL) {
        release(topic, true);
    }
    struct table_walk walk = {.table = &node->tracking.prefixes.names};
    while ((topic = registry_walk_next(&walk)) != NULL) {
        if (slice_equal(slice_head(key, topic_name(topic).length), topic_name(topic))) {
            LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
                invalidate_unless_own(interest->client, key);
            }
        }
    }
}

void tracking_everything_changed(struct node *node)
{
    LIST_EACH(tracker, &node->tracking.trackers, struct tracker, in_trackers) {
        invalidate(CONTAINER_OF(tracker, struct client, tracker), NULL);
        if (!tracker->is_broadcast) {
            registry_remove_all(&tracker->interests);
        }
    }
}
