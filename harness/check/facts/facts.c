#include "harness/check/facts/facts.h"

#include "harness/check/facts/local_keys.h"
#include "harness/check/facts/splits.h"
#include "harness/check/facts/units.h"

static void gather_events(struct facts *facts)
{
    struct range offsets = {0, 0};
    ARRAY_EACH(event, &facts->history->events) {
        if (event->kind == EVENT_UNRECORDED) {
            ARRAY_PUSH(&facts->unrecorded, event);
        } else if (event->kind == EVENT_CLOCK) {
            int64_t drift = (int64_t)((double)facts->duration * (double)event->drift_ppm / 1e6);
            offsets.low = MIN(offsets.low, event->offset_us + MIN(drift, 0));
            offsets.high = MAX(offsets.high, event->offset_us + MAX(drift, 0));
        }
    }
    facts->skew_us = offsets.high - offsets.low;
}

/* With its start beside it, so that most comparisons need not fetch the unit. */
struct dated_unit {
    int64_t start;
    struct unit *unit;
};

static int compare_starts(const void *left, const void *right)
{
    const struct dated_unit *first = left;
    const struct dated_unit *second = right;
    if (first->start != second->start) {
        return COMPARE(first->start, second->start);
    }
    const struct unit *a = first->unit;
    const struct unit *b = second->unit;
    if (a->answer != b->answer) {
        return COMPARE(a->answer, b->answer);
    }
    return a->node != b->node ? COMPARE(a->node, b->node)
                              : COMPARE(a->key_count > 0 ? a->keys[0] : NO_KEY,
                                        b->key_count > 0 ? b->keys[0] : NO_KEY);
}

static void sort_units(unit_array *units)
{
    struct dated_unit *dated = allocate((units->count + 1) * sizeof *dated);
    bool is_sorted = true;
    for (size_t i = 0; i < units->count; i++) {
        dated[i] = (struct dated_unit){units->items[i]->start, units->items[i]};
        is_sorted &= i == 0 || dated[i - 1].start <= dated[i].start;
    }
    if (!is_sorted) {
        qsort(dated, units->count, sizeof *dated, compare_starts);
        for (size_t i = 0; i < units->count; i++) {
            units->items[i] = dated[i].unit;
        }
    }
    free(dated);
}

static void gather_commands(struct facts *facts)
{
    ARRAY_EACH(operation, &facts->history->operations) {
        keys_number(&facts->commands, 0, operation->args[0]);
    }
    if (!facts_has_command(facts, "client")) {
        return;
    }
    ARRAY_EACH(operation, &facts->history->operations) {
        facts->has_unblock |= operation->count > 1 && slice_is(operation->args[0], "client") &&
                              slice_is(operation->args[1], "unblock");
    }
}

bool facts_has_command(const struct facts *facts, const char *names)
{
    ARRAY_EACH(command, &facts->commands.all) {
        if (slice_is_among(command->name, names)) {
            return true;
        }
    }
    return false;
}

void facts_gather(struct facts *facts, const struct history *history)
{
    *facts = (struct facts){.history = history,
                            .duration = history_duration(history),
                            .true_clock = clock_of(history, NODE_CLIENTS),
                            .tenures = tenures_of(history),
                            .model = model_new()};
    gather_events(facts);
    gather_commands(facts);
    facts_gather_nodes(facts);
    facts_gather_links(facts);
    scripts_gather(facts);
    units_read_operations(facts);
    units_read_streams(facts);
    units_read_listings(facts);
    scripts_add_other_databases(facts);
    sort_units(&facts->units);
    local_keys_gather(facts);
    splits_gather(facts);
}

void facts_free(struct facts *facts)
{
    for (size_t node = 0; node < facts->history->nodes.count; node++) {
        clock_free(&facts->nodes[node].clock);
        ARRAY_FREE(&facts->nodes[node].samples);
    }
    ARRAY_EACH(link, &facts->links) {
        ARRAY_FREE(&link->units);
        ARRAY_FREE(&link->selections);
    }
    clock_free(&facts->true_clock);
    ARRAY_FREE(&facts->tenures);
    ARRAY_FREE(&facts->links);
    ARRAY_FREE(&facts->splits);
    ARRAY_FREE(&facts->unrecorded);
    ARRAY_FREE(&facts->units);
    keys_free(&facts->keys);
    keys_free(&facts->commands);
    keys_free(&facts->scripts.names);
    ARRAY_FREE(&facts->scripts.reaches);
    model_free(facts->model);
    arena_free(&facts->arena);
}

bool facts_is_unrecorded(const struct facts *facts, int key, int64_t start, int64_t end)
{
    struct slice name = facts->keys.all.items[key].name;
    ARRAY_EACH(each, &facts->unrecorded) {
        const struct history_event *event = *each;
        if (event->start <= end && event->end >= start &&
            slice_equal(slice_head(name, event->text.length), event->text)) {
            return true;
        }
    }
    return false;
}

int64_t facts_highest_primary_clock(const struct facts *facts, int node, int64_t start, int64_t end)
{
    int64_t highest = INT64_MIN;
    ARRAY_EACH(tenure, &facts->tenures) {
        const struct node_facts *other = &facts->nodes[tenure->node];
        if (tenure_is_primary(tenure) && other->family == facts->nodes[node].family &&
            start <= end && tenure_overlaps(tenure, tenure->node, start, end)) {
            struct range read =
                clock_range(&other->clock, MAX(start, tenure->from), MIN(end, tenure->until));
            highest = MAX(highest, read.high);
        }
    }
    return highest;
}

bool facts_may_have_written(const struct facts *facts, int node, int key, struct range during)
{
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit->start > during.high) {
            break;
        }
        if (unit->node == node && unit->end >= during.low && unit_may_write_to(unit, key)) {
            return true;
        }
    }
    return false;
}
