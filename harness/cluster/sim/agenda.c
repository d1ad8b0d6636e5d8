#include "harness/cluster/sim/agenda.h"

static bool precedes(const struct appointment *a, const struct appointment *b)
{
    return a->at_ns != b->at_ns ? a->at_ns < b->at_ns : a->order < b->order;
}

static struct appointment *at_place(const struct agenda *agenda, size_t place)
{
    return &agenda->heap.items[place - 1];
}

static void put(struct agenda *agenda, size_t place, const struct appointment *appointment)
{
    *at_place(agenda, place) = *appointment;
    appointment->occurrence->place = place;
}

/* Fills the hole at `place`, moving it up or down to where the appointment belongs. */
static void settle(struct agenda *agenda, size_t place, struct appointment appointment)
{
    for (; place > 1 && precedes(&appointment, at_place(agenda, place / 2)); place /= 2) {
        put(agenda, place, at_place(agenda, place / 2));
    }
    for (size_t child = 2 * place; child <= agenda->heap.count; child = 2 * place) {
        child += child < agenda->heap.count &&
                 precedes(at_place(agenda, child + 1), at_place(agenda, child));
        if (!precedes(at_place(agenda, child), &appointment)) {
            break;
        }
        put(agenda, place, at_place(agenda, child));
        place = child;
    }
    put(agenda, place, &appointment);
}

void agenda_schedule(struct agenda *agenda, struct occurrence *occurrence, int64_t at_ns)
{
    if (!occurrence_is_scheduled(occurrence)) {
        ARRAY_RESERVE(&agenda->heap, agenda->heap.count + 1);
        occurrence->place = ++agenda->heap.count;
    }
    settle(agenda, occurrence->place,
           (struct appointment){MAX(at_ns, agenda->now_ns), agenda->scheduled++, occurrence});
}

void agenda_cancel(struct agenda *agenda, struct occurrence *occurrence)
{
    size_t place = occurrence->place;
    if (place == 0) {
        return;
    }
    occurrence->place = 0;
    struct appointment last = *at_place(agenda, agenda->heap.count--);
    if (place <= agenda->heap.count) {
        settle(agenda, place, last);
    }
}

bool agenda_advance(struct agenda *agenda, int64_t until_ns)
{
    if (agenda->heap.count == 0 || at_place(agenda, 1)->at_ns > until_ns) {
        agenda->now_ns = MAX(agenda->now_ns, until_ns);
        return false;
    }
    struct appointment first = *at_place(agenda, 1);
    agenda->now_ns = first.at_ns;
    agenda_cancel(agenda, first.occurrence);
    first.occurrence->happen(first.occurrence);
    return true;
}
