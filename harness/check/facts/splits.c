#include "harness/check/facts/splits.h"

/* When the partition began that lay between them at that time, or TIME_NEVER. */
static int64_t parted_since(const struct history *history, int a, int b, int64_t time)
{
    int64_t since = TIME_NEVER;
    ARRAY_EACH(event, &history->events) {
        bool is_theirs =
            (event->node == a && event->peer == b) || (event->node == b && event->peer == a);
        if (event->start <= time && event->kind == EVENT_PARTITION && is_theirs) {
            since = MIN(since, event->start);
        } else if (event->start <= time && event->kind == EVENT_HEAL &&
                   (is_theirs || event->node == NO_NODE)) {
            since = TIME_NEVER;
        }
    }
    return since;
}

/* In a Cluster, the primaries vote. */
static bool is_voter(const struct facts *facts, int node, int64_t time)
{
    int tenure = tenures_latest(&facts->tenures, node, time - 1);
    return facts->is_cluster
               ? tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure])
               : facts->history->nodes.items[node].is_sentinel;
}

/* Since when the node had been cut off from most voters at that time, or TIME_NEVER. */
static int64_t outvoted_since(const struct facts *facts, int node, int64_t time)
{
    int lead = 0;
    int64_t latest = INT64_MIN;
    for (int voter = 0; voter < (int)facts->history->nodes.count; voter++) {
        if (is_voter(facts, voter, time)) {
            int64_t since = parted_since(facts->history, node, voter, time);
            lead += since != TIME_NEVER ? 1 : -1;
            latest = since != TIME_NEVER ? MAX(latest, since) : latest;
        }
    }
    return lead > 0 ? latest : TIME_NEVER;
}

static void add_split(struct facts *facts, const struct tenure *heir)
{
    int old = tenures_root(&facts->tenures, heir->node, heir->from - 1);
    if (old == NO_TENURE) {
        return;
    }
    struct split split = {.promotion = heir->cause, .node = facts->tenures.items[old].node};
    int64_t since = outvoted_since(facts, split.node, heir->from);
    for (size_t i = facts->units.count; i-- > 0 && facts->units.items[i]->start > since;) {
        const struct unit *unit = facts->units.items[i];
        if (unit->tenure == old && unit->writes && unit->is_certain) {
            split.length_us = unit->end - since;
            ARRAY_PUSH(&facts->splits, split);
            return;
        }
    }
}

void splits_gather(struct facts *facts)
{
    ARRAY_EACH(tenure, &facts->tenures) {
        if (tenure_is_primary(tenure) && !tenure->starts_process) {
            add_split(facts, tenure);
        }
    }
}

const struct split *splits_find(const struct facts *facts, size_t event)
{
    ARRAY_EACH(split, &facts->splits) {
        if (split->promotion == event) {
            return split;
        }
    }
    return NULL;
}
