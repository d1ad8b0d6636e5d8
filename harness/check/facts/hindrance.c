/* Finds the fault that explains why a replica was behind. */
#include "harness/check/facts/facts.h"

static bool is_between(const struct history_event *event, int a, int b)
{
    return (event->node == a && event->peer == b) || (event->node == b && event->peer == a);
}

static bool undoes(const struct history_event *later, const struct history_event *fault)
{
    switch (fault->kind) {
    case EVENT_PARTITION:
    case EVENT_LINK:
        return later->kind == EVENT_HEAL &&
               (later->node == NO_NODE || is_between(later, fault->node, fault->peer));
    case EVENT_PAUSE:
        return later->kind == EVENT_RESUME && later->node == fault->node;
    case EVENT_KILL:
    case EVENT_STOP:
    case EVENT_CRASH:
    case EVENT_POWER_LOSS:
        return later->kind == EVENT_START && later->node == fault->node;
    default:
        return later == fault;
    }
}

static bool was_over_by(const struct history *history, const struct history_event *fault,
                        int64_t time)
{
    ARRAY_EACH(later, &history->events) {
        if (later->start >= fault->start && later->end < time && undoes(later, fault)) {
            return true;
        }
    }
    return false;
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
        return event->node == node || event->node == upstream;
    default:
        return false;
    }
}

static int upstream_at(const struct facts *facts, int node, int64_t time)
{
    int upstream = NO_NODE;
    ARRAY_EACH(spell, &facts->spells) {
        upstream = spell->node == node && spell->from <= time ? spell->upstream : upstream;
    }
    return upstream;
}

size_t facts_find_hindrance(const struct facts *facts, int node, int64_t start, int64_t end)
{
    const struct history *history = facts->history;
    for (size_t hops = 0; hops < history->nodes.count; hops++) {
        int upstream = upstream_at(facts, node, end);
        if (upstream == NO_NODE) {
            break;
        }
        ARRAY_EACH(event, &history->events) {
            if (event->start <= end && hinders(event, node, upstream) &&
                !was_over_by(history, event, start)) {
                return (size_t)(event - history->events.items);
            }
        }
        node = upstream;
    }
    return NO_EVENT;
}
