#include "harness/history/link_size.h"

#include <math.h>

#include "base/clock.h"
#include "base/number.h"
#include "harness/history/format.h"

static bool parse_amount(struct slice text, int64_t *amount)
{
    static const struct {
        const char *name;
        int64_t factor;
    } units[] = {
        {"", 1},
        {"kb", KIB},
        {"mb", MIB},
        {"gb", GIB},
        {"us", 1},
        {"ms", MILLISECOND},
        {"s", SECOND},
        {"m", 60 * SECOND},
        {"h", 3600 * SECOND},
        {"d", 86400 * SECOND},
    };
    size_t digits = 0;
    while (digits < text.length && text.data[digits] >= '.' && text.data[digits] <= '9') {
        digits++;
    }
    double number;
    if (!parse_double(slice_head(text, digits), &number)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (slice_is(slice_trim(slice_skip(text, digits)), units[i].name)) {
            *amount = llround(fmin(number * (double)units[i].factor, (double)HISTORY_MAX_NUMBER));
            return true;
        }
    }
    return false;
}

static bool apply_change(struct slice change, struct link_size *size)
{
    if (slice_is(change, "stall") || slice_is(change, "no stall")) {
        size->stall = slice_is(change, "stall");
        return true;
    }
    struct slice name = slice_take_until(&change, ' ');
    if (slice_is(name, "cut")) {
        size->cut = true;
        return true;
    }
    return (slice_is(name, "delay") && parse_amount(change, &size->delay_us)) ||
           (slice_is(name, "rate") && parse_amount(change, &size->rate));
}

static struct link_size size_so_far(const struct history *history, int from, int to)
{
    bool is_partitioned = false;
    for (size_t i = history->events.count; i-- > 0;) {
        const struct history_event *event = &history->events.items[i];
        bool is_same_way = event->node == from && event->peer == to;
        bool is_between = is_same_way || (event->node == to && event->peer == from);
        if (event->kind == EVENT_HEAL && (is_between || event->node == NO_NODE)) {
            break;
        }
        is_partitioned |= event->kind == EVENT_PARTITION && is_between;
        if (event->kind == EVENT_LINK && is_same_way) {
            struct link_size size = event->link;
            size.stall |= is_partitioned;
            return size;
        }
    }
    return (struct link_size){.stall = is_partitioned};
}

void link_size_from_text(const struct history *history, struct history_event *event)
{
    event->link = size_so_far(history, event->node, event->peer);
    struct slice rest = event->text;
    do {
        if (!apply_change(slice_trim(slice_take_until(&rest, ',')), &event->link)) {
            event->link.stall = true;
        }
    } while (rest.length > 0);
}
