/* What a tenure or a link can begin with: nothing, files, a replica's data, or a snapshot. */
#include "harness/check/facts/local_keys.h"
#include "harness/check/states/durability.h"
#include "harness/check/states/holdings.h"

enum {
    MOST_CANDIDATES = 24 /* with more than this, it may as well be anything */
};

struct heritage {
    holding_array candidates;
    int donor;         /* the node that they come from */
    int64_t until;     /* and the last moment at which they can have left it */
    int64_t reaped_by; /* what was due by then may be gone from them, without a recorded write */
};

/* A link's versions go by offsets, not by time. A write that got no reply ends none, but here it
 * is known to have run. */
static bool has_ended_by(const struct version *version, const struct unit *write)
{
    return version != NULL && version->timeline->link == NO_LINK &&
           (write->is_certain ? version->until <= write->end
                              : version->timeline->tenure == write->tenure);
}

/* Drops those that the write surely replaced. */
static void drop_replaced(holding_array *candidates, const struct unit *write)
{
    size_t kept = 0;
    ARRAY_EACH(holding, candidates) {
        const struct unit *writer = holding_writer(holding);
        bool is_older =
            has_ended_by(holding->version, write) &&
            (holding_is_inherited(holding) || (writer != NULL && writer->end < write->start));
        if (!is_older) {
            candidates->items[kept++] = *holding;
        }
    }
    candidates->count = kept > 0 ? kept : candidates->count;
}

static void from_tenure(struct checking *checking, const struct tenure *tenure, int key,
                        struct heritage *heritage)
{
    const struct facts *facts = &checking->facts;
    if (tenure->previous == NO_TENURE) {
        ARRAY_PUSH(&heritage->candidates, (struct holding){0});
        return;
    }
    const struct tenure *before = &facts->tenures.items[tenure->previous];
    heritage->donor = tenure->node;
    heritage->until = before->until;
    if (!tenure->starts_process) {
        holdings_of_tenure(checking, tenure->previous, key,
                           (struct range){tenure->from, before->until}, &heritage->candidates);
        if (key_is_local(facts, key, tenure->node)) {
            int64_t until = MIN(before->until, facts->duration);
            heritage->reaped_by = clock_range(&facts->nodes[tenure->node].clock, 0, until).high;
        }
        return;
    }
    const struct saving *saving = saving_before(checking, tenure);
    int64_t latest = saving->until > 0 ? saving->until : before->until;
    holdings_of_node(checking, tenure->node, key, (struct range){saving->since, latest},
                     &heritage->candidates);
    if (saving->write != NULL && saving->write->key_count == 1 && saving->write->keys[0] == key) {
        drop_replaced(&heritage->candidates, saving->write);
    }
    if (saving->since == INT64_MIN) {
        ARRAY_PUSH(&heritage->candidates, (struct holding){0});
    }
    /* Loading drops what is due, and so can saving. */
    heritage->until = MIN(facts->history->events.items[tenure->cause].end, facts->duration);
    heritage->reaped_by = clock_range(&facts->nodes[tenure->node].clock, 0, heritage->until).high;
}

static void from_link(struct checking *checking, int index, int key, struct heritage *heritage)
{
    const struct facts *facts = &checking->facts;
    const struct history_link *link = &checking->history->links.items[index];
    int previous = facts->links.items[index].previous;
    if (previous != NO_LINK) {
        holdings_of_timeline(checking, &checking->links[previous], key,
                             (struct range){link->offset, link->offset}, &heritage->candidates);
        return;
    }
    int64_t earliest = facts_time_before_offset(facts, link->primary, link->offset, link->start);
    holdings_of_node(checking, link->primary, key, (struct range){earliest, link->start},
                     &heritage->candidates);
    heritage->donor = link->primary;
    heritage->until = link->start;
    heritage->reaped_by = clock_range(&facts->nodes[link->primary].clock, 0, link->start).high;
}

static void add(struct checking *checking, struct timeline *timeline, version_array *versions,
                const struct model_value *value, const struct unit *writer)
{
    ARRAY_EACH(version, versions) {
        if (model_value_covers((*version)->value, value)) {
            return;
        }
    }
    if (versions->count == MOST_CANDIDATES || value == model_anything()) {
        versions->count = 0;
        value = model_anything();
        writer = NULL;
    }
    struct version *version = ARENA_NEW(&checking->facts.arena, struct version, 1);
    *version = (struct version){value, writer, timeline, INHERITED, INT64_MAX, 0};
    ARRAY_PUSH(versions, version);
}

