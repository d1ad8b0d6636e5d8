#include "primary/reaper.h"

enum {
    REAP_COST_NS = 100,
    LONGEST_WAIT_MS = 100,
};

bool reaper_reap_due(const struct access *access, struct host *host, int64_t budget_us,
                     size_t at_least)
{
    struct mono_time start = host_now(host);
    struct access each = *access;
    size_t total = 0;
    /* A batch from each database in turn, so that a flood in one starves no other. */
    for (;;) {
        size_t reaped = 0;
        for (each.db = 0; each.db < each.dataset->count; each.db++) {
            reaped += keyspace_reap_due(&each);
        }
        if (reaped == 0) {
            return true;
        }
        total += reaped;
        host_bill(host, (int64_t)reaped * REAP_COST_NS);
        if (total >= at_least && mono_elapsed(start, host_now(host)) >= budget_us) {
            return false;
        }
    }
}

int64_t reaper_delay_us(struct wall_time deadline, int64_t wall_us)
{
    int64_t now_ms = wall_us / MILLISECOND;
    if (deadline.ms < now_ms) {
        return 0;
    }
    if (deadline.ms >= now_ms + LONGEST_WAIT_MS) {
        return LONGEST_WAIT_MS * MILLISECOND;
    }
    return (deadline.ms + 1) * MILLISECOND - wall_us;
}
