/* Line charts of the metrics over time. */
#pragma once

#include "harness/report/metric.h"
#include "harness/report/story.h"

struct curve {
    const char *name;
    const struct story *story;
    int node;       /* or NO_NODE, for the first one that has readings */
    int64_t origin; /* the time that is drawn as 0 */
};

/* A section with a chart for each metric that has readings. Each curve keeps its colour and dashes
 * throughout. The faults of `marked`, which may be NULL, are drawn behind them. `moment` says what
 * happened at the origins, or is NULL. */
void charts_write(struct buffer *out, const struct curve *curves, size_t count,
                  const struct story *marked, const char *moment);

/* A sample of the line of curve number `index`. */
void chart_swatch(struct buffer *out, size_t index);
