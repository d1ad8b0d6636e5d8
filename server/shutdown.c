#include "server/shutdown.h"

#include "server/wait.h"

static void reply_failure(struct wait *wait, struct call *call)
{
    (void)wait;
    reply_error(call, "ERR Errors trying to SHUTDOWN. Check logs.");
}

static void release(struct wait *wait)
{
    free(wait);
}

static const struct wait_ops ops = {
    .time_out = reply_failure, .release = release, .is_internal = true};

/* The turn that it starts ends the wait. */
static void on_timeout(void *context)
{
    (void)context;
}

void shutdown_begin(struct node *node, unsigned flags, struct call *call)
{
    struct shutdown *shutdown = &node->shutdown;
    if (call != NULL && call->may_wait) {
        wait_begin(call, NEW(struct wait), &ops, 0);
    }
    if (shutdown->is_pending) {
        shutdown->flags = flags | SHUTDOWN_NOW;
        return;
    }
    if (script_is_running(node)) {
        log_warning(&node->log, "Shutting down during a script. If its writes cannot be undone, a "
                                "save must wait for its end");
    }
    if (!node_is_busy(node) && persistence_saves_at_shutdown(node, flags)) {
        expiry_reap_for_snapshot(node);
    }
    int64_t patience_us = node->config->shutdown_timeout_seconds * SECOND;
    *shutdown = (struct shutdown){.is_pending = true,
                                  .flags = flags,
                                  .give_up = mono_after(host_now(node->host), patience_us),
                                  .timer = timer_new(node->host, on_timeout, NULL)};
    timer_start(shutdown->timer, patience_us);
    feed_ask_for_offsets(&node->feed);
    pause_writes(node, PAUSE_FOR_SHUTDOWN);
}

void shutdown_abort(struct node *node)
{
    timer_free(node->shutdown.timer);
    node->shutdown = (struct shutdown){0};
    pause_lift(node, PAUSE_FOR_SHUTDOWN);
    LIST_EACH(wait, &node->clients.waits, struct wait, in_waits) {
        if (wait->ops == &ops) {
            wait_time_out(wait);
        }
    }
}

/* A replica's own stream keeps moving, so it has no final offset to wait for. */
static bool awaits_replicas(struct node *node)
{
    const struct feed *feed = &node->feed;
    return !(node->shutdown.flags & SHUTDOWN_NOW) && !node_is_replica(node) &&
           feed_count_applied(feed, stream_offset(&node->stream)) < feed->links.count &&
           mono_before(host_now(node->host), node->shutdown.give_up);
}

/* Half a script must not be saved. It is not in the AOF or the stream either. */
static bool awaits_script(struct node *node)
{
    unsigned flags = node->shutdown.flags;
    bool writes_data = persistence_saves_at_shutdown(node, flags) ||
                       (node->config->appends && !aof_is_whole(&node->persistence.aof));
    if (!script_is_running(node) || (flags & SHUTDOWN_NO_SAVE) || !writes_data) {
        return false;
    }
    script_cut_short(node);
    return true;
}

void shutdown_end_turn(struct node *node)
{
    unsigned flags = node->shutdown.flags;
    if (!node->shutdown.is_pending || awaits_script(node) || awaits_replicas(node)) {
        return;
    }
    struct error error;
    if (!persistence_shut_down(node, flags, &error)) {
        log_warning(&node->log, "Cannot save before shutting down: %s", error.message);
        if (!(flags & SHUTDOWN_FORCE)) {
            shutdown_abort(node);
            return;
        }
    }
    log_warning(&node->log, "Shutting down");
    clients_close_all(node);
    host_stop(node->host, 0);
}
