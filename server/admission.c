#include "server/admission.h"

#include "server/node.h"

/* Each returns an error reply, or NULL to let the command pass. */
typedef const char *gate(struct client *client, unsigned flags);

static const char *require_replicas(struct client *client, unsigned flags)
{
    const struct node *node = client->node;
    const struct config *config = node->config;
    bool applies = (flags & COMMAND_WRITE) && config->min_replicas > 0 &&
                   config->min_replicas_max_lag_seconds > 0 && !node_is_replica(node);
    if (applies && feed_count_healthy(&node->feed, config->min_replicas_max_lag_seconds) <
                       (size_t)config->min_replicas) {
        return "NOREPLICAS Not enough good replicas to write.";
    }
    return NULL;
}

static const char *require_primary(struct client *client, unsigned flags)
{
    if ((flags & COMMAND_WRITE) && node_is_replica(client->node)) {
        return "READONLY You can't write against a read only replica.";
    }
    return NULL;
}

static const char *require_fresh_data(struct client *client, unsigned flags)
{
    const struct node *node = client->node;
    if (!node->config->serves_stale_data && !(flags & COMMAND_STALE) && node_is_replica(node) &&
        !upstream_is_up(node->upstream)) {
        return "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";
    }
    return NULL;
}

/* In Redis's order, which decides the error when several apply. */
static gate *const gates[] = {
    require_replicas,
    require_primary,
    require_fresh_data,
};

struct admission admission_check(struct client *client, unsigned flags)
{
    struct admission admission = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        admission.refusal = gates[i](client, flags);
        if (admission.refusal != NULL) {
            break;
        }
    }
    return admission;
}
