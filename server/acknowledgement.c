#include "server/acknowledgement.h"

#include "server/wait.h"

struct acknowledgement_wait {
    struct wait wait;
    struct acknowledgement_request request;
};

static const struct acknowledgement_request *request_of(const struct wait *wait)
{
    return &CONTAINER_OF(wait, struct acknowledgement_wait, wait)->request;
}

/* Inside a transaction or a script, its earlier writes have not left the unit. */
static bool has_unsent_writes(const struct client *client)
{
    return client->wait == NULL && client->node->unit.effects.count > 0;
}

static int64_t count_replicas(const struct client *client, bool is_for_aof)
{
    if (has_unsent_writes(client)) {
        return 0;
    }
    return (int64_t)(is_for_aof ? feed_count_fsynced : feed_count_applied)(&client->node->feed,
                                                                           client->write_offset);
}

static bool is_synced_locally(const struct client *client)
{
    return !has_unsent_writes(client) &&
           aof_has_synced(&client->node->persistence.aof, client->aof_position);
}

static bool is_met(const struct client *client, const struct acknowledgement_request *request)
{
    return count_replicas(client, request->is_for_aof) >= request->replicas &&
           (!request->needs_local_aof || is_synced_locally(client));
}

static void reply_with_counts(struct call *call, const struct acknowledgement_request *request)
{
    if (request->is_for_aof) {
        reply_array(call, 2);
        reply_integer(call, is_synced_locally(call->client));
    }
    reply_integer(call, count_replicas(call->client, request->is_for_aof));
}

static void time_out(struct wait *wait, struct call *call)
{
    reply_with_counts(call, request_of(wait));
}

static void release(struct wait *wait)
{
    free(CONTAINER_OF(wait, struct acknowledgement_wait, wait));
}

static const struct wait_ops ops = {.time_out = time_out, .release = release};

void acknowledgement_await(struct call *call, const struct acknowledgement_request *request)
{
    if (is_met(call->client, request) || !call->may_wait) {
        reply_with_counts(call, request);
        return;
    }
    struct acknowledgement_wait *waiter = NEW(struct acknowledgement_wait);
    waiter->request = *request;
    wait_begin(call, &waiter->wait, &ops, request->timeout_ms);
    if (request->replicas > 0) {
        feed_request_acknowledgements(&call->node->feed);
    }
    call->node->persistence.aof.is_sync_wanted |= request->needs_local_aof;
}

void acknowledgement_check_waiters(struct node *node)
{
    LIST_EACH(wait, &node->clients.waits, struct wait, in_waits) {
        if (wait->ops == &ops && is_met(wait->client, request_of(wait))) {
            wait_time_out(wait);
        }
    }
}
