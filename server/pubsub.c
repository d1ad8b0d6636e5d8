#include "server/pubsub.h"

#include "base/glob.h"
#include "proto/encode.h"
#include "server/node.h"

static size_t deliver(const struct topic *topic, const struct slice *words, size_t count)
{
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        struct client *client = interest->client;
        if (client->state == CLIENT_CLOSED) {
            continue;
        }
        struct buffer *out = client_push_output(client);
        resp_append_number(out, client->protocol == 3 ? '>' : '*', (int64_t)count);
        for (size_t i = 0; i < count; i++) {
            resp_append_bulk(out, words[i]);
        }
        client_wrote(client);
    }
    return topic->interests.count;
}

size_t pubsub_publish(struct node *node, struct slice channel, struct slice message)
{
    size_t deliveries = 0;
    const struct topic *topic = registry_find(&node->subscriptions[SUBSCRIPTION_CHANNEL], channel);
    if (topic != NULL) {
        const struct slice words[] = {SLICE("message"), channel, message};
        deliveries += deliver(topic, words, COUNT_OF(words));
    }
    struct table_walk walk = {.table = &node->subscriptions[SUBSCRIPTION_PATTERN].names};
    while ((topic = registry_walk_next(&walk)) != NULL) {
        if (glob_match(topic_name(topic), channel)) {
            const struct slice words[] = {SLICE("pmessage"), topic_name(topic), channel, message};
            deliveries += deliver(topic, words, COUNT_OF(words));
        }
    }
    return deliveries;
}

size_t pubsub_publish_to_shard(struct node *node, struct slice channel, struct slice message)
{
    const struct topic *topic = registry_find(&node->subscriptions[SUBSCRIPTION_SHARD], channel);
    const struct slice words[] = {SLICE("smessage"), channel, message};
    return topic == NULL ? 0 : deliver(topic, words, COUNT_OF(words));
}
