/* Finds the units that belong on a timeline, and the sets of keys that they tie together. */
#include "harness/check/facts/local_keys.h"
#include "harness/check/facts/units.h"
#include "harness/check/order/arrivals.h"
#include "harness/check/order/schedule.h"

static bool is_blind(const struct unit *unit)
{
    if (unit->call_count != 1) {
        return false;
    }
    const struct model_call *call = &unit->calls[0];
    const char *name = call->command->name;
    if (call->reply != NULL && call->reply->type == RESP_ERROR) {
        return false;
    }
    if (strcmp(name, "set") == 0) {
        return call->count == 3 ||
               (call->count == 5 && slice_is_among(call->args[3], "ex px exat pxat"));
    }
    return strcmp(name, "setex") == 0 || strcmp(name, "psetex") == 0;
}

static bool may_only_read(const struct unit *unit)
{
    if (!unit->writes || unit->is_script || unit->is_transaction) {
        return unit->call_count > 0;
    }
    const struct resp_value *reply = unit->call_count > 0 ? unit->calls[0].reply : NULL;
    return reply != NULL && (reply->type == RESP_NULL || reply->type == RESP_ERROR ||
                             (reply->type == RESP_INTEGER && reply->integer == 0) ||
                             (resp_is_aggregate(reply->type) && reply->count == 0));
}

static void add_item(struct timetable *timetable, struct unit *unit, bool is_optional)
{
    bool is_streamed = unit->link != NO_LINK;
    struct item item = {.unit = unit,
                        .opens = is_streamed ? unit->offset : unit->start,
                        .closes = is_streamed ? unit->offset : unit->end,
                        .is_optional = is_optional,
                        .is_blind = is_blind(unit)};
    item.may_only_read = !is_optional && !item.is_blind && may_only_read(unit);
    item.is_silent = item.is_blind || (unit->writes && unit->key_count == 1 && !unit->is_script &&
                                       unit->call_count == 1 && unit->calls[0].reply == NULL);
    ARRAY_PUSH(&timetable->items, item);
}

struct filler {
    struct timetable *timetable;
    struct facts *facts;
    struct arrivals arrivals; /* none, unless the timeline is a replica's */
};

struct reach {
    int dbs[2];
    size_t count; /* 0 for every database */
};

static struct reach reach_of(const struct unit *wide)
{
    const struct model_call *call = wide->call_count > 0 ? &wide->calls[0] : NULL;
    struct reach reach = {0};
    if (call != NULL && slice_is(call->args[0], "flushdb")) {
        reach = (struct reach){{call->db}, 1};
    } else if (call != NULL && slice_is(call->args[0], "swapdb") && call->count == 3) {
        for (size_t i = 0; i < 2; i++) {
            reach.count += unit_selects((struct slice[]){SLICE("select"), call->args[i + 1]}, 2,
                                        &reach.dbs[reach.count]);
        }
    }
    return reach;
}

/* A swap can carry any name into a database where no command has named it. */
static void add_swapped_keys(struct facts *facts, const unit_array *units)
{
    for (size_t known = 0; known < facts->keys.all.count;) {
        known = facts->keys.all.count;
        ARRAY_EACH(unit, units) {
            struct reach reach = (*unit)->is_wide ? reach_of(*unit) : (struct reach){0};
            for (size_t i = 0; reach.count == 2 && i < facts->keys.all.count; i++) {
                struct key key = facts->keys.all.items[i];
                if (key.db == reach.dbs[0] || key.db == reach.dbs[1]) {
                    keys_number(&facts->keys, reach.dbs[key.db == reach.dbs[0]], key.name);
                }
            }
        }
    }
}

static void add_wide(const struct filler *filler, const struct unit *wide, bool is_optional)
{
    struct facts *facts = filler->facts;
    struct reach reach = reach_of(wide);
    for (int i = 0; i < (int)facts->keys.all.count; i++) {
        struct key key = facts->keys.all.items[i];
        if (reach.count > 0 && key.db != reach.dbs[0]) {
            continue;
        }
        struct model_call call = wide->call_count > 0 ? wide->calls[0] : (struct model_call){0};
        call.only_key = key.name;
        /* The model does not know how many databases there are. */
        call.db = call.count > 0 && slice_is(call.args[0], "flushall") ? key.db : call.db;
        struct unit *part = unit_new_part(facts, wide, i, wide->call_count > 0 ? &call : NULL);
        if (reach.count == 2) {
            unit_add_key(facts, part, keys_number(&facts->keys, reach.dbs[1], key.name));
        }
        add_item(filler->timetable, part, is_optional);
    }
}

