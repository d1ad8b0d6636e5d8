/* Delivers messages to the subscribers of this node. */
#pragma once

#include "server/registry.h"

struct node;

enum subscription_kind {
    SUBSCRIPTION_CHANNEL,
    SUBSCRIPTION_PATTERN,
    SUBSCRIPTION_KIND_COUNT,
};

/* Returns the number of deliveries. */
size_t pubsub_publish(struct node *node, struct slice channel, struct slice message);
