#include "harness/check/order/schedule.h"

enum {
    MOST_PREFETCHED = 2048 /* units, which fit in a cache together */
};

struct arranger {
    struct schedule *schedule;
    const struct facts *facts;
    size_t opened;
    size_t begun;    /* these items could have opened by now */
    size_t pipeline; /* those from here to `begun` were sent in order on one connection */
    ARRAY(size_t) vacant;
};

bool item_was_sent_before(const struct facts *facts, const struct item *a, const struct item *b)
{
    size_t first = a->unit->answer;
    size_t second = b->unit->answer;
    return second != NO_OPERATION && first < second &&
           facts->places[first].session == facts->places[second].session;
}

/* Items that touch are concurrent. */
static void begin_until(struct arranger *arranger, int64_t position)
{
    const struct item *items = arranger->schedule->items;
    for (size_t i = arranger->begun; i < arranger->schedule->count && items[i].opens <= position;
         arranger->begun = ++i) {
        if (i > 0 && !item_was_sent_before(arranger->facts, &items[i - 1], &items[i])) {
            arranger->pipeline = i;
        }
    }
}

/* What follows the closing item in its pipeline can wait, so that a long one is not open at once.
 */
static void open_before(struct arranger *arranger, const struct item *closing)
{
    struct schedule *schedule = arranger->schedule;
    begin_until(arranger, MAX(closing->closes, closing->opens));
    for (; arranger->opened < arranger->begun; arranger->opened++) {
        struct item *item = &schedule->items[arranger->opened];
        if (arranger->opened >= arranger->pipeline && item > closing &&
            item_was_sent_before(arranger->facts, closing, item)) {
            return;
        }
        item->slot = arranger->vacant.count > 0 ? arranger->vacant.items[--arranger->vacant.count]
                                                : schedule->slots++;
        ARRAY_PUSH(&schedule->points, (struct point){item, false});
    }
}

static int compare_closings(const void *left, const void *right)
{
    const struct item *a = ((const struct point *)left)->item;
    const struct item *b = ((const struct point *)right)->item;
    return a->closes != b->closes ? COMPARE(a->closes, b->closes) : COMPARE(a, b);
}

/* The units of one key lie far apart in memory. Each loop is short, so that its misses overlap.
 * GCC would drop the call to a function that only prefetches. */
__attribute__((always_inline)) static inline void prefetch_units(const struct schedule *schedule)
{
    const struct item *end = schedule->items + MIN(schedule->count, MOST_PREFETCHED);
    for (const struct item *item = schedule->items; item < end; item++) {
        __builtin_prefetch(item->unit);
        __builtin_prefetch(&item->unit->answer);
    }
    for (const struct item *item = schedule->items; item < end; item++) {
        __builtin_prefetch(item->unit->calls);
        __builtin_prefetch(item->unit->keys);
    }
    for (const struct item *item = schedule->items; item < end; item++) {
        if (item->unit->call_count > 0) {
            __builtin_prefetch(item->unit->calls->args);
            __builtin_prefetch((const char *)item->unit->calls->args + 64);
            __builtin_prefetch(item->unit->calls->reply);
        }
    }
}

void schedule_arrange(struct schedule *schedule, const struct facts *facts,
                      const struct timetable *timetable, size_t set)
{
    size_t first = set == 0 ? 0 : timetable->ends.items[set - 1];
    struct arranger arranger = {.schedule = schedule, .facts = facts};
    schedule->items = timetable->items.items + first;
    schedule->count = timetable->ends.items[set] - first;
    schedule->points.count = schedule->slots = 0;
    prefetch_units(schedule);
    struct point *closings = allocate(schedule->count * sizeof *closings);
    for (size_t i = 0; i < schedule->count; i++) {
        closings[i] = (struct point){&schedule->items[i], true};
    }
    qsort(closings, schedule->count, sizeof *closings, compare_closings);
    for (size_t i = 0; i < schedule->count; i++) {
        open_before(&arranger, closings[i].item);
        ARRAY_PUSH(&schedule->points, closings[i]);
        ARRAY_PUSH(&arranger.vacant, closings[i].item->slot);
    }
    free(closings);
    ARRAY_FREE(&arranger.vacant);
}

void schedule_free(struct schedule *schedule)
{
    ARRAY_FREE(&schedule->points);
}