/* Any number of unrecorded writes may fall between the recorded ones, so those prove nothing. */
static bool is_among_unrecorded(const struct facts *facts, const struct unit *unit)
{
    for (size_t i = 0; i < unit->key_count && facts->unrecorded.count > 0; i++) {
        if (facts_is_unrecorded(facts, unit->keys[i], unit->start, unit->end)) {
            return true;
        }
    }
    return false;
}

static void add_unit(const struct filler *filler, struct unit *unit, bool is_optional)
{
    if (unit->is_wide) {
        add_wide(filler, unit, is_optional);
        unit->coverage = unit->call_count > 0 ? COVERAGE_JUDGED : COVERAGE_GUESSED;
    } else if (unit->link != NO_LINK || !(is_among_unrecorded(filler->facts, unit) ||
                                          arrivals_meet(&filler->arrivals, unit))) {
        add_item(filler->timetable, unit, is_optional);
    } else {
        for (size_t i = 0; i < unit->key_count && unit->writes; i++) {
            add_item(filler->timetable, unit_new_part(filler->facts, unit, unit->keys[i], NULL),
                     false);
        }
    }
}

static void add_unrecorded(const struct filler *filler, const struct tenure *tenure,
                           const struct history_event *event)
{
    struct facts *facts = filler->facts;
    struct unit whole =
        unit_at(facts, tenure->node, event->start, MIN(event->end, facts->duration));
    for (int key = 0; key < (int)facts->keys.all.count; key++) {
        if (slice_equal(slice_head(facts->keys.all.items[key].name, event->text.length),
                        event->text)) {
            add_item(filler->timetable, unit_new_part(facts, &whole, key, NULL), false);
        }
    }
}

static void add_tenure(const struct filler *filler, struct timeline *timeline)
{
    struct facts *facts = filler->facts;
    const struct tenure *tenure = &facts->tenures.items[timeline->tenure];
    ARRAY_EACH(each, &facts->units) {
        struct unit *unit = *each;
        bool is_sure = unit->is_certain && unit->tenure == timeline->tenure;
        if (!tenure_is_primary(tenure) && !unit_has_local_key(facts, unit)) {
            continue;
        }
        if (is_sure ||
            (unit->writes && tenure_overlaps(tenure, unit->node, unit->start, unit->end))) {
            timeline->has_wide_writes |= unit->is_wide;
            add_unit(filler, unit, !is_sure);
        }
    }
    ARRAY_EACH(event, &facts->unrecorded) {
        bool may_reach = (*event)->node < 0 ||
                         facts->nodes[(*event)->node].family == facts->nodes[tenure->node].family;
        if (may_reach && tenure_overlaps(tenure, tenure->node, (*event)->start, (*event)->end)) {
            add_unrecorded(filler, tenure, *event);
        }
    }
}

/* With `deletes` false, the key may then hold anything. */
static void add_arrival(const struct filler *filler, int node, int key, struct range during,
                        bool deletes, bool is_optional)
{
    struct facts *facts = filler->facts;
    struct unit whole = unit_at(facts, node, during.low, during.high);
    struct slice *args = ARENA_NEW(&facts->arena, struct slice, 2);
    args[0] = SLICE("DEL");
    args[1] = facts->keys.all.items[key].name;
    struct model_call call = {.command = model_command_find(args, 2),
                              .db = facts->keys.all.items[key].db,
                              .args = args,
                              .count = 2};
    add_item(filler->timetable, unit_new_part(facts, &whole, key, deletes ? &call : NULL),
             is_optional);
}

static void add_arrivals(const struct filler *filler, struct checking *checking,
                         const struct timeline *timeline, int key)
{
    const struct facts *facts = filler->facts;
    ARRAY_EACH(stretch, &filler->arrivals.keys[key]) {
        add_arrival(filler, timeline->node, key, *stretch, false, false);
    }
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct link_facts *link = &facts->links.items[i];
        if (link->tenure == timeline->tenure && facts->history->links.items[i].full) {
            add_arrival(filler, timeline->node, key, snapshot_arrival(facts, i),
                        snapshot_lacks(checking, i, key), link->proven == TIME_NEVER);
        }
    }
}

