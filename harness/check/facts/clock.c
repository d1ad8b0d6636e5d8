#include "harness/check/facts/clock.h"

static const struct history_event *setting(const struct clock *clock, size_t index)
{
    return &clock->history->events.items[clock->settings.items[index]];
}

static int64_t offset_under(const struct history_event *event, int64_t time)
{
    double elapsed = (double)MAX(time - event->start, 0);
    return event->offset_us + (int64_t)(elapsed * (double)event->drift_ppm / 1e6);
}

struct clock clock_of(const struct history *history, int node)
{
    struct clock clock = {.history = history};
    ARRAY_EACH(event, &history->events) {
        if (event->kind != EVENT_CLOCK || event->node != node) {
            continue;
        }
        size_t at = clock.settings.count;
        ARRAY_PUSH(&clock.settings, 0);
        for (; at > 0 && setting(&clock, at - 1)->start > event->start; at--) {
            clock.settings.items[at] = clock.settings.items[at - 1];
        }
        clock.settings.items[at] = (size_t)(event - history->events.items);
    }
    for (size_t i = 0; i < clock.settings.count; i++) {
        const struct history_event *event = setting(&clock, i);
        int64_t before = i == 0 ? 0 : offset_under(setting(&clock, i - 1), event->start);
        clock.steps_back |= event->offset_us < before && event->start > 0;
    }
    return clock;
}

void clock_free(struct clock *clock)
{
    ARRAY_FREE(&clock->settings);
}

static int64_t floor_to_ms(int64_t us)
{
    return us / 1000 - (us % 1000 < 0);
}

/* While a setting is being made, the old one may hold or the new one. */
struct range clock_range(const struct clock *clock, int64_t start, int64_t end)
{
    struct range us = {INT64_MAX, INT64_MIN};
    end = MIN(MAX(end, -FAR_AWAY), FAR_AWAY);
    start = MIN(MAX(start, -FAR_AWAY), end);
    for (size_t i = 0; i <= clock->settings.count; i++) {
        const struct history_event *event = i == 0 ? NULL : setting(clock, i - 1);
        int64_t from = event == NULL ? start : MAX(start, event->start);
        int64_t to = i == clock->settings.count ? end : MIN(end, setting(clock, i)->end);
        if (from <= to) {
            us.low = MIN(us.low, from + (event == NULL ? 0 : offset_under(event, from)));
            us.high = MAX(us.high, to + (event == NULL ? 0 : offset_under(event, to)));
        }
    }
    /* One more microsecond covers the rounding of drift. */
    int64_t error = clock->history->clock_error_us + (clock->settings.count > 0);
    int64_t epoch = clock->history->epoch_us;
    /* With no epoch, it is not known where in a millisecond time 0 fell. */
    return (struct range){floor_to_ms(epoch + us.low - error),
                          floor_to_ms(epoch + us.high + error) + (epoch == 0)};
}

size_t clock_setting_at(const struct clock *clock, int64_t time)
{
    size_t count = 0;
    while (count < clock->settings.count && setting(clock, count)->start <= time) {
        count++;
    }
    return count == 0 ? NO_EVENT : clock->settings.items[count - 1];
}

int64_t clock_offset_at(const struct clock *clock, int64_t time)
{
    size_t event = clock_setting_at(clock, time);
    return event == NO_EVENT ? 0 : offset_under(&clock->history->events.items[event], time);
}

int64_t clock_fastest_between(const struct clock *clock, int64_t start, int64_t end)
{
    int64_t fastest = end;
    for (size_t i = 0; i < clock->settings.count; i++) {
        int64_t change = setting(clock, i)->start;
        for (int64_t time = change - 1; time <= change && time >= start && time <= end; time++) {
            if (time + clock_offset_at(clock, time) > fastest + clock_offset_at(clock, fastest)) {
                fastest = time;
            }
        }
    }
    return fastest;
}

bool clock_is_steady(const struct clock *clock, int64_t start, int64_t end)
{
    ARRAY_EACH(index, &clock->settings) {
        const struct history_event *event = &clock->history->events.items[*index];
        if (event->start <= end && (event->end >= start || event->drift_ppm != 0)) {
            return false;
        }
    }
    return true;
}
