/*
 * A key that nobody writes stays as it is on a primary, also across a restart from files that are
 * new enough. Two dumps show what no reply does, such as a group's consumers. Findings count as
 * lost-write.
 */
#include "harness/check/checks.h"
#include "harness/check/dump_pair.h"
#include "harness/check/states/durability.h"

struct stretch {
    struct dump_pair pair;
    struct range during;
    bool *is_written; /* for each key */
};

static bool is_left_alone(const struct dump_pair *pair, int key)
{
    const struct stretch *stretch = CONTAINER_OF(pair, const struct stretch, pair);
    return key != NO_KEY && !stretch->is_written[key] &&
           !facts_is_unrecorded(&pair->checking->facts, key, stretch->during.low,
                                stretch->during.high);
}

/* The model forgets what it knew at a DEBUG RELOAD, but one with no options must change nothing. */
static bool is_reload(const struct history *history, const struct unit *unit)
{
    const struct history_operation *operation =
        unit->answer != NO_OPERATION ? &history->operations.items[unit->answer] : NULL;
    return operation != NULL && operation->count == 2 && slice_is(operation->args[0], "debug") &&
           slice_is(operation->args[1], "reload");
}

/* False if any key may have been written. */
static bool mark_writes(struct stretch *stretch, int node)
{
    ARRAY_EACH(each, &stretch->pair.checking->facts.units) {
        const struct unit *unit = *each;
        if (unit->node != node || !unit->writes || unit->end < stretch->during.low ||
            unit->start > stretch->during.high ||
            is_reload(stretch->pair.checking->history, unit)) {
            continue;
        }
        if (unit->is_wide || unit_may_roam(unit)) {
            return false;
        }
        for (size_t i = 0; i < unit->key_count; i++) {
            stretch->is_written[unit->keys[i]] = true;
        }
    }
    return true;
}

/* Redis and Valkey leave the same details out of their AOF as out of their stream. */
static bool saves_details(const struct checking *checking, int node)
{
    return checking->facts.nodes[node].is_lapse_server ||
           slice_is(slice_of(facts_setting(&checking->facts, node, "appendonly", "no")), "no");
}

static void compare(struct checking *checking, const struct history_dump *first,
                    const struct history_dump *second)
{
    const struct facts *facts = &checking->facts;
    int node = first->node;
    int earlier = tenures_find(&facts->tenures, node, first->start, first->end);
    int later = tenures_find(&facts->tenures, node, second->start, second->end);
    if (earlier == NO_TENURE || later == NO_TENURE || facts->may_evict) {
        return;
    }
    const struct tenure *before = &facts->tenures.items[earlier];
    const struct tenure *after = &facts->tenures.items[later];
    bool has_restarted = after->starts_process && after->previous == earlier;
    if (!tenure_is_primary(before) || !tenure_is_primary(after) ||
        (earlier != later && !has_restarted)) {
        return;
    }
    struct stretch stretch = {
        .pair = {checking,
                 {first, second},
                 is_left_alone,
                 .check = CHECK_LOST_WRITE,
                 .has_details = !has_restarted || saves_details(checking, node),
                 .reaped_by = facts_highest_primary_clock(facts, node, 0, second->end),
                 .names = {"the first", "the second"}},
        .during = {has_restarted ? MIN(saving_before(checking, after)->since, first->start)
                                 : first->start,
                   second->end},
        .is_written = allocate_zeroed(facts->keys.all.count + 1, sizeof(bool)),
    };
    if (stretch.during.low >= before->from && mark_writes(&stretch, node)) {
        char *premise = text_format(
            "Two readings of %s, at %s and%s at %s, must agree on keys that nobody wrote",
            phrase_node(checking, node), phrase_time(checking, first->start),
            has_restarted ? " after a restart" : "", phrase_time(checking, second->start));
        stretch.pair.premise = premise;
        dump_pair_compare(&stretch.pair);
        free(premise);
    }
    free(stretch.is_written);
}

static void judge(struct checking *checking)
{
    const struct history_dump *last[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(dump, &checking->history->dumps) {
        const struct history_dump *first = last[dump->node];
        if (first != NULL && first->end < dump->start && !first->stored && !dump->stored &&
            checking->history->dropped == 0 && checking->facts.units.count > 0) {
            compare(checking, first, dump);
        }
        last[dump->node] = dump;
    }
}

const struct check unwritten_change_check = {.judge = judge};