static void add_replica(struct filler *filler, struct checking *checking, struct timeline *timeline)
{
    filler->arrivals = arrivals_of(filler->facts, timeline->tenure);
    add_tenure(filler, timeline);
    for (int key = 0; key < (int)filler->arrivals.key_count; key++) {
        if (key_is_local(filler->facts, key, timeline->node)) {
            add_arrivals(filler, checking, timeline, key);
        }
    }
    arrivals_free(&filler->arrivals);
}

static int compare_items(const void *left, const void *right)
{
    const struct item *a = left;
    const struct item *b = right;
    if (a->opens != b->opens) {
        return COMPARE(a->opens, b->opens);
    }
    return a->unit->answer != b->unit->answer ? COMPARE(a->unit->answer, b->unit->answer)
                                              : COMPARE(a->closes, b->closes);
}

static size_t root_of(size_t *parents, size_t key)
{
    while (parents[key] != key) {
        key = parents[key] = parents[parents[key]];
    }
    return key;
}

/* Returns each item's set, as one of its keys. A script that roams ties all keys together. */
static size_t *find_sets(const struct timetable *timetable, size_t key_count)
{
    size_t *parents = allocate((key_count + 1) * sizeof *parents);
    size_t *sets = allocate((timetable->items.count + 1) * sizeof *sets);
    bool roams = false;
    for (size_t key = 0; key <= key_count; key++) {
        parents[key] = key;
    }
    ARRAY_EACH(item, &timetable->items) {
        const struct unit *unit = item->unit;
        roams |= unit_may_roam(unit);
        for (size_t i = 1; i < unit->key_count; i++) {
            parents[root_of(parents, (size_t)unit->keys[i])] =
                root_of(parents, (size_t)unit->keys[0]);
        }
    }
    for (size_t i = 0; i < timetable->items.count; i++) {
        const struct unit *unit = timetable->items.items[i].unit;
        sets[i] =
            roams || unit->key_count == 0 ? key_count : root_of(parents, (size_t)unit->keys[0]);
    }
    free(parents);
    return sets;
}

static void part_into_sets(struct timetable *timetable, size_t key_count)
{
    size_t count = timetable->items.count;
    size_t *sets = find_sets(timetable, key_count);
    size_t *next = allocate_zeroed(key_count + 1, sizeof *next);
    struct item *parted = allocate((count + 1) * sizeof *parted);
    for (size_t i = 0; i < count; i++) {
        next[sets[i]]++;
    }
    for (size_t set = 0, end = 0; set <= key_count; set++) {
        end += next[set];
        if (next[set] > 0) {
            ARRAY_PUSH(&timetable->ends, end);
        }
        next[set] = end - next[set];
    }
    for (size_t i = 0; i < count; i++) {
        parted[next[sets[i]]++] = timetable->items.items[i];
    }
    free(timetable->items.items);
    timetable->items.items = parted;
    timetable->items.capacity = count + 1;
    free(next);
    free(sets);
}

void timetable_fill(struct timetable *timetable, struct checking *checking,
                    struct timeline *timeline)
{
    struct facts *facts = &checking->facts;
    struct filler filler = {.timetable = timetable, .facts = facts};
    timetable->items.count = timetable->ends.count = 0;
    add_swapped_keys(facts, &facts->units);
    if (timeline->link == NO_LINK && tenure_is_primary(&facts->tenures.items[timeline->tenure])) {
        add_tenure(&filler, timeline);
    } else if (timeline->link == NO_LINK) {
        add_replica(&filler, checking, timeline);
    } else {
        const unit_array *units = &facts->links.items[timeline->link].units;
        add_swapped_keys(facts, units);
        ARRAY_EACH(unit, units) {
            timeline->has_wide_writes |= (*unit)->is_wide;
            add_unit(&filler, *unit, false);
        }
    }
    struct item *items = timetable->items.items;
    for (size_t i = 1; i < timetable->items.count; i++) {
        if (items[i - 1].opens > items[i].opens) {
            qsort(items, timetable->items.count, sizeof *items, compare_items);
            break;
        }
    }
    part_into_sets(timetable, facts->keys.all.count);
}

void timetable_free(struct timetable *timetable)
{
    ARRAY_FREE(&timetable->items);
    ARRAY_FREE(&timetable->ends);
}
