#include "harness/check/model/schedule.h"

/* Accesses that touch are concurrent, so openings go first. */
static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    if (a->time != b->time) {
        return COMPARE(a->time, b->time);
    }
    return a->closes != b->closes ? COMPARE(a->closes, b->closes) : COMPARE(a->item, b->item);
}

static bool is_plain(const struct access *access)
{
    if (access_writes(access)) {
        return access->guards == 0 && !access_observes(access) && access->change != CHANGE_ADD;
    }
    return access->guards == 0 &&
           (access->saw.presence == SAW_ABSENT || access->saw.value.data != NULL);
}

static void add_points(struct schedule *schedule, struct item *item)
{
    const struct access *access = item->access;
    item->writes = access_writes(access);
    item->rank = SIZE_MAX;
    schedule->is_timeless &=
        access->deadline.kind <= DEADLINE_NONE && access->saw.deadline.kind <= DEADLINE_NONE;
    schedule->is_plain &= is_plain(access);
    ARRAY_PUSH(&schedule->points, (struct point){access->start, false, item});
    if (access->certain) {
        ARRAY_PUSH(&schedule->points, (struct point){access->end, true, item});
    }
}

static void assign_slots(struct schedule *schedule)
{
    ARRAY(size_t) vacant = {0};
    size_t open_writes = 0;
    int64_t last_write = INT64_MIN;
    schedule->slots = 0;
    ARRAY_EACH(point, &schedule->points) {
        struct item *item = point->item;
        if (point->closes) {
            item->rank = (size_t)(point - schedule->points.items);
            item->is_alone &= last_write < item->access->start;
            open_writes -= item->writes;
            ARRAY_PUSH(&vacant, item->slot);
        } else {
            item->slot = vacant.count > 0 ? vacant.items[--vacant.count] : schedule->slots++;
            open_writes += item->writes;
            item->is_alone = open_writes == 0;
            last_write = item->writes ? point->time : last_write;
        }
    }
    ARRAY_FREE(&vacant);
}

void schedule_arrange(struct schedule *schedule)
{
    schedule->points.count = 0;
    schedule->is_plain = schedule->is_timeless = true;
    ARRAY_RESERVE(&schedule->points, 2 * schedule->items.count);
    ARRAY_EACH(item, &schedule->items) {
        add_points(schedule, item);
    }
    qsort(schedule->points.items, schedule->points.count, sizeof(struct point), compare_points);
    assign_slots(schedule);
}

void schedule_free(struct schedule *schedule)
{
    ARRAY_FREE(&schedule->items);
    ARRAY_FREE(&schedule->points);
}
