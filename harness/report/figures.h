/* A node's run in a few numbers, for tables and result.json. */
#pragma once

#include "harness/report/mass_expiry.h"
#include "harness/report/metric.h"
#include "harness/report/report.h"

enum figure {
    FIGURE_KEYS_PEAK,
    FIGURE_KEYS_END,
    FIGURE_HELD_PEAK,
    FIGURE_HELD_END,
    FIGURE_MEMORY_PEAK,
    FIGURE_MEMORY_END,
    FIGURE_FREED,
    FIGURE_LAG_PEAK,
    FIGURE_LATENCY_MEDIAN,
    FIGURE_LATENCY_P99,
    FIGURE_LATENCY_MAX,
    FIGURE_COUNT,
};

enum {
    LAST_READING = -1,
    NO_READING = -2, /* it is worked out otherwise */
};

struct figure_info {
    const char *name; /* in result.json */
    const char *title;
    enum metric metric;
    int percentile; /* or one of those two */
};

extern const struct figure_info figure_infos[FIGURE_COUNT];

struct figures {
    int64_t values[FIGURE_COUNT]; /* -1 where there are no readings */
    /* Where samples cannot pin a figure down, its value is the least that it was and this is the
     * most, or -1 if nothing bounds it. */
    int64_t limits[FIGURE_COUNT];
    size_t latency_count;
};

/* Readings before `since` are left out. */
struct figures figures_of(const struct history *history, int node, int64_t since);

/* "3.5 MiB", "≥ 120", "120 to 3,000", or a dash. */
void figure_describe(struct buffer *out, const struct figures *figures, enum figure figure);
/* Whether any of them has the figure. */
bool figure_is_known(const struct figures *each, size_t count, enum figure figure);
/* Appends a line for each reason why some of the figures are not fit to quote. */
void figures_describe_caveats(struct buffer *out, const struct report *report,
                              const struct figures *each, size_t count);
