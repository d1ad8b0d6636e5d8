#include "server/wait.h"

#include "base/contract.h"

static void on_timeout(void *context)
{
    wait_time_out(context);
}

void wait_begin(struct call *call, struct wait *wait, const struct wait_ops *ops,
                int64_t timeout_ms)
{
    REQUIRE(call->may_wait);
    *wait = (struct wait){.ops = ops, .client = call->client};
    if (timeout_ms > 0) {
        wait->timer = timer_new(call->node->host, on_timeout, wait);
        timer_start(wait->timer, wait_duration_us(timeout_ms));
    }
    list_append(&call->node->clients.waits, &wait->in_waits);
    call->client->wait = wait;
    client_enter(call->client, CLIENT_WAITING);
}

void wait_abandon(struct client *client)
{
    struct wait *wait = client->wait;
    if (wait != NULL) {
        client->wait = NULL;
        list_remove(&client->node->clients.waits, &wait->in_waits);
        timer_free(wait->timer);
        wait->ops->release(wait);
    }
}

void wait_finish(struct wait *wait)
{
    struct client *client = wait->client;
    wait_abandon(client);
    client_enter(client, CLIENT_READY);
}

void wait_time_out(struct wait *wait)
{
    struct call call = call_for_reply(wait->client);
    wait->ops->time_out(wait, &call);
    wait_finish(wait);
}

void wait_fail(struct wait *wait, const char *message)
{
    struct call call = call_for_reply(wait->client);
    reply_error(&call, "%s", message);
    wait_finish(wait);
}

void waits_end_for_role_change(struct node *node)
{
    LIST_EACH(wait, &node->clients.waits, struct wait, in_waits) {
        if (wait->ops->is_internal) {
            continue;
        }
        struct client *client = wait->client;
        wait_fail(wait, "UNBLOCKED force unblock from blocking operation, instance state changed "
                        "(master -> replica?)");
        client_close_after_reply(client);
    }
}
