#include "harness/report/mass_expiry.h"

#include "base/clock.h"

#define LONGEST_LULL_US SECOND /* a server that samples its keys reaps them in fits */

enum {
    LEAST_KEYS = 10,
    BUSY_FRACTION = 10,       /* of the fastest rate */
    NEGLIGIBLE_FRACTION = 20, /* of the keys, or of their memory */
};

struct series {
    ARRAY(const struct history_sample *) samples;
    size_t fastest; /* the sample that ends the gap in which keys fell due fastest */
};

/* Where a server does not count dead keys, a key shows only once it is reaped. */
static int64_t due_by(const struct history_sample *sample)
{
    return sample->expired_keys + MAX(sample->expired_held, 0);
}

static double rate_before(const struct series *series, size_t index)
{
    const struct history_sample *before = series->samples.items[index - 1];
    const struct history_sample *after = series->samples.items[index];
    return (double)(due_by(after) - due_by(before)) / (double)MAX(after->end - before->start, 1);
}

static bool was_busy_before(const struct series *series, size_t index)
{
    return rate_before(series, index) * BUSY_FRACTION >= rate_before(series, series->fastest);
}

/* The sample that ends the first busy gap. */
static size_t find_onset(const struct series *series)
{
    const struct history_sample *const *samples = series->samples.items;
    size_t onset = series->fastest;
    for (size_t i = onset - 1;
         i > 0 && samples[onset - 1]->start - samples[i]->start <= LONGEST_LULL_US; i--) {
        onset = was_busy_before(series, i) ? i : onset;
    }
    return onset;
}

/* One that was moved just before gives the very moment. NULL if there is none. */
static const struct history_event *find_clock(const struct series *series, size_t onset,
                                              const struct history *history)
{
    const struct history_sample *calm = series->samples.items[onset - 1];
    int64_t earliest = MAX(calm->start - LONGEST_LULL_US, series->samples.items[0]->start);
    const struct history_event *clock = NULL;
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_CLOCK && event->node == calm->node && event->start > earliest &&
            event->start <= series->samples.items[onset]->end) {
            clock = event;
        }
    }
    return clock;
}

/* Leaves out what follows a restart or a flush, which frees memory for another reason. */
static void drop_aftermath(struct series *series)
{
    const struct history_sample *const *samples = series->samples.items;
    for (size_t i = series->fastest + 1; i < series->samples.count; i++) {
        int64_t reaped = samples[i]->expired_keys - samples[i - 1]->expired_keys;
        int64_t removed = samples[i - 1]->keys - samples[i]->keys - reaped;
        if (reaped < 0 || removed > MAX(samples[i - 1]->keys / 2, LEAST_KEYS)) {
            series->samples.count = i;
        }
    }
}

/* The first sample that shows the memory free, or the count of samples. */
static size_t find_freed(const struct series *series, size_t onset, int64_t keys)
{
    const struct history_sample *const *samples = series->samples.items;
    size_t count = series->samples.count;
    if (samples[count - 1]->expired_held < 0 && samples[count - 1]->keys > 0 &&
        was_busy_before(series, count - 1)) {
        return count;
    }
    int64_t high = MAX(samples[onset - 1]->memory, samples[onset]->memory);
    if (samples[onset]->memory_peak > samples[onset - 1]->memory_peak) {
        high = MAX(high, samples[onset]->memory_peak);
    }
    int64_t low = high;
    for (size_t i = series->fastest; i < count; i++) {
        low = MIN(low, samples[i]->memory);
    }
    size_t freed = series->fastest;
    while (freed < count && (samples[freed]->memory - low > (high - low) / NEGLIGIBLE_FRACTION ||
                             samples[freed]->expired_held > keys / NEGLIGIBLE_FRACTION)) {
        freed++;
    }
    return freed;
}

static struct mass_expiry measure(struct series *series, const struct history *history)
{
    const struct history_sample *const *samples = series->samples.items;
    size_t onset = find_onset(series);
    drop_aftermath(series);
    const struct history_event *clock = find_clock(series, onset, history);
    int64_t start = clock != NULL ? clock->start : samples[onset - 1]->start;
    int64_t latest_start = clock != NULL ? clock->start : samples[onset]->end;
    int64_t keys = due_by(*ARRAY_LAST(&series->samples)) - due_by(samples[onset - 1]);
    size_t freed = find_freed(series, onset, keys);
    return (struct mass_expiry){
        .start = start,
        .keys = keys,
        .least_us = MAX(samples[freed - 1]->start - latest_start, 0),
        .most_us = freed < series->samples.count ? samples[freed]->end - start : TIME_NEVER,
    };
}

bool mass_expiry_find(struct mass_expiry *expiry, const struct history *history, int node)
{
    struct series series = {.fastest = 1};
    ARRAY_EACH(sample, &history->samples) {
        if (sample->node == node && !sample->is_replica && sample->expired_keys >= 0 &&
            sample->memory >= 0) {
            ARRAY_PUSH(&series.samples, sample);
        }
    }
    for (size_t i = 2; i < series.samples.count; i++) {
        if (rate_before(&series, i) > rate_before(&series, series.fastest)) {
            series.fastest = i;
        }
    }
    *expiry = series.samples.count > 1 ? measure(&series, history) : (struct mass_expiry){0};
    ARRAY_FREE(&series.samples);
    return expiry->keys >= LEAST_KEYS;
}
