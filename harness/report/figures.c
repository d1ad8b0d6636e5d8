#include "harness/report/figures.h"

enum {
    LEAST_FOR_P99 = 100
};

const struct figure_info figure_infos[FIGURE_COUNT] = {
    [FIGURE_KEYS_PEAK] = {"keys_peak", "Keys, peak", METRIC_KEYS, 100},
    [FIGURE_KEYS_END] = {"keys_end", "Keys, end", METRIC_KEYS, LAST_READING},
    [FIGURE_HELD_PEAK] = {"expired_held_peak", "Dead keys, peak", METRIC_EXPIRED_HELD, 100},
    [FIGURE_HELD_END] = {"expired_held_end", "Dead keys, end", METRIC_EXPIRED_HELD, LAST_READING},
    [FIGURE_MEMORY_PEAK] = {"memory_peak", "Memory, peak", METRIC_MEMORY, 100},
    [FIGURE_MEMORY_END] = {"memory_end", "Memory, end", METRIC_MEMORY, LAST_READING},
    [FIGURE_FREED] = {"memory_freed_us", "Memory freed after", METRIC_LATENCY, NO_READING},
    [FIGURE_LAG_PEAK] = {"lag_bytes_peak", "Replica lag, peak", METRIC_LAG, 100},
    [FIGURE_LATENCY_MEDIAN] = {"latency_median_us", "Latency, median", METRIC_LATENCY, 50},
    [FIGURE_LATENCY_P99] = {"latency_p99_us", "Latency, p99", METRIC_LATENCY, 99},
    [FIGURE_LATENCY_MAX] = {"latency_max_us", "Latency, worst", METRIC_LATENCY, 100},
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
        } else if (info->metric == metric && info->percentile != NO_READING) {
            size_t rank = (count * (size_t)info->percentile + 99) / 100;
            figures->values[figure] = readings->list.items[rank - 1].value;
        }
    }
}

/* The keys that were dead at some moment between two samples are held at the second, or were
 * reaped by then. A replica does not count those that its primary removes. */
static int64_t limit_of_dead_keys(const struct history *history, int node, int64_t since)
{
    const struct history_sample *before = NULL;
    int64_t limit = -1;
    ARRAY_EACH(sample, &history->samples) {
        if (sample->node != node) {
            continue;
        }
        if (sample->end >= since) {
            int64_t reaped = before != NULL ? sample->expired_keys - before->expired_keys : 0;
            if (sample->is_replica || sample->expired_keys < 0 || reaped < 0) {
                return -1;
            }
            limit = MAX(limit, sample->expired_held + reaped);
        }
        before = sample;
    }
    return limit;
}

static int64_t reported_memory_peak(const struct history *history, int node)
{
    int64_t peak = -1;
    ARRAY_EACH(sample, &history->samples) {
        peak = sample->node == node ? MAX(peak, sample->memory_peak) : peak;
    }
    return peak;
}

static void bound_peaks(struct figures *figures, const struct history *history, int node,
                        int64_t since)
{
    memcpy(figures->limits, figures->values, sizeof figures->limits);
    figures->limits[FIGURE_KEYS_PEAK] = figures->limits[FIGURE_LAG_PEAK] = -1;
    if (figures->values[FIGURE_HELD_PEAK] >= 0) {
        figures->limits[FIGURE_HELD_PEAK] = limit_of_dead_keys(history, node, since);
    }
    int64_t reported = reported_memory_peak(history, node);
    figures->values[FIGURE_MEMORY_PEAK] = MAX(figures->values[FIGURE_MEMORY_PEAK], reported);
    figures->limits[FIGURE_MEMORY_PEAK] = reported < 0 ? -1 : figures->values[FIGURE_MEMORY_PEAK];
}

struct figures figures_of(const struct history *history, int node, int64_t since)
{
    struct figures figures = {0};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        figures.values[figure] = -1;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        struct readings readings = metric_read(metric, history, node, since);
        if (readings.list.count > 0) {
            take_figures(&figures, metric, &readings);
        }
        figures.latency_count += metric == METRIC_LATENCY ? readings.list.count : 0;
        ARRAY_FREE(&readings.list);
    }
    bound_peaks(&figures, history, node, since);
    struct mass_expiry expiry;
    if (mass_expiry_find(&expiry, history, node)) {
        figures.values[FIGURE_FREED] = expiry.least_us;
        figures.limits[FIGURE_FREED] = expiry.most_us == TIME_NEVER ? -1 : expiry.most_us;
    }
    return figures;
}

void figure_describe(struct buffer *out, const struct figures *figures, enum figure figure)
{
    enum unit unit = metric_infos[figure_infos[figure].metric].unit;
    int64_t value = figures->values[figure];
    int64_t limit = figures->limits[figure];
    if (value < 0) {
        buffer_append_byte(out, '-');
        return;
    }
    buffer_append_text(out, limit < 0 ? "≥ " : "");
    quantity_describe(out, unit, (double)value);
    buffer_append_text(out, limit < 0 && figure == FIGURE_FREED ? " (not by the end)" : "");
    if (limit > value) {
        buffer_append_text(out, " to ");
        quantity_describe(out, unit, (double)limit);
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

void figures_describe_caveats(struct buffer *out, const struct report *report,
                              const struct figures *each, size_t count)
{
    if (report->is_simulated) {
        buffer_append_text(out, "Do not quote these times or latencies: they come from simulated "
                                "costs, not from a real machine.\n");
    }
    if (report->scale_ppm != 0 && report->scale_ppm != 1000000) {
        buffer_printf(out,
                      "Do not quote these figures for the full size: --scale made the fills %g "
                      "times as large, and times do not grow in proportion.\n",
                      (double)report->scale_ppm / 1e6);
    }
    bool has_few_replies = false;
    bool has_range = false;
    for (const struct figures *figures = each; figures < each + count; figures++) {
        has_few_replies |= figures->latency_count > 0 && figures->latency_count < LEAST_FOR_P99;
        has_range |= memcmp(figures->values, figures->limits, sizeof figures->values) != 0;
    }
    if (has_few_replies) {
        buffer_append_text(out, "With fewer than 100 replies, p99 is only the worst of them.\n");
    }
    if (has_range) {
        buffer_append_text(out, "Much happens between samples: a range or a ≥ gives what is "
                                "certain. A shorter sample_every narrows it.\n");
    }
    if (figure_is_known(each, count, FIGURE_FREED) &&
        !figure_is_known(each, count, FIGURE_HELD_PEAK)) {
        buffer_append_text(out, "This server does not count dead keys, so memory counts as freed "
                                "once it has stopped falling.\n");
    }
}
