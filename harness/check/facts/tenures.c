#include "harness/check/facts/tenures.h"

static bool ends_process(enum event_kind kind)
{
    return kind == EVENT_KILL || kind == EVENT_STOP || kind == EVENT_CRASH ||
           kind == EVENT_POWER_LOSS;
}

static int compare_starts(const void *left, const void *right)
{
    const struct history_event *a = *(const struct history_event *const *)left;
    const struct history_event *b = *(const struct history_event *const *)right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a, b);
}

struct builder {
    const struct history *history;
    tenure_array *tenures;
    int node;
    int latest;
    bool is_open;
    size_t first_of_process;
};

static void open_tenure(struct builder *builder, size_t cause, int64_t from, int upstream)
{
    bool starts_process = builder->first_of_process == builder->tenures->count;
    ARRAY_PUSH(builder->tenures, (struct tenure){.node = builder->node,
                                                 .upstream = upstream,
                                                 .cause = cause,
                                                 .ending = NO_EVENT,
                                                 .from = from,
                                                 .until = TIME_NEVER,
                                                 .surely_until = TIME_NEVER,
                                                 .process_until = TIME_NEVER,
                                                 .previous = builder->latest,
                                                 .starts_process = starts_process});
    builder->latest = (int)builder->tenures->count - 1;
    builder->is_open = true;
}

static void close_tenure(struct builder *builder, size_t event, int64_t until, bool ends_too)
{
    if (builder->is_open) {
        struct tenure *tenure = ARRAY_LAST(builder->tenures);
        tenure->ending = event;
        tenure->surely_until = builder->history->events.items[event].start;
        tenure->until = until;
        builder->is_open = false;
    }
    for (; ends_too && builder->first_of_process < builder->tenures->count;
         builder->first_of_process++) {
        builder->tenures->items[builder->first_of_process].process_until = until;
    }
}

static void apply_event(struct builder *builder, const struct history_event *event)
{
    size_t index = (size_t)(event - builder->history->events.items);
    if (event->kind == EVENT_START) {
        close_tenure(builder, index, event->start, true);
        open_tenure(builder, index, event->start, event->peer);
    } else if (ends_process(event->kind)) {
        /* An ending that never came was a shutdown that failed. */
        if (event->end != TIME_NEVER) {
            close_tenure(builder, index, event->end, true);
        }
    } else {
        int upstream = event->kind == EVENT_FOLLOW ? event->peer : NO_NODE;
        if (builder->is_open && ARRAY_LAST(builder->tenures)->upstream != upstream) {
            close_tenure(builder, index, event->end, false);
            open_tenure(builder, index, event->start, upstream);
        }
    }
}

static void add_node(const struct history *history, int node, tenure_array *tenures)
{
    ARRAY(const struct history_event *) events = {0};
    ARRAY_RESERVE(&events, 1);
    ARRAY_EACH(event, &history->events) {
        if (event->node == node && (event->kind == EVENT_START || ends_process(event->kind) ||
                                    event->kind == EVENT_PROMOTE || event->kind == EVENT_FOLLOW)) {
            ARRAY_PUSH(&events, event);
        }
    }
    qsort(events.items, events.count, sizeof *events.items, compare_starts);
    struct builder builder = {history, tenures, node, NO_TENURE, false, tenures->count};
    if (events.count == 0 || events.items[0]->kind != EVENT_START) {
        /* Only a replica can be promoted. Whom it followed is not known. */
        bool is_replica = events.count > 0 && events.items[0]->kind == EVENT_PROMOTE;
        open_tenure(&builder, NO_EVENT, INT64_MIN, is_replica ? node : NO_NODE);
    }
    ARRAY_EACH(event, &events) {
        apply_event(&builder, *event);
    }
    ARRAY_FREE(&events);
}

tenure_array tenures_of(const struct history *history)
{
    tenure_array tenures = {0};
    for (size_t node = 0; node < history->nodes.count; node++) {
        add_node(history, (int)node, &tenures);
    }
    return tenures;
}

int tenures_find(const tenure_array *tenures, int node, int64_t start, int64_t end)
{
    int found = NO_TENURE;
    ARRAY_EACH(tenure, tenures) {
        if (tenure_overlaps(tenure, node, start, end)) {
            if (found != NO_TENURE) {
                return NO_TENURE;
            }
            found = (int)(tenure - tenures->items);
        }
    }
    return found;
}

int tenures_latest(const tenure_array *tenures, int node, int64_t time)
{
    int found = NO_TENURE;
    ARRAY_EACH(tenure, tenures) {
        if (tenure->node == node && tenure->from <= time) {
            found = (int)(tenure - tenures->items);
        }
    }
    return found;
}

int tenures_root(const tenure_array *tenures, int node, int64_t time)
{
    for (int hops = 0; hops < HISTORY_MAX_NODES; hops++) {
        int tenure = tenures_latest(tenures, node, time);
        if (tenure == NO_TENURE || tenure_is_primary(&tenures->items[tenure])) {
            return tenure;
        }
        node = tenures->items[tenure].upstream;
    }
    return NO_TENURE;
}

int64_t tenures_process_end(const tenure_array *tenures, int node, int64_t time)
{
    ARRAY_EACH(tenure, tenures) {
        if (tenure->node == node && time <= tenure->until) {
            return tenure->process_until;
        }
    }
    return time;
}
