/* What a node's wall clock may have read, by the history's clock events. */
#pragma once

#include "harness/check/check.h"
#include "harness/model/value.h"

struct clock {
    const struct history *history;
    ARRAY(size_t) settings; /* its events, in order */
    bool steps_back;
};

/* With NODE_CLIENTS, the clock that clients go by: true time, unless the run moved theirs too. */
struct clock clock_of(const struct history *history, int node);
void clock_free(struct clock *clock);

/* Every reading between two times of the history, in Unix milliseconds. */
struct range clock_range(const struct clock *clock, int64_t start, int64_t end);

/* The event that it goes by at that time, or NO_EVENT, and how far ahead of true time it is. */
size_t clock_setting_at(const struct clock *clock, int64_t time);
int64_t clock_offset_at(const struct clock *clock, int64_t time);
/* The moment between two times at which it was furthest ahead. */
int64_t clock_fastest_between(const struct clock *clock, int64_t start, int64_t end);
/* Whether it kept the pace of true time between two times. */
bool clock_is_steady(const struct clock *clock, int64_t start, int64_t end);
