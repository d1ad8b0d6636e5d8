/* Names the event that made a difference. Each gives NO_EVENT if none is large enough. */
#pragma once

#include "harness/check/facts/facts.h"

/* Of the unit's finding a deadline still ahead (`is_late`) or already past, against true time. */
size_t cause_in_clocks(const struct facts *facts, const struct unit *unit,
                       const struct model_deadline *in_true_time, bool is_late);

/* Of one primary's tenure lacking at that time what was written in another. Either may be
 * NO_TENURE. */
size_t cause_in_roles(const struct facts *facts, int written, int read, int64_t time);

struct lag {
    size_t cause;
    bool is_too_long; /* for the faults that there were, or for none */
};

/* Of a replica's still lacking, at `time`, what its primary had at `since`. */
struct lag cause_of_lag(const struct facts *facts, int node, int64_t since, int64_t time);

/* How far ahead of true time the clock was from which that deadline was counted. */
int64_t deadline_shift_us(const struct facts *facts, const struct model_deadline *deadline);
