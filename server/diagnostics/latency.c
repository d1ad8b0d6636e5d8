#include "server/diagnostics/latency.h"

#include "server/node.h"

const char *latency_event_name(enum latency_event event)
{
    static const char *const names[LATENCY_EVENT_COUNT] = {
        [LATENCY_COMMAND] = "command",
        [LATENCY_FAST_COMMAND] = "fast-command",
        [LATENCY_EXPIRE_CYCLE] = "expire-cycle",
        [LATENCY_EVICTION_CYCLE] = "eviction-cycle",
        [LATENCY_FORK] = "fork",
        [LATENCY_AOF_WRITE] = "aof-write",
        [LATENCY_AOF_FSYNC] = "aof-fsync-always",
    };
    return names[event];
}

void latency_record(struct node *node, enum latency_event event, int64_t duration_us)
{
    int64_t threshold_ms = node->config->latency_threshold_ms;
    if (threshold_ms == 0 || duration_us / MILLISECOND < threshold_ms) {
        return;
    }
    struct latency_history *history = &node->latency[event];
    struct latency_spike spike = {host_wall_micros(node->host) / SECOND, duration_us / MILLISECOND};
    history->worst_ms = MAX(history->worst_ms, spike.ms);
    if (history->spikes == NULL) {
        history->spikes = allocate_zeroed(LATENCY_HISTORY_LENGTH, sizeof spike);
    }
    if (history->count > 0 &&
        history->spikes[history->count - 1].unix_seconds == spike.unix_seconds) {
        history->count--;
        spike.ms = MAX(spike.ms, history->spikes[history->count].ms);
    } else if (history->count == LATENCY_HISTORY_LENGTH) {
        memmove(history->spikes, history->spikes + 1, --history->count * sizeof spike);
    }
    history->spikes[history->count++] = spike;
}

void latency_record_since(struct node *node, enum latency_event event, struct mono_time start)
{
    if (node->config->latency_threshold_ms > 0) {
        latency_record(node, event, mono_elapsed(start, host_now(node->host)));
    }
}

void latency_forget(struct latency_history *history)
{
    free(history->spikes);
    *history = (struct latency_history){0};
}
