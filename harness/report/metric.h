/* What the charts plot: readings of one node over time, drawn from a history. */
#pragma once

#include "harness/history/history.h"
#include "harness/report/quantity.h"

enum metric {
    METRIC_KEYS,
    METRIC_EXPIRED_HELD,
    METRIC_MEMORY,
    METRIC_LAG,
    METRIC_LATENCY,
    METRIC_COUNT,
};

struct metric_info {
    const char *title;
    const char *meaning;
    const char *absence; /* why a history might have no readings */
    enum unit unit;
};

extern const struct metric_info metric_infos[METRIC_COUNT];

struct reading {
    int64_t time;
    int64_t value; /* never negative */
};

struct readings {
    int64_t since;
    ARRAY(struct reading) list;
};

/* Those that were not over before `since`, in no particular order. The caller frees `list`. */
struct readings metric_read(enum metric metric, const struct history *history, int node,
                            int64_t since);
