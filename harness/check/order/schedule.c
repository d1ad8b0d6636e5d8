#include "harness/check/order/schedule.h"

struct arranger {
    struct schedule *schedule;
    ARRAY(struct item *) open; /* the next to close is last */
    ARRAY(size_t) vacant;
};

static void close_before(struct arranger *arranger, int64_t position)
{
    while (arranger->open.count > 0 && (*ARRAY_LAST(&arranger->open))->closes <= position) {
        struct item *item = arranger->open.items[--arranger->open.count];
        ARRAY_PUSH(&arranger->schedule->points, (struct point){item, true});
        ARRAY_PUSH(&arranger->vacant, item->slot);
    }
}

static void open_item(struct arranger *arranger, struct item *item)
{
    struct schedule *schedule = arranger->schedule;
    item->slot = arranger->vacant.count > 0 ? arranger->vacant.items[--arranger->vacant.count]
                                            : schedule->slots++;
    ARRAY_PUSH(&schedule->points, (struct point){item, false});
    size_t at = arranger->open.count;
    ARRAY_PUSH(&arranger->open, item);
    for (; at > 0 && arranger->open.items[at - 1]->closes <= item->closes; at--) {
        arranger->open.items[at] = arranger->open.items[at - 1];
    }
    arranger->open.items[at] = item;
}

void schedule_arrange(struct schedule *schedule, const struct timetable *timetable, size_t set)
{
    size_t first = set == 0 ? 0 : timetable->ends.items[set - 1];
    struct arranger arranger = {.schedule = schedule};
    schedule->items = timetable->items.items + first;
    schedule->count = timetable->ends.items[set] - first;
    schedule->points.count = schedule->slots = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        /* Items that touch are concurrent. */
        close_before(&arranger, schedule->items[i].opens - 1);
        open_item(&arranger, &schedule->items[i]);
    }
    close_before(&arranger, INT64_MAX);
    ARRAY_FREE(&arranger.open);
    ARRAY_FREE(&arranger.vacant);
}

void schedule_free(struct schedule *schedule)
{
    ARRAY_FREE(&schedule->points);
}
