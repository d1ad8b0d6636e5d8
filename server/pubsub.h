/* Delivers messages to the subscribers of this node. */
#pragma once

#include "server/registry.h"

struct node;

enum subscription_kind {
    SUBSCRIPTION_CHANNEL,
    SUBSCRIPTION_PATTERN,
    SUBSCRIPTION_SHARD, /* channels with names of their own, which no pattern matches */
    SUBSCRIPTION_KIND_COUNT,
};

/* Both return the number of deliveries. */
size_t pubsub_publish(struct node *node, struct slice channel, struct slice message);
size_t pubsub_publish_to_shard(struct node *node, struct slice channel, struct slice message);
