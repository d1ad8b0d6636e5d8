/* What a key would hold if no acknowledged write had ever been lost between primaries. */
#include "harness/check/states/follow.h"

/* A time after which all of them were written, or INT64_MIN. */
static int64_t written_after(const holding_array *all, size_t first, const struct unit *unit)
{
    int64_t time = INT64_MAX;
    for (size_t i = first; i < all->count; i++) {
        const struct holding *holding = &all->items[i];
        if (holding_writer(holding) != unit) {
            time = MIN(time, holding->version == NULL ? INT64_MIN : holding->version->from);
        }
    }
    return time == INT64_MAX ? INT64_MIN : time;
}

/* A shard that flushes itself, or sends a key away, leaves that key alone in the others. */
static bool concerns_one_shard(const holding_array *all, size_t first)
{
    for (size_t i = first; i < all->count; i++) {
        const struct unit *writer = holding_writer(&all->items[i]);
        if (writer == NULL || writer->is_part) {
            return true;
        }
    }
    return false;
}

/* Whether it was there before `latest`, when a primary wrote the key for certain. */
static bool is_superseded(const struct facts *facts, const struct holding *holding, int64_t latest,
                          const int64_t *latest_in_shards)
{
    if (holding->version == NULL) {
        return false;
    }
    const struct tenure *tenure = &facts->tenures.items[holding->version->timeline->tenure];
    const struct unit *writer = holding_writer(holding);
    latest = MAX(latest, latest_in_shards[facts->nodes[tenure->node].shard]);
    if (holding_is_inherited(holding)) {
        return latest != INT64_MIN || tenure->previous != NO_TENURE;
    }
    return (writer != NULL ? writer->end : tenure->until) < latest;
}

void holdings_acknowledged(struct checking *checking, const struct unit *unit, int key,
                           holding_array *out)
{
    const struct facts *facts = &checking->facts;
    size_t first = out->count;
    int64_t latest = INT64_MIN;
    int64_t latest_in[HISTORY_MAX_NODES];
    for (size_t shard = 0; shard < facts->history->nodes.count; shard++) {
        latest_in[shard] = INT64_MIN;
    }
    for (size_t i = 0; i < facts->tenures.count; i++) {
        const struct tenure *tenure = &facts->tenures.items[i];
        if (tenure_is_primary(tenure) && tenure->from <= unit->end &&
            facts->nodes[tenure->node].family == facts->nodes[unit->node].family) {
            size_t own = out->count;
            holdings_of_timeline(checking, &checking->tenures[i], key,
                                 (struct range){unit->start, unit->end}, out);
            int64_t written = written_after(out, own, unit);
            int64_t *in_shard = &latest_in[facts->nodes[tenure->node].shard];
            *in_shard = MAX(*in_shard, written);
            latest = concerns_one_shard(out, own) ? latest : MAX(latest, written);
        }
    }
    size_t kept = first;
    for (size_t i = first; i < out->count; i++) {
        if (holding_writer(&out->items[i]) != unit &&
            !is_superseded(facts, &out->items[i], latest, latest_in)) {
            out->items[kept++] = out->items[i];
        }
    }
    out->count = kept;
    if (kept == first) {
        ARRAY_PUSH(out, holding_unknown());
    }
}
