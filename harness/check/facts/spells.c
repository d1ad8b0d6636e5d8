#include "harness/check/facts/spells.h"

#include "harness/check/model/access.h"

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

struct biography {
    const struct history *history;
    spell_array *spells;
    int node;
    int latest;
    bool is_open;
    size_t first_of_process;
};

static void open_spell(struct biography *life, size_t cause, int64_t from, int upstream)
{
    ARRAY_PUSH(life->spells, (struct spell){.node = life->node,
                                            .upstream = upstream,
                                            .cause = cause,
                                            .ending = NO_EVENT,
                                            .from = from,
                                            .until = TIME_NEVER,
                                            .surely_until = TIME_NEVER,
                                            .process_until = TIME_NEVER,
                                            .previous = life->latest});
    life->latest = (int)life->spells->count - 1;
    life->is_open = true;
}

static void close_spell(struct biography *life, size_t event, int64_t until, bool ends_too)
{
    if (life->is_open) {
        struct spell *spell = ARRAY_LAST(life->spells);
        spell->ending = event;
        spell->surely_until = life->history->events.items[event].start;
        spell->until = until;
        life->is_open = false;
    }
    for (; ends_too && life->first_of_process < life->spells->count; life->first_of_process++) {
        life->spells->items[life->first_of_process].process_until = until;
    }
}

static void live_through(struct biography *life, const struct history_event *event)
{
    size_t index = (size_t)(event - life->history->events.items);
    if (event->kind == EVENT_START) {
        close_spell(life, index, event->start, true);
        open_spell(life, index, event->start, event->peer);
    } else if (ends_process(event->kind)) {
        /* An ending that never came was a shutdown that failed. */
        if (event->end != TIME_NEVER) {
            close_spell(life, index, event->end, true);
        }
    } else if (event->kind == EVENT_FOLLOW ||
               (life->is_open && !spell_is_primary(ARRAY_LAST(life->spells)))) {
        close_spell(life, index, event->end, false);
        open_spell(life, index, event->start, event->kind == EVENT_FOLLOW ? event->peer : NO_NODE);
    }
}

static void add_node(const struct history *history, int node, spell_array *spells)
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
    struct biography life = {history, spells, node, NO_SPELL, false, spells->count};
    if (events.count == 0 || events.items[0]->kind != EVENT_START) {
        /* Only a replica can be promoted. Whom it followed is not known. */
        bool is_replica = events.count > 0 && events.items[0]->kind == EVENT_PROMOTE;
        open_spell(&life, NO_EVENT, INT64_MIN, is_replica ? node : NO_NODE);
    }
    ARRAY_EACH(event, &events) {
        live_through(&life, *event);
    }
    ARRAY_FREE(&events);
}

spell_array spells_of(const struct history *history)
{
    spell_array spells = {0};
    for (size_t node = 0; node < history->nodes.count; node++) {
        add_node(history, (int)node, &spells);
    }
    return spells;
}

int spells_find(const spell_array *spells, int node, int64_t start, int64_t end)
{
    int found = NO_SPELL;
    ARRAY_EACH(spell, spells) {
        if (spell_overlaps(spell, node, start, end)) {
            if (found != NO_SPELL) {
                return NO_SPELL;
            }
            found = (int)(spell - spells->items);
        }
    }
    return found;
}

int64_t spells_process_end(const spell_array *spells, int node, int64_t time)
{
    ARRAY_EACH(spell, spells) {
        if (spell->node == node && time <= spell->until) {
            return spell->process_until;
        }
    }
    return time;
}
