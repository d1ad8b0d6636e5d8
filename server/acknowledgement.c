#include "server/acknowledgement.h"

#include "server/wait.h"

struct acknowledgement_wait {
    struct wait wait;
    int64_t replicas;
};

static int64_t count_applied(const struct client *client)
{
    return (int64_t)feed_count_applied(&client->node->feed, client->write_offset);
}

static void reply_with_count(struct wait *wait, struct call *call)
{
    reply_integer(call, count_applied(wait->client));
}

static void release(struct wait *wait)
{
    free(CONTAINER_OF(wait, struct acknowledgement_wait, wait));
}

static const struct wait_ops ops = {.time_out = reply_with_count, .release = release};

void command_wait(struct call *call)
{
    int64_t replicas;
    int64_t timeout_ms;
    if (node_is_replica(call->node)) {
        reply_error(call, "ERR WAIT cannot be used with replica instances. Please also note that "
                          "since Redis 4.0 if a replica is configured to be writable (which is not "
                          "the default) writes to replicas are just local and are not propagated.");
        return;
    }
    if (!argument_integer(call, 1, &replicas) || !argument_timeout_ms(call, 2, &timeout_ms)) {
        return;
    }
    if (count_applied(call->client) >= replicas || !call->may_wait) {
        reply_integer(call, count_applied(call->client));
        return;
    }
    struct acknowledgement_wait *waiter = NEW(struct acknowledgement_wait);
    waiter->replicas = replicas;
    wait_begin(call, &waiter->wait, &ops, timeout_ms);
    feed_request_acknowledgements(&call->node->feed);
}

void acknowledgement_check_waiters(struct node *node)
{
    LIST_EACH(wait, &node->clients.waits, struct wait, in_waits) {
        if (wait->ops == &ops &&
            count_applied(wait->client) >=
                CONTAINER_OF(wait, struct acknowledgement_wait, wait)->replicas) {
            wait_time_out(wait);
        }
    }
}