/* A stream has a command for every deletion, so its versions need no allowance for reaping. */
static int64_t reaped_by(const struct checking *checking, const struct heritage *heritage,
                         const struct holding *holding)
{
    if (holding->version == NULL || holding->version->timeline->link != NO_LINK) {
        return heritage->reaped_by;
    }
    return MAX(heritage->reaped_by,
               facts_highest_primary_clock(&checking->facts, heritage->donor, 0, heritage->until));
}

/* Whether a primary would find it due for itself, if it is due by that time. */
static bool reaps_for_itself(const struct checking *checking, const struct timeline *timeline,
                             int64_t due_by_ms)
{
    if (timeline->link != NO_LINK) {
        return false;
    }
    const struct tenure *tenure = &checking->facts.tenures.items[timeline->tenure];
    const struct clock *clock = &checking->facts.nodes[tenure->node].clock;
    int64_t ready =
        MIN(checking->history->events.items[tenure->cause].end, checking->facts.duration);
    return !clock->steps_back && clock_range(clock, ready, ready).high >= due_by_ms;
}

static void add_remains(struct checking *checking, struct timeline *timeline,
                        version_array *versions, const struct heritage *heritage,
                        const struct holding *holding)
{
    const struct facts *facts = &checking->facts;
    const struct model_deadline *first = model_value_first_deadline(holding->value);
    int64_t due_by_ms = first == NULL ? INT64_MIN : reaped_by(checking, heritage, holding);
    if (first != NULL && first->ms.low <= due_by_ms &&
        !reaps_for_itself(checking, timeline, due_by_ms)) {
        bool has_only_key_deadline = holding->value->type != MODEL_HASH;
        add(checking, timeline, versions, has_only_key_deadline ? NULL : model_anything(), NULL);
    }
    for (int node = 0; node < (int)checking->history->nodes.count; node++) {
        if (facts->nodes[node].family == facts->nodes[heritage->donor].family &&
            facts_may_have_evicted(facts, node, holding->value, holding_since(holding),
                                   heritage->until)) {
            add(checking, timeline, versions, NULL, NULL);
        }
    }
}

/* A search allows for writes to every key only on the keys that are known when it runs. */
static bool is_unaccounted(const struct checking *checking, const struct timeline *timeline,
                           int key)
{
    const struct facts *facts = &checking->facts;
    if (timeline->is_finished && timeline->has_wide_writes) {
        return true;
    }
    if (timeline->link != NO_LINK) {
        return history_is_bulk_key(checking->history, facts->keys.all.items[key].name);
    }
    const struct tenure *tenure = &facts->tenures.items[timeline->tenure];
    if (timeline->is_finished && tenure_is_primary(tenure)) {
        return facts_is_unrecorded(facts, key, INT64_MIN, tenure->until);
    }
    return tenure->previous == NO_TENURE &&
           facts_is_unrecorded(facts, key, INT64_MIN, tenure->from);
}

void timeline_inherit(struct checking *checking, struct timeline *timeline, int key)
{
    if (timeline_versions(timeline, key)->count > 0) {
        return;
    }
    const struct facts *facts = &checking->facts;
    struct heritage heritage = {.donor = NO_NODE, .reaped_by = INT64_MIN};
    /* Where changes of role overlap, the inquiry can come round to this timeline again. */
    add(checking, timeline, timeline_versions(timeline, key), model_anything(), NULL);
    if (is_unaccounted(checking, timeline, key)) {
        ARRAY_PUSH(&heritage.candidates, holding_unknown());
    } else if (timeline->link != NO_LINK) {
        from_link(checking, timeline->link, key, &heritage);
    } else {
        from_tenure(checking, &facts->tenures.items[timeline->tenure], key, &heritage);
    }
    version_array versions = {0};
    ARRAY_EACH(holding, &heritage.candidates) {
        add(checking, timeline, &versions, holding->value, holding_writer(holding));
        if (holding->value != NULL && heritage.donor != NO_NODE) {
            add_remains(checking, timeline, &versions, &heritage, holding);
        }
    }
    ARRAY_FREE(timeline_versions(timeline, key));
    *timeline_versions(timeline, key) = versions;
    ARRAY_FREE(&heritage.candidates);
}
