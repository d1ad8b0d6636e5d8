/* The two kinds of time. They are distinct types so that one cannot be passed for the other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Durations are plain microseconds, in variables whose names end in _us. */
#define MILLISECOND INT64_C(1000)
#define SECOND (1000 * MILLISECOND)

/* Unix time as one node believes it. It may jump either way. For key deadlines. */
struct wall_time {
    int64_t ms;
};

/* Time since an arbitrary start. It never jumps. For timeouts and budgets. */
struct mono_time {
    int64_t us;
};

static inline struct mono_time mono_after(struct mono_time start, int64_t duration_us)
{
    return (struct mono_time){start.us + duration_us};
}

static inline int64_t mono_elapsed(struct mono_time start, struct mono_time end)
{
    return end.us - start.us;
}

static inline bool mono_before(struct mono_time a, struct mono_time b)
{
    return a.us < b.us;
}
