/* The checks, each in the file of its name. */
#pragma once

#include "harness/check/observers/surprise.h"

/* Each may be NULL. */
struct checker {
    /* Returns true when it has explained the surprise, so that no later check need hear it. */
    bool (*hear)(struct court *court, const struct surprise *surprise);
    void (*judge_cell)(struct court *court, const struct cell *cell);
    void (*judge_history)(struct court *court);
};

extern const struct checker linearizability_checker;
extern const struct checker late_read_checker;
extern const struct checker early_expiry_checker;
extern const struct checker resurrection_checker;
extern const struct checker stale_read_checker;
extern const struct checker lost_write_checker;
extern const struct checker double_lock_checker;
extern const struct checker divergence_checker;
extern const struct checker replica_expiry_checker;
extern const struct checker stuck_checker;

void linearizability_give_up(struct court *court, const struct cell *cell, int node,
                             bool for_memory);

/* Deadlines can lie ages away. */
static inline int64_t microseconds_between(int64_t from_ms, int64_t to_ms)
{
    return (int64_t)MIN(MAX((double)to_ms - (double)from_ms, 0) * 1000, (double)FAR_AWAY);
}
