#include "harness/check/facts/local_keys.h"

bool key_is_local(const struct facts *facts, int key, int node)
{
    uint64_t nodes = facts->all_local_on;
    nodes |= key == NO_KEY ? 0 : facts->keys.all.items[key].local_on;
    return (nodes >> node) & 1;
}

bool unit_has_local_key(const struct facts *facts, const struct unit *unit)
{
    for (size_t i = 0; i < unit->key_count; i++) {
        if (key_is_local(facts, unit->keys[i], unit->node)) {
            return true;
        }
    }
    return key_is_local(facts, NO_KEY, unit->node);
}

/* A bit for the node, and for each that ever followed it, directly or not. */
static uint64_t with_followers(const struct facts *facts, int node)
{
    uint64_t nodes = UINT64_C(1) << node;
    for (uint64_t known = 0; known != nodes;) {
        known = nodes;
        ARRAY_EACH(tenure, &facts->tenures) {
            if (tenure->upstream >= 0 && ((nodes >> tenure->upstream) & 1)) {
                nodes |= UINT64_C(1) << tenure->node;
            }
        }
    }
    return nodes;
}

struct marking {
    struct facts *facts;
    uint64_t nodes;
    bool has_grown;
};

static void mark(struct marking *marking, uint64_t *local_on)
{
    marking->has_grown |= (marking->nodes & ~*local_on) != 0;
    *local_on |= marking->nodes;
}

static void mark_if_written(void *context, int db, struct slice name, bool is_written)
{
    struct marking *marking = context;
    struct keys *keys = &marking->facts->keys;
    int key = is_written ? keys_find(keys, db, name) : NO_KEY;
    if (key != NO_KEY) {
        mark(marking, &keys->all.items[key].local_on);
    }
}

static void mark_written_keys(struct marking *marking, const struct unit *unit)
{
    struct facts *facts = marking->facts;
    marking->nodes = with_followers(facts, unit->node);
    for (size_t node = 0; node < facts->history->nodes.count; node++) {
        facts->nodes[node].has_local_keys |= (marking->nodes >> node) & 1;
    }
    if (unit->is_wide || unit_may_roam(unit)) {
        mark(marking, &facts->all_local_on);
    }
    for (size_t i = 0; i < unit->key_count && unit->call_count == 0; i++) {
        mark(marking, &facts->keys.all.items[unit->keys[i]].local_on);
    }
    for (size_t i = 0; i < unit->call_count; i++) {
        const struct model_call *call = &unit->calls[i];
        model_command_keys(call->command, call->db, call->args, call->count, mark_if_written,
                           marking);
    }
}

static bool is_local_write(const struct facts *facts, const struct unit *unit)
{
    if (!unit->writes || !facts->nodes[unit->node].is_writable) {
        return false;
    }
    ARRAY_EACH(tenure, &facts->tenures) {
        if (!tenure_is_primary(tenure) &&
            tenure_overlaps(tenure, unit->node, unit->start, unit->end)) {
            return true;
        }
    }
    return false;
}

/* Of the commands that reach every key, only a flush has the same result whatever it meets. */
static bool may_read_local_key(const struct facts *facts, const struct unit *unit)
{
    if (unit->is_wide) {
        return unit->call_count == 0 || !slice_is_among(unit->calls[0].args[0], "flushall flushdb");
    }
    return unit_may_roam(unit) || unit_has_local_key(facts, unit);
}

static void mark_derived_keys(struct marking *marking, const unit_array *units)
{
    const struct facts *facts = marking->facts;
    ARRAY_EACH(unit, units) {
        if ((*unit)->writes && facts->nodes[(*unit)->node].has_local_keys &&
            may_read_local_key(facts, *unit)) {
            mark_written_keys(marking, *unit);
        }
    }
}

void local_keys_gather(struct facts *facts)
{
    struct marking marking = {.facts = facts};
    ARRAY_EACH(unit, &facts->units) {
        if (is_local_write(facts, *unit)) {
            mark_written_keys(&marking, *unit);
        }
    }
    while (marking.has_grown) {
        marking.has_grown = false;
        mark_derived_keys(&marking, &facts->units);
        ARRAY_EACH(link, &facts->links) {
            mark_derived_keys(&marking, &link->units);
        }
    }
}

static bool names(const struct unit *unit, int key)
{
    bool has_key = unit->is_wide || unit_may_roam(unit);
    for (size_t i = 0; i < unit->key_count; i++) {
        has_key |= unit->keys[i] == key;
    }
    return has_key;
}

/* A primary streams a SET with no condition, so only KEEPTTL can carry anything over. */
static bool replaces_whole(const struct unit *unit)
{
    const struct model_call *call = unit->calls;
    return unit->call_count == 1 && slice_is(call->args[0], "set") &&
           (call->count == 3 || (call->count == 5 && slice_is(call->args[3], "pxat")));
}

/* When the link delivered the SET since which the key has owed nothing to any other. */
static int64_t time_replaced(const struct facts *facts, size_t link, int key)
{
    const unit_array *units = &facts->links.items[link].units;
    for (size_t i = units->count; i-- > 0;) {
        const struct unit *unit = units->items[i];
        if (names(unit, key) && unit->key_count != 1) {
            break;
        }
        if (names(unit, key) && replaces_whole(unit)) {
            return facts->history->links.items[link].commands.items[unit->first].delivered;
        }
    }
    return TIME_NEVER;
}

bool key_is_still_local(const struct facts *facts, int key, int node, int64_t time)
{
    if (key == NO_KEY || !key_is_local(facts, key, node)) {
        return key_is_local(facts, key, node);
    }
    int64_t replaced = TIME_NEVER;
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        if (link->replica == node && facts->links.items[i].proven < time && link->closed > time &&
            link->unrecorded_from == TIME_NEVER &&
            tenures_find(&facts->tenures, node, link->start, time) != NO_TENURE) {
            replaced = time_replaced(facts, i, key);
        }
    }
    return replaced >= time ||
           facts_may_have_written(facts, node, key, (struct range){replaced, time});
}
