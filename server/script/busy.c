#include "server/script/busy.h"

#include "base/fiber.h"
#include "server/dispatch.h"
#include "server/wait.h"

#define SLICE_US MILLISECOND

struct busy {
    struct fiber *fiber;
    void (*handler)(struct call *call); /* NULL unless one is under way */
    struct call call;
    struct wait wait;
    bool has_clock;
    struct mono_time yield_at;
    bool is_held;
    bool is_abandoned;

    /* Taken from the node and the client while it is set aside. */
    struct unit unit;
    size_t reply_start;
    struct buffer held_pushes;
};

static void run_handler(void *context)
{
    struct busy *busy = context;
    busy->handler(&busy->call);
}

static void swap_unit(struct node *node, struct busy *busy)
{
    struct unit unit = node->unit;
    node->unit = busy->unit;
    busy->unit = unit;

    struct client *client = busy->call.client;
    struct buffer held_pushes = client->held_pushes;
    client->held_pushes = busy->held_pushes;
    busy->held_pushes = held_pushes;
}

static void set_aside(struct node *node, struct busy *busy)
{
    swap_unit(node, busy);
    busy->reply_start = node->clients.reply_start;
    node->clients.running = NULL;
    node->scripts.is_set_aside = true;
    if (!busy->is_held) {
        node_request_turn(node);
    }
}

/* Returns whether the handler has finished. */
static bool take_up(struct node *node, struct busy *busy)
{
    swap_unit(node, busy);
    effects_free(&busy->unit.effects);
    node->clients.reply_start = busy->reply_start;
    node->clients.running = busy->call.client;
    node->scripts.is_set_aside = false;
    return fiber_resume(busy->fiber);
}

static void keep_wait(struct wait *wait)
{
    (void)wait;
}

static const struct wait_ops ops = {.release = keep_wait, .is_internal = true};

void busy_run(struct call *call, void (*handler)(struct call *call))
{
    struct node *node = call->node;
    if (!call->may_wait) {
        handler(call);
        return;
    }
    if (node->scripts.busy == NULL) {
        node->scripts.busy = NEW(struct busy);
        node->scripts.busy->fiber = fiber_new(run_handler, node->scripts.busy);
    }
    struct busy *busy = node->scripts.busy;
    busy->handler = handler;
    busy->call = *call;
    busy->call.may_wait = false;
    busy->has_clock = false;
    if (fiber_resume(busy->fiber)) {
        busy->handler = NULL;
        call->has_failed = busy->call.has_failed;
        return;
    }
    log_warning(&node->log, "A script is slow; SCRIPT KILL or SHUTDOWN NOSAVE may end it");
    host_mark(node->host, "busy script");
    wait_begin(call, &busy->wait, &ops, 0);
    set_aside(node, busy);
}

static struct busy *under_way(const struct node *node)
{
    struct busy *busy = node->scripts.busy;
    return busy != NULL && busy->handler != NULL ? busy : NULL;
}

void busy_start_clock(struct node *node, struct mono_time now)
{
    struct busy *busy = under_way(node);
    int64_t patience_ms = node->config->busy_threshold_ms;
    if (busy != NULL && !busy->has_clock && patience_ms > 0) {
        busy->has_clock = true;
        busy->yield_at = mono_after(now, wait_duration_us(patience_ms));
    }
}

void busy_yield_if_due(struct node *node, struct mono_time now)
{
    struct busy *busy = under_way(node);
    if (busy != NULL && busy->has_clock && !busy->is_abandoned &&
        !mono_before(now, busy->yield_at)) {
        fiber_yield(busy->fiber);
    }
}

bool busy_hold(struct node *node)
{
    struct busy *busy = under_way(node);
    if (busy != NULL && !busy->is_abandoned) {
        busy->is_held = true;
        fiber_yield(busy->fiber);
    }
    return busy != NULL;
}

bool busy_is_abandoned(const struct node *node)
{
    return node->scripts.busy != NULL && node->scripts.busy->is_abandoned;
}

bool busy_holds_client(const struct node *node, const struct client *client)
{
    return node->scripts.is_set_aside && node->scripts.busy->call.client == client;
}

void busy_end_turn(struct node *node)
{
    struct busy *busy = node->scripts.busy;
    if (!node->scripts.is_set_aside || busy->is_held) {
        return;
    }
    busy->yield_at = mono_after(host_now(node->host), SLICE_US);
    if (!take_up(node, busy)) {
        set_aside(node, busy);
        return;
    }
    struct client *client = busy->call.client;
    busy->handler = NULL;
    if (client->reply_mode != REPLY_ON) {
        buffer_truncate(&client->output, busy->reply_start);
    }
    dispatch_end_unit(client);
    if (client->wait != NULL) {
        wait_finish(client->wait);
    }
    client_wrote(client);
}

void busy_stop(struct node *node)
{
    struct busy *busy = node->scripts.busy;
    if (busy == NULL) {
        return;
    }
    if (node->scripts.is_set_aside) {
        busy->is_abandoned = true;
        take_up(node, busy);
        wait_abandon(busy->call.client);
    }
    fiber_free(busy->fiber);
    free(busy);
    node->scripts.busy = NULL;
}
