#include "harness/report/figures.h"

const struct figure_info figure_infos[FIGURE_COUNT] = {
    [FIGURE_KEYS_PEAK] = {"keys_peak", "Keys, peak", METRIC_KEYS, 100},
    [FIGURE_KEYS_END] = {"keys_end", "Keys, end", METRIC_KEYS, LAST_READING},
    [FIGURE_HELD_PEAK] = {"expired_held_peak", "Held, peak", METRIC_EXPIRED_HELD, 100},
    [FIGURE_HELD_END] = {"expired_held_end", "Held, end", METRIC_EXPIRED_HELD, LAST_READING},
    [FIGURE_MEMORY_PEAK] = {"memory_peak", "Memory, peak", METRIC_MEMORY, 100},
    [FIGURE_MEMORY_END] = {"memory_end", "Memory, end", METRIC_MEMORY, LAST_READING},
    [FIGURE_LAG_PEAK] = {"lag_bytes_peak", "Lag, peak", METRIC_LAG, 100},
    [FIGURE_LATENCY_MEDIAN] = {"latency_median_us", "Latency, median", METRIC_LATENCY, 50},
    [FIGURE_LATENCY_P99] = {"latency_p99_us", "Latency, p99", METRIC_LATENCY, 99},
    [FIGURE_LATENCY_MAX] = {"latency_max_us", "Latency, max", METRIC_LATENCY, 100},
};

static int by_value(const void *a, const void *b)
{
    return COMPARE(((const struct reading *)a)->value, ((const struct reading *)b)->value);
}

static int64_t last_value(const struct readings *readings)
{
    const struct reading *last = readings->list.items;
    ARRAY_EACH(reading, &readings->list) {
        last = reading->time >= last->time ? reading : last;
    }
    return last->value;
}

static void take_figures(struct figures *figures, enum metric metric, struct readings *readings)
{
    size_t count = readings->list.count;
    int64_t last = last_value(readings);
    qsort(readings->list.items, count, sizeof *readings->list.items, by_value);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct figure_info *info = &figure_infos[figure];
        if (info->metric == metric && info->percentile == LAST_READING) {
            figures->values[figure] = last;
        } else if (info->metric == metric) {
            size_t rank = (count * (size_t)info->percentile + 99) / 100;
            figures->values[figure] = readings->list.items[rank - 1].value;
        }
    }
}

struct figures figures_of(const struct history *history, int node)
{
    struct figures figures;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        figures.values[figure] = -1;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        struct readings readings = metric_read(metric, history, node);
        if (readings.list.count > 0) {
            take_figures(&figures, metric, &readings);
        }
        ARRAY_FREE(&readings.list);
    }
    return figures;
}

void figure_describe(struct buffer *out, const struct figures *figures, enum figure figure)
{
    if (figures->values[figure] < 0) {
        buffer_append_byte(out, '-');
    } else {
        enum unit unit = metric_infos[figure_infos[figure].metric].unit;
        quantity_describe(out, unit, (double)figures->values[figure]);
    }
}

bool figure_is_known(const struct figures *each, size_t count, enum figure figure)
{
    for (size_t i = 0; i < count; i++) {
        if (each[i].values[figure] >= 0) {
            return true;
        }
    }
    return false;
}
