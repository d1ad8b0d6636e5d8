/* A node's run in a few numbers, for tables and result.json. */
#pragma once

#include "harness/report/metric.h"

enum figure {
    FIGURE_KEYS_PEAK,
    FIGURE_KEYS_END,
    FIGURE_HELD_PEAK,
    FIGURE_HELD_END,
    FIGURE_MEMORY_PEAK,
    FIGURE_MEMORY_END,
    FIGURE_LAG_PEAK,
    FIGURE_LATENCY_MEDIAN,
    FIGURE_LATENCY_P99,
    FIGURE_LATENCY_MAX,
    FIGURE_COUNT,
};

#define LAST_READING (-1)

struct figure_info {
    const char *name; /* in result.json */
    const char *title;
    enum metric metric;
    int percentile; /* or LAST_READING */
};

extern const struct figure_info figure_infos[FIGURE_COUNT];

struct figures {
    int64_t values[FIGURE_COUNT]; /* -1 where there are no readings */
};

struct figures figures_of(const struct history *history, int node);

/* "3.5 MiB", or a dash. */
void figure_describe(struct buffer *out, const struct figures *figures, enum figure figure);
/* Whether any of them has the figure. */
bool figure_is_known(const struct figures *each, size_t count, enum figure figure);
