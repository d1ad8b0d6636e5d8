#include "server/admission.h"

#include "server/node.h"

/* Each returns an error reply, or NULL to let the command pass. */
typedef const char *gate(struct client *client, unsigned flags);

static const char *require_permission(struct client *client, unsigned flags)
{
    if ((flags & COMMAND_GUARDED) &&
        !client_is_permitted(client, (enum permission)client->node->config->debug_permission)) {
        return "ERR DEBUG command not allowed. If the enable-debug-command option is set to "
               "\"local\", you can run it from a local connection, otherwise you need to set this "
               "option in the configuration file, and then restart the server.";
    }
    return NULL;
}

static const char *require_password(struct client *client, unsigned flags)
{
    if (client_needs_password(client) && !(flags & COMMAND_NO_AUTH)) {
        return "NOAUTH Authentication required.";
    }
    return NULL;
}

static const char *require_memory(struct client *client, unsigned flags)
{
    if ((flags & COMMAND_DENY_OOM) && client->node->memory.is_full) {
        return "OOM command not allowed when used memory > 'maxmemory'.";
    }
    return NULL;
}

static const char *require_disk(struct client *client, unsigned flags)
{
    return flags & COMMAND_WRITE ? persistence_refusal(client->node) : NULL;
}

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
    const struct node *node = client->node;
    if (!(flags & COMMAND_WRITE) || !node_is_replica(node)) {
        return NULL;
    }
    /* A script keeps the policy with which its unit began. */
    if (!policy_allows_writes(node->unit.is_open ? node->unit.access.policy
                                                 : node_client_policy(node))) {
        return READ_ONLY_REFUSAL;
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

static const char *require_loaded_data(struct client *client, unsigned flags)
{
    if (node_is_loading(client->node) && !(flags & COMMAND_LOADING)) {
        return "LOADING Redis is loading the dataset in memory";
    }
    return NULL;
}

static const char *require_no_script(struct client *client, unsigned flags)
{
    if (client->node->scripts.is_set_aside && !(flags & COMMAND_ALLOW_BUSY)) {
        return BUSY_REFUSAL;
    }
    return NULL;
}

static bool is_paused(const struct pause *pause, unsigned flags)
{
    return pause_is_on(pause) &&
           (pause->covers_reads || (flags & (COMMAND_WRITE | COMMAND_MAY_REPLICATE)));
}

/* In Redis's order, which decides the error when several apply. */
static gate *const gates[] = {
    require_permission, require_password,    require_memory,
    require_disk,       require_replicas,    require_primary,
    require_fresh_data, require_loaded_data, require_no_script,
};

struct admission admission_check(struct client *client, unsigned flags)
{
    struct admission admission = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        admission.refusal = gates[i](client, flags);
        if (admission.refusal != NULL) {
            return admission;
        }
    }
    admission.must_wait = is_paused(&client->node->pause, flags);
    return admission;
}
