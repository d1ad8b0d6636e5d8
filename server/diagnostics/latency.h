/* LATENCY: the moments at which something held up the loop. */
#pragma once

#include "base/clock.h"

struct node;

enum latency_event {
    LATENCY_COMMAND,
    LATENCY_FAST_COMMAND,
    LATENCY_EXPIRE_CYCLE,
    LATENCY_EVICTION_CYCLE,
    LATENCY_FORK,
    LATENCY_AOF_WRITE,
    LATENCY_AOF_FSYNC,
    LATENCY_EVENT_COUNT,
};

enum {
    LATENCY_HISTORY_LENGTH = 160
};

/* The worst within one second. */
struct latency_spike {
    int64_t unix_seconds;
    int64_t ms;
};

struct latency_history {
    struct latency_spike *spikes; /* oldest first; NULL until there is one */
    unsigned count;
    int64_t worst_ms;
};

const char *latency_event_name(enum latency_event event);
/* These keep it only if it reaches latency-monitor-threshold. */
void latency_record(struct node *node, enum latency_event event, int64_t duration_us);
void latency_record_since(struct node *node, enum latency_event event, struct mono_time start);
void latency_forget(struct latency_history *history);
