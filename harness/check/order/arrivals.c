#include "harness/check/order/arrivals.h"

#include "base/bisect.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/states/holdings.h"

struct gathering {
    const struct facts *facts;
    const struct tenure *tenure;
    struct arrivals arrivals;
};

static void add(const struct gathering *gathering, int key, struct range during)
{
    const struct tenure *tenure = gathering->tenure;
    range_array *stretches = &gathering->arrivals.keys[key];
    if (!key_is_local(gathering->facts, key, tenure->node)) {
        return;
    }
    during.high = MAX(during.low, MIN(during.high, MIN(tenure->until, gathering->facts->duration)));
    for (; stretches->count > 0 && ARRAY_LAST(stretches)->high >= during.low; stretches->count--) {
        during.low = MIN(during.low, ARRAY_LAST(stretches)->low);
        during.high = MAX(during.high, ARRAY_LAST(stretches)->high);
    }
    ARRAY_PUSH(stretches, during);
}

static void add_to_all(const struct gathering *gathering, struct range during)
{
    for (int key = 0; key < (int)gathering->arrivals.key_count; key++) {
        add(gathering, key, during);
    }
}

static void add_link(const struct gathering *gathering, size_t index)
{
    const struct facts *facts = gathering->facts;
    const struct history_link *link = &facts->history->links.items[index];
    ARRAY_EACH(each, &facts->links.items[index].units) {
        const struct unit *unit = *each;
        struct range during = {unit->start, unit->end};
        if (unit->is_wide || unit_may_roam(unit)) {
            add_to_all(gathering, during);
        }
        for (size_t i = 0; i < unit->key_count; i++) {
            add(gathering, unit->keys[i], during);
        }
    }
    if (link->unrecorded_from != TIME_NEVER) {
        add_to_all(gathering, (struct range){link->unrecorded_from, TIME_NEVER});
    }
}

struct arrivals arrivals_of(const struct facts *facts, int tenure)
{
    size_t count = facts->keys.all.count;
    struct gathering gathering = {facts,
                                  &facts->tenures.items[tenure],
                                  {allocate_zeroed(count + 1, sizeof(range_array)), count}};
    bool has_links = false;
    for (size_t i = 0; i < facts->links.count; i++) {
        if (facts->links.items[i].tenure == tenure) {
            add_link(&gathering, i);
            has_links = true;
        }
    }
    /* What was not recorded may have come at any time. */
    for (int key = 0; key < (int)count; key++) {
        if (!has_links || history_is_bulk_key(facts->history, facts->keys.all.items[key].name)) {
            add(&gathering, key, (struct range){MAX(gathering.tenure->from, 0), TIME_NEVER});
        }
    }
    return gathering.arrivals;
}

void arrivals_free(struct arrivals *arrivals)
{
    for (size_t key = 0; key < arrivals->key_count; key++) {
        ARRAY_FREE(&arrivals->keys[key]);
    }
    free(arrivals->keys);
}

bool arrivals_meet(const struct arrivals *arrivals, const struct unit *unit)
{
    for (size_t i = 0; i < unit->key_count; i++) {
        if ((size_t)unit->keys[i] >= arrivals->key_count) {
            continue;
        }
        const range_array *stretches = &arrivals->keys[unit->keys[i]];
        size_t next;
        BISECT(next, stretches->count, stretches->items[next].high < unit->start);
        if (next < stretches->count && stretches->items[next].low <= unit->end) {
            return true;
        }
    }
    return false;
}

struct range snapshot_arrival(const struct facts *facts, size_t link)
{
    const struct history_link *links = facts->history->links.items;
    int tenure = facts->links.items[link].tenure;
    int64_t end = MIN(facts->tenures.items[tenure].until, facts->duration);
    for (size_t i = 0; i < facts->links.count; i++) {
        if (facts->links.items[i].tenure == tenure && links[i].start >= links[link].start) {
            end = MIN(end, facts->links.items[i].proven);
        }
    }
    return (struct range){links[link].start, MAX(end, links[link].start)};
}

bool snapshot_lacks(struct checking *checking, size_t link, int key)
{
    holding_array held = {0};
    holdings_of_timeline(checking, &checking->links[link], key,
                         (struct range){INHERITED, INHERITED}, &held);
    bool lacks = true;
    ARRAY_EACH(holding, &held) {
        lacks &= holding->value == NULL;
    }
    ARRAY_FREE(&held);
    return lacks;
}
