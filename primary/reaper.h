/* The `exact` engine: reaps what is due, earliest first, in slices too short to be noticed. */
#pragma once

#include "base/host.h"
#include "store/keyspace.h"

#define REAPER_SLICE_US INT64_C(250)
#define REAPER_NO_BUDGET INT64_MAX

/*
 * Reaps, in every database, what was due at `access->now`. Returns true when nothing is left,
 * and false when the budget ran out first. It does not stop for the budget before it has reaped
 * `at_least` keys, which lets a caller keep pace with writers.
 */
bool reaper_reap_due(const struct access *access, struct host *host, int64_t budget_us,
                     size_t at_least);

/* How long to sleep before looking at `deadline` again. The wall clock can jump unannounced, so
 * it is never long. */
int64_t reaper_delay_us(struct wall_time deadline, int64_t wall_us);
