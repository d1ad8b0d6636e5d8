/* Finds the faults that kept a replica behind, and how much lag they account for. */
#include "harness/check/facts/facts.h"

enum {
    TRIPS_TO_SYNC = 30 /* one-way trips in a handshake, a transfer and its ACK, with some spare */
};

static bool is_between(const struct history_event *event, int a, int b)
{
    return (event->node == a && event->peer == b) || (event->node == b && event->peer == a);
}

static bool undoes(const struct history_event *later, const struct history_event *fault)
{
    bool heals = later->kind == EVENT_HEAL &&
                 (later->node == NO_NODE || is_between(later, fault->node, fault->peer));
    switch (fault->kind) {
    case EVENT_PARTITION:
        return heals;
    case EVENT_LINK:
        return heals ||
               (later->kind == EVENT_LINK && later != fault && later->node == fault->node &&
                later->peer == fault->peer && (later->start > fault->start || later > fault));
    case EVENT_PAUSE:
        return (later->kind == EVENT_RESUME || later->kind == EVENT_START) &&
               later->node == fault->node;
    case EVENT_DISK_FAULT:
        return later->kind == EVENT_DISK_REPAIR && later->node == fault->node;
    case EVENT_KILL:
    case EVENT_STOP:
    case EVENT_CRASH:
    case EVENT_POWER_LOSS:
        return later->kind == EVENT_START && later->node == fault->node;
    default:
        return later == fault;
    }
}

int64_t fault_end(const struct history *history, const struct history_event *fault)
{
    int64_t end = TIME_NEVER;
    ARRAY_EACH(later, &history->events) {
        if (later->start >= fault->start && undoes(later, fault)) {
            end = MIN(end, later->end);
        }
    }
    return end;
}

bool fault_is_on_link(const struct history_event *fault, const struct history_link *link)
{
    return (fault->kind == EVENT_PARTITION || fault->kind == EVENT_LINK) &&
           is_between(fault, link->primary, link->replica);
}

static bool hinders(const struct history_event *event, int node, int upstream)
{
    switch (event->kind) {
    case EVENT_PARTITION:
    case EVENT_LINK:
    case EVENT_RESET:
        return is_between(event, node, upstream);
    case EVENT_PAUSE:
    case EVENT_KILL:
    case EVENT_STOP:
    case EVENT_CRASH:
    case EVENT_POWER_LOSS:
    case EVENT_FOLLOW:
    case EVENT_DISK_FAULT:
        return event->node == node || event->node == upstream;
    default:
        return false;
    }
}

/* At most a snapshot and the whole stream have to cross. Returns 0 if their size is not known. */
static double bytes_to_cross(const struct node_facts *upstream)
{
    int64_t most = 0;
    ARRAY_EACH(sample, &upstream->samples) {
        most = (*sample)->memory < 0 ? most : MAX(most, (*sample)->memory + (*sample)->offset);
    }
    return (double)most;
}

/* Returns -1 if the fault can hold a replica back for as long as it lasts. */
static int64_t size_of(const struct facts *facts, const struct history_event *fault, int upstream)
{
    const struct link_size *link = &fault->link;
    if (fault->kind != EVENT_LINK || link->stall || link->cut) {
        return -1;
    }
    double size_us = (double)link->delay_us * TRIPS_TO_SYNC;
    if (link->rate > 0) {
        double bytes = bytes_to_cross(&facts->nodes[upstream]);
        if (bytes == 0) {
            return -1;
        }
        size_us += bytes / (double)link->rate * 1e6;
    }
    return (int64_t)MIN(size_us, (double)FAR_AWAY / HISTORY_MAX_NODES);
}

static void add_hop(const struct facts *facts, const struct tenure *tenure, struct range during,
                    struct hindrance *hindrance)
{
    const struct history *history = facts->history;
    int64_t slowest = 0;
    ARRAY_EACH(event, &history->events) {
        if (event->start > during.high || !hinders(event, tenure->node, tenure->upstream)) {
            continue;
        }
        int64_t end = fault_end(history, event);
        int64_t size_us = end < during.low ? 0 : size_of(facts, event, tenure->upstream);
        bool does_most = size_us < 0 ? end > hindrance->until
                                     : size_us > slowest && hindrance->until == INT64_MIN;
        hindrance->cause = does_most ? (size_t)(event - history->events.items) : hindrance->cause;
        hindrance->until = size_us < 0 ? MAX(hindrance->until, end) : hindrance->until;
        slowest = MAX(slowest, size_us);
    }
    hindrance->slowness_us += slowest;
}

struct hindrance facts_hindrance(const struct facts *facts, int node, int64_t start, int64_t end)
{
    struct hindrance hindrance = {.cause = NO_EVENT, .until = INT64_MIN};
    int64_t paused_until = INT64_MIN;
    for (size_t hops = 0; hops < facts->history->nodes.count; hops++) {
        int tenure = tenures_latest(&facts->tenures, node, end);
        paused_until = MAX(paused_until, facts->nodes[node].paused_until);
        if (tenure == NO_TENURE || tenure_is_primary(&facts->tenures.items[tenure])) {
            break;
        }
        add_hop(facts, &facts->tenures.items[tenure], (struct range){start, end}, &hindrance);
        node = facts->tenures.items[tenure].upstream;
    }
    hindrance.until = paused_until >= start ? MAX(hindrance.until, paused_until) : hindrance.until;
    return hindrance;
}
