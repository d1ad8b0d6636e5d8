#include "harness/check/states/holdings.h"

#include "base/bisect.h"
#include "harness/check/facts/local_keys.h"

enum {
    MOST_HOPS = 8 /* a chain that is longer is more likely a ring */
};

void proofs_add(proof_array *proofs, struct proof proof)
{
    size_t at;
    BISECT(at, proofs->count, proofs->items[at].known <= proof.known);
    if (at > 0 && proofs->items[at - 1].position >= proof.position) {
        return;
    }
    size_t end = at;
    while (end < proofs->count && proofs->items[end].position <= proof.position) {
        end++;
    }
    size_t rest = proofs->count - end;
    ARRAY_RESERVE(proofs, proofs->count + 1);
    memmove(&proofs->items[at + 1], &proofs->items[end], rest * sizeof proof);
    proofs->items[at] = proof;
    proofs->count = at + 1 + rest;
}

static int64_t proven_by(const proof_array *proofs, int64_t time)
{
    size_t count;
    BISECT(count, proofs->count, proofs->items[count].known < time);
    return count == 0 ? INT64_MIN : proofs->items[count - 1].position;
}

void holdings_of_timeline(struct checking *checking, struct timeline *timeline, int key,
                          struct range positions, holding_array *out)
{
    size_t count = out->count;
    if (timeline->is_finished) {
        timeline_inherit(checking, timeline, key);
        timeline_between(timeline_versions(timeline, key), positions.low, positions.high, out);
    }
    if (out->count == count) {
        ARRAY_PUSH(out, holding_unknown());
    }
}

struct query {
    struct checking *checking;
    int key;
    holding_array *out;
    int hops;
};

static void add_node(struct query *query, int node, struct range during);

static void add_first_holdings(const struct query *query, int tenure)
{
    holdings_of_timeline(query->checking, &query->checking->tenures[tenure], query->key,
                         (struct range){INHERITED, INHERITED}, query->out);
}

static void add_link(const struct query *query, size_t index, struct range during)
{
    struct checking *checking = query->checking;
    const struct history_link *link = &checking->history->links.items[index];
    const struct link_facts *known = &checking->facts.links.items[index];
    const proof_array *proofs = checking->progress[known->tenure].links;
    struct range offsets = {MAX(link->offset, link_acknowledged_by(link, during.low)),
                            link_delivered_by(link, during.high)};
    offsets.low =
        proofs == NULL ? offsets.low : MAX(offsets.low, proven_by(&proofs[index], during.low));
    offsets.low = MIN(offsets.low, offsets.high);
    holdings_of_timeline(checking, &checking->links[index], query->key, offsets, query->out);
    /* A snapshot that does not arrive whole can leave the replica empty. */
    if (link->full && known->proven >= during.low) {
        ARRAY_PUSH(query->out, (struct holding){0});
    }
}

/* Returns false if its streams were not recorded. */
static bool add_links(const struct query *query, int tenure, struct range during)
{
    const struct checking *checking = query->checking;
    const struct history_link *links = checking->history->links.items;
    int64_t in_force = INT64_MIN;
    bool has_links = false;
    for (size_t i = 0; i < checking->facts.links.count; i++) {
        const struct link_facts *known = &checking->facts.links.items[i];
        if (known->tenure == tenure) {
            if (links[i].unrecorded_from <= MIN(during.high, TIME_NEVER - 1)) {
                return false;
            }
            has_links = true;
            in_force = known->proven < during.low ? MAX(in_force, links[i].start) : in_force;
        }
    }
    if (has_links && in_force == INT64_MIN) {
        add_first_holdings(query, tenure);
    }
    for (size_t i = 0; i < checking->facts.links.count; i++) {
        if (checking->facts.links.items[i].tenure == tenure && links[i].start >= in_force &&
            links[i].start <= during.high) {
            add_link(query, i, during);
        }
    }
    return has_links;
}

/* While its upstream keeps one tenure, a replica cannot go back behind a write that it has shown.
 */
static void drop_superseded(const struct query *query, size_t first, int64_t shown)
{
    holding_array *out = query->out;
    size_t kept = first;
    for (size_t i = first; i < out->count; i++) {
        const struct unit *writer = holding_writer(&out->items[i]);
        if (!holding_is_inherited(&out->items[i]) &&
            (writer == NULL || !writer->is_certain || writer->end >= shown)) {
            out->items[kept++] = out->items[i];
        }
    }
    out->count = kept > first ? kept : out->count;
}

