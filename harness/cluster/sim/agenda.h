/* What will happen in a simulated world, in order of time and then of scheduling. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

/* Embed one, zeroed but for `happen`, in what it concerns. */
struct occurrence {
    void (*happen)(struct occurrence *occurrence);
    size_t place; /* in the heap, counted from 1; 0 when it is not scheduled */
};

struct appointment {
    int64_t at_ns;
    uint64_t order;
    struct occurrence *occurrence;
};

struct agenda {
    int64_t now_ns;
    uint64_t scheduled;
    ARRAY(struct appointment) heap;
};

static inline bool occurrence_is_scheduled(const struct occurrence *occurrence)
{
    return occurrence->place != 0;
}

/* Replaces any earlier time. A time in the past means now. */
void agenda_schedule(struct agenda *agenda, struct occurrence *occurrence, int64_t at_ns);
void agenda_cancel(struct agenda *agenda, struct occurrence *occurrence);

/* Moves to the first occurrence and lets it happen, or to `until_ns` and returns false. */
bool agenda_advance(struct agenda *agenda, int64_t until_ns);
