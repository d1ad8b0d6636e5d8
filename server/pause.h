/* Holds clients back. While writes are paused a primary reaps nothing and a replica applies
 * nothing, so the offset stands. */
#pragma once

#include "base/host.h"

struct node;

enum pause_reason {
    PAUSE_BY_CLIENT,
    PAUSE_FOR_FAILOVER,
    PAUSE_FOR_SHUTDOWN,
};

struct pause {
    unsigned reasons; /* a bit for each */
    bool covers_reads;
    struct mono_time until; /* for PAUSE_BY_CLIENT */
    struct timer *timer;
};

static inline bool pause_is_on(const struct pause *pause)
{
    return pause->reasons != 0;
}

void pause_start(struct node *node);
void pause_stop(struct node *node);

void pause_writes(struct node *node, enum pause_reason reason);
/* A second one can only widen or lengthen the first. */
void pause_for_a_time(struct node *node, bool covers_reads, int64_t duration_ms);
void pause_lift(struct node *node, enum pause_reason reason);
