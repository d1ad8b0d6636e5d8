#include "harness/report/story.h"

struct teller {
    struct story *story;
    struct span roles[HISTORY_MAX_NODES]; /* what each is, or will be again when thawed */
    bool has_started[HISTORY_MAX_NODES];
    /* The fault on the link between two nodes, or NULL. A node's link to itself stands for that
     * to its clients. */
    const struct history_event *links[HISTORY_MAX_NODES][HISTORY_MAX_NODES];
};

static struct span *open_span(struct spans *spans)
{
    bool is_open = spans->list.count > 0 && ARRAY_LAST(&spans->list)->end == TIME_NEVER;
    return is_open ? ARRAY_LAST(&spans->list) : NULL;
}

static void end_span(struct spans *spans, int64_t time)
{
    struct span *span = open_span(spans);
    if (span != NULL) {
        span->end = time;
    }
}

static void begin_span(struct spans *spans, struct span span, const struct history_event *event)
{
    span.start = event->start;
    span.end = TIME_NEVER;
    span.event = event;
    end_span(spans, span.start);
    ARRAY_PUSH(&spans->list, span);
}

static void tell_role(struct teller *teller, const struct history_event *event)
{
    struct span *role = &teller->roles[event->node];
    struct span shown = {.role = event->kind == EVENT_PAUSE ? ROLE_FROZEN : ROLE_DOWN};
    if (event->kind == EVENT_START || event->kind == EVENT_FOLLOW || event->kind == EVENT_PROMOTE) {
        bool follows =
            event->kind == EVENT_FOLLOW || (event->kind == EVENT_START && event->peer != NO_NODE);
        *role =
            (struct span){.role = follows ? ROLE_REPLICA : ROLE_PRIMARY, .upstream = event->peer};
        shown = *role;
    } else if (event->kind == EVENT_RESUME) {
        shown = *role;
    }
    begin_span(&teller->story->strips[event->node][STRIP_ROLE], shown, event);
}

static void set_trouble(struct spans *spans, bool is_troubled, const struct history_event *event)
{
    if (is_troubled) {
        begin_span(spans, (struct span){0}, event);
    } else {
        end_span(spans, event->start);
    }
}

static void tell_clock(struct teller *teller, const struct history_event *event)
{
    if (event->node != NODE_CLIENTS) {
        set_trouble(&teller->story->strips[event->node][STRIP_CLOCK],
                    event->offset_us != 0 || event->drift_ppm != 0, event);
    }
}

static void tell_disk(struct teller *teller, const struct history_event *event)
{
    set_trouble(&teller->story->strips[event->node][STRIP_DISK], event->kind == EVENT_DISK_FAULT,
                event);
}

/* Shows the latest of the faults on a node's links. */
static void refresh_links(struct teller *teller, size_t node, const struct history_event *change)
{
    const struct history_event *latest = NULL;
    for (size_t peer = 0; peer < teller->story->history->nodes.count; peer++) {
        const struct history_event *fault = teller->links[node][peer];
        latest = fault != NULL && (latest == NULL || fault->start > latest->start) ? fault : latest;
    }
    struct spans *spans = &teller->story->strips[node][STRIP_LINK];
    const struct span *open = open_span(spans);
    if (latest != (open != NULL ? open->event : NULL)) {
        set_trouble(spans, latest != NULL, change);
        if (latest != NULL) {
            ARRAY_LAST(&spans->list)->event = latest;
        }
    }
}

static void tell_link(struct teller *teller, const struct history_event *event)
{
    if (event->node == NO_NODE) {
        memset(teller->links, 0, sizeof teller->links);
    } else if (event->peer != NO_NODE && MAX(event->node, event->peer) >= 0) {
        int a = MAX(event->node, event->peer);
        int b = MIN(event->node, event->peer) == NODE_CLIENTS ? a : MIN(event->node, event->peer);
        const struct history_event *fault = event->kind == EVENT_HEAL ? NULL : event;
        teller->links[a][b] = teller->links[b][a] = fault;
    }
    for (size_t node = 0; node < teller->story->history->nodes.count; node++) {
        refresh_links(teller, node, event);
    }
}

