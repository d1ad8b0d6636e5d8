#include "server/pause.h"

#include "server/wait.h"

static void on_timeout(void *context)
{
    pause_lift(context, PAUSE_BY_CLIENT);
}

void pause_start(struct node *node)
{
    node->pause.timer = timer_new(node->host, on_timeout, node);
}

void pause_stop(struct node *node)
{
    timer_free(node->pause.timer);
}

void pause_writes(struct node *node, enum pause_reason reason)
{
    node->pause.reasons |= 1U << reason;
}

void pause_for_a_time(struct node *node, bool covers_reads, int64_t duration_ms)
{
    struct pause *pause = &node->pause;
    struct mono_time now = host_now(node->host);
    pause->until.us = MAX(pause->until.us, mono_after(now, wait_duration_us(duration_ms)).us);
    pause->covers_reads |= covers_reads;
    timer_start(pause->timer, mono_elapsed(now, pause->until));
    pause_writes(node, PAUSE_BY_CLIENT);
}

void pause_lift(struct node *node, enum pause_reason reason)
{
    struct pause *pause = &node->pause;
    pause->reasons &= ~(1U << reason);
    if (reason == PAUSE_BY_CLIENT) {
        pause->covers_reads = false;
        pause->until = (struct mono_time){0};
        timer_stop(pause->timer);
    }
    clients_retry_postponed(node);
    if (node_is_replica(node)) {
        upstream_end_pause(node->upstream);
    }
}