static void add_upstream(struct query *query, int index, struct range during)
{
    const struct facts *facts = &query->checking->facts;
    const struct tenure *tenure = &facts->tenures.items[index];
    const struct progress *progress = &query->checking->progress[index];
    int64_t floor = proven_by(&progress->times, during.low);
    if (floor == INT64_MIN) {
        add_first_holdings(query, index);
    }
    size_t first = query->out->count;
    add_node(query, tenure->upstream, (struct range){MIN(floor, during.high), during.high});
    if ((size_t)query->key < progress->keys.count) {
        struct proof shown = progress->keys.items[query->key];
        int upstream = tenures_find(&facts->tenures, tenure->upstream, shown.position, during.high);
        if (shown.known < during.low && upstream != NO_TENURE &&
            tenure_is_primary(&facts->tenures.items[upstream])) {
            drop_superseded(query, first, shown.position);
        }
    }
}

static void add_tenure(struct query *query, int index, struct range during)
{
    struct checking *checking = query->checking;
    const struct tenure *tenure = &checking->facts.tenures.items[index];
    bool is_local = key_is_local(&checking->facts, query->key, tenure->node);
    if (tenure_is_primary(tenure) || (is_local && checking->progress[index].knows_local_keys)) {
        holdings_of_timeline(checking, &checking->tenures[index], query->key, during, query->out);
    } else if (is_local || tenure->upstream == tenure->node || tenure->upstream < 0 ||
               query->hops > MOST_HOPS) {
        ARRAY_PUSH(query->out, holding_unknown());
    } else if (!add_links(query, index, during)) {
        query->hops++;
        add_upstream(query, index, during);
        query->hops--;
    }
}

static void add_node(struct query *query, int node, struct range during)
{
    const tenure_array *tenures = &query->checking->facts.tenures;
    size_t count = query->out->count;
    /* While it is down, others go on holding what it last had. */
    int last = tenures_latest(tenures, node, during.low);
    ARRAY_EACH(tenure, tenures) {
        int index = (int)(tenure - tenures->items);
        if (index == last || tenure_overlaps(tenure, node, during.low, during.high)) {
            add_tenure(query, index,
                       (struct range){MIN(MAX(during.low, tenure->from), tenure->until),
                                      MIN(during.high, tenure->until)});
        }
    }
    if (query->out->count == count) {
        ARRAY_PUSH(query->out, (struct holding){0});
    }
}

void holdings_of_node(struct checking *checking, int node, int key, struct range during,
                      holding_array *out)
{
    add_node(&(struct query){checking, key, out, 0}, node, during);
}

void holdings_of_tenure(struct checking *checking, int tenure, int key, struct range during,
                        holding_array *out)
{
    add_tenure(&(struct query){checking, key, out, 0}, tenure, during);
}

bool holding_from_upstream(struct checking *checking, const struct timeline *timeline,
                           const struct unit *unit, int key, struct holding *holding)
{
    const struct facts *facts = &checking->facts;
    if (!facts->nodes[timeline->node].has_local_keys || timeline->link != NO_LINK ||
        tenure_is_primary(&facts->tenures.items[timeline->tenure]) ||
        key_is_local(facts, key, timeline->node)) {
        return false;
    }
    holding_array held = {0};
    holdings_of_tenure(checking, timeline->tenure, key, (struct range){unit->start, unit->end},
                       &held);
    *holding = held.count == 1 && held.items[0].version != NULL &&
                       held.items[0].version->timeline->node == timeline->node
                   ? held.items[0]
                   : holding_unknown();
    ARRAY_FREE(&held);
    return true;
}

static bool may_reach(const struct facts *facts, const struct unit *script, int key)
{
    for (size_t i = 0; i < script->key_count && key != NO_KEY; i++) {
        if (slice_equal(facts->keys.all.items[script->keys[i]].name,
                        facts->keys.all.items[key].name)) {
            return true;
        }
    }
    return script->reach == REACHES_ANY_KEY;
}

bool holdings_are_in_doubt(const struct checking *checking, int node, int key, struct range during)
{
    const struct facts *facts = &checking->facts;
    for (size_t i = checking->lost_scripts.count; i-- > 0;) {
        const struct unit *script = checking->lost_scripts.items[i];
        if (script->start <= during.high && script->end >= during.low &&
            facts->nodes[script->node].family == facts->nodes[node].family &&
            may_reach(facts, script, key)) {
            return true;
        }
    }
    return false;
}
