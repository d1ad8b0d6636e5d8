#include "harness/check/states/durability.h"

#include "harness/check/states/inquiry.h"

/* A full sync replaces the data, and with it whatever was known of the files. Without a record of
 * its links, a replica may be in one at any time. */
static int64_t end_of_last_full_sync(const struct inquiry *inquiry)
{
    const struct facts *facts = inquiry->facts;
    int64_t end = INT64_MIN;
    bool has_link = false;
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        int64_t proven = facts->links.items[i].proven;
        has_link |= facts->links.items[i].tenure == inquiry->tenure;
        if (link->full && link->replica == inquiry->node && link->start <= inquiry->life.high) {
            end = MAX(end, MIN(proven, MIN(link->closed, FAR_AWAY) + inquiry->snapshot_us));
        }
    }
    return has_link ? end : TIME_NEVER;
}

/* After a clean stop, nothing is left for a power loss to take. */
static enum event_kind ending_of(const struct history *history, const struct tenure *before,
                                 const struct tenure *after)
{
    enum event_kind ending = history->events.items[before->ending].kind;
    ARRAY_EACH(event, &history->events) {
        if (ending != EVENT_STOP && event->kind == EVENT_POWER_LOSS &&
            event->node == before->node && event->start >= before->surely_until &&
            event->start <= after->from) {
            return EVENT_POWER_LOSS;
        }
    }
    return ending;
}

/* What the tenure of that index has surely left in the files, if it ended in that way. */
static struct saving saving_in(struct checking *checking, int index, enum event_kind ending,
                               bool loads_aof)
{
    const struct tenure *tenure = &checking->facts.tenures.items[index];
    const struct history_event *events = checking->history->events.items;
    struct inquiry inquiry = {
        .facts = &checking->facts,
        .stalls = &checking->stalls,
        .tenure = index,
        .node = tenure->node,
        .life = {tenure->cause != NO_EVENT ? events[tenure->cause].end : 0,
                 events[tenure->ending].start},
        .ending = ending,
        .snapshot_us = stalls_snapshot_us(&checking->stalls, tenure->node),
        .saving = {.since = INT64_MIN},
    };
    if (!tenure_is_primary(tenure)) {
        inquiry.life.low = MAX(inquiry.life.low, end_of_last_full_sync(&inquiry));
    }
    if (inquiry.life.low > inquiry.life.high) {
        return inquiry.saving;
    }
    if (loads_aof) {
        (tenure_is_primary(tenure) ? inquiry_follow_aof : inquiry_follow_aof_of_replica)(&inquiry);
    } else {
        inquiry_follow_snapshots(&inquiry);
    }
    return inquiry.saving;
}

static bool keeps_its_place(const struct checking *checking, const struct tenure *tenure)
{
    struct range before = {0, tenure->from};
    return stalls_setting(&checking->stalls, tenure->node, "dir", "", before).data != NULL &&
           stalls_setting(&checking->stalls, tenure->node, "dbfilename", "", before).data != NULL;
}

static struct saving work_out(struct checking *checking, const struct tenure *tenure)
{
    const struct tenure *tenures = checking->facts.tenures.items;
    struct slice appends = stalls_setting(&checking->stalls, tenure->node, "appendonly", "no",
                                          (struct range){tenure->from + 1, tenure->from + 1});
    if (!slice_is_among(appends, "yes no") || !keeps_its_place(checking, tenure)) {
        return (struct saving){.since = INT64_MIN};
    }
    int index = tenure->previous;
    struct saving saving =
        saving_in(checking, index, ending_of(checking->history, &tenures[index], tenure),
                  slice_is(appends, "yes"));
    /* What an earlier one had synced stays, though nothing may have been saved since. */
    while (saving.since == INT64_MIN && (index = tenures[index].previous) != NO_TENURE) {
        enum event_kind ending = checking->history->events.items[tenures[index].ending].kind;
        if (ending == EVENT_CRASH || !checking->tenures[index].is_finished) {
            break;
        }
        saving = saving_in(checking, index, ending == EVENT_STOP ? ending : EVENT_POWER_LOSS,
                           slice_is(appends, "yes"));
        saving.until = 0; /* a later one may have saved */
    }
    return saving;
}

const struct saving *saving_before(struct checking *checking, const struct tenure *tenure)
{
    static const struct saving none = {.since = INT64_MIN};
    struct timeline *before = &checking->tenures[tenure->previous];
    if (before->saving == NULL && before->is_finished) {
        struct saving *saving = ARENA_NEW(&checking->facts.arena, struct saving, 1);
        *saving = work_out(checking, tenure);
        before->saving = saving;
    }
    return before->saving != NULL ? before->saving : &none;
}