static void (*const tellings[EVENT_KIND_COUNT])(struct teller *, const struct history_event *) = {
    [EVENT_START] = tell_role,  [EVENT_KILL] = tell_role,       [EVENT_STOP] = tell_role,
    [EVENT_CRASH] = tell_role,  [EVENT_POWER_LOSS] = tell_role, [EVENT_PAUSE] = tell_role,
    [EVENT_RESUME] = tell_role, [EVENT_PROMOTE] = tell_role,    [EVENT_FOLLOW] = tell_role,
    [EVENT_CLOCK] = tell_clock, [EVENT_PARTITION] = tell_link,  [EVENT_LINK] = tell_link,
    [EVENT_HEAL] = tell_link,   [EVENT_DISK_FAULT] = tell_disk, [EVENT_DISK_REPAIR] = tell_disk,
};

static bool is_routine(const struct teller *teller, const struct history_event *event)
{
    if (event->kind == EVENT_CLOCK && event->offset_us == 0 && event->drift_ppm == 0) {
        return event->node == NODE_CLIENTS ||
               open_span(&teller->story->strips[event->node][STRIP_CLOCK]) == NULL;
    }
    return event->kind == EVENT_CAUGHT_UP ||
           (event->kind == EVENT_START && !teller->has_started[event->node]);
}

static void tell(struct teller *teller, size_t index)
{
    const struct history_event *event = &teller->story->history->events.items[index];
    bool names_node = event->node != NO_NODE;
    if (!names_node || !is_routine(teller, event)) {
        ARRAY_PUSH(&teller->story->faults, index);
    }
    if (names_node && event->kind == EVENT_START) {
        teller->has_started[event->node] = true;
    }
    if (tellings[event->kind] != NULL && (names_node || event->kind == EVENT_HEAL)) {
        tellings[event->kind](teller, event);
    }
}

/* A node that never starts is a primary from the beginning. */
static void assume_primaries(struct teller *teller)
{
    const struct history *history = teller->story->history;
    bool starts[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_START && event->node != NO_NODE) {
            starts[event->node] = true;
        }
    }
    for (size_t node = 0; node < history->nodes.count; node++) {
        if (!starts[node]) {
            teller->roles[node] =
                (struct span){teller->story->start, TIME_NEVER, .role = ROLE_PRIMARY};
            ARRAY_PUSH(&teller->story->strips[node][STRIP_ROLE].list, teller->roles[node]);
        }
    }
}

static int by_start(const void *a, const void *b, void *context)
{
    const struct history_event *events = context;
    size_t first = *(const size_t *)a;
    size_t second = *(const size_t *)b;
    int order = COMPARE(events[first].start, events[second].start);
    return order != 0 ? order : COMPARE(first, second);
}

static void tell_all(struct teller *teller)
{
    const struct history *history = teller->story->history;
    size_t count = history->events.count;
    size_t *order = allocate_zeroed(count + 1, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, by_start, history->events.items);
    for (size_t i = 0; i < count; i++) {
        tell(teller, order[i]);
    }
    free(order);
}

static int64_t first_time(const struct history *history, int64_t end)
{
    int64_t first = end;
    ARRAY_EACH(operation, &history->operations) {
        first = MIN(first, operation->start);
    }
    ARRAY_EACH(event, &history->events) {
        first = MIN(first, event->start);
    }
    ARRAY_EACH(sample, &history->samples) {
        first = MIN(first, sample->start);
    }
    /* Another recorder's clock may start anywhere. */
    return first > end / 2 ? first : MIN(first, 0);
}

struct story *story_new(const struct history *history)
{
    struct story *story = NEW(struct story);
    story->history = history;
    story->end = history_duration(history);
    story->start = first_time(history, story->end);
    struct teller *teller = NEW(struct teller);
    teller->story = story;
    assume_primaries(teller);
    tell_all(teller);
    free(teller);
    return story;
}

void story_free(struct story *story)
{
    for (size_t node = 0; node < HISTORY_MAX_NODES; node++) {
        for (enum strip strip = 0; strip < STRIP_COUNT; strip++) {
            ARRAY_FREE(&story->strips[node][strip].list);
        }
    }
    ARRAY_FREE(&story->faults);
    free(story);
}

size_t story_number(const struct story *story, size_t event)
{
    for (size_t i = 0; i < story->faults.count; i++) {
        if (story->faults.items[i] == event) {
            return i + 1;
        }
    }
    return 0;
}
