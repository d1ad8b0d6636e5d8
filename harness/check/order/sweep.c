#include "harness/check/order/sweep.h"

#include "harness/check/facts/units.h"

enum {
    BYTES_PER_RUN = 8 /* about what the model keeps, on average, of each time that it is run */
};

static bool share_key(const struct unit *a, const struct unit *b)
{
    for (size_t i = 0; i < a->key_count; i++) {
        for (size_t j = 0; j < b->key_count; j++) {
            if (a->keys[i] == b->keys[j]) {
                return true;
            }
        }
    }
    return false;
}

static void relate(struct sweep *sweep, struct slot *slot, struct slot *other)
{
    const struct item *item = slot->item;
    bool is_earlier =
        (sweep->keeps_sending_order && other->item->is_optional && item->unit->writes) ||
        (item_was_sent_before(&sweep->checking->facts, other->item, item) &&
         share_key(other->item->unit, item->unit));
    slots_put(slot->earlier, other->item->slot, is_earlier);
    if (vocabulary_has_twins(&sweep->vocabulary, item, other->item)) {
        bool is_sooner = other->item->closes <= item->closes;
        slots_put(is_sooner ? slot->twins : other->twins,
                  is_sooner ? other->item->slot : item->slot, true);
    }
    slot->has_met_write |= other->item->unit->writes;
    other->has_met_write |= item->unit->writes;
    sweep->rules.steps++;
}

/* What a script was found to read without one of its keys was only a guess. */
static void read_again(struct sweep *sweep, struct slot *slot)
{
    const struct frontier *paths = &slot->group->paths;
    for (size_t i = 0; i < paths->count; i++) {
        struct path *path = frontier_at(paths, i);
        if (slots_have(path_must(path), slot->item->slot) && item_is_ready(sweep, path, slot) &&
            item_reads(sweep, path, slot)) {
            slots_put(path_must(path), slot->item->slot, false);
        }
    }
}

/* Adds the keys that scripts have reached to those scripts. Returns whether there were any. */
static bool adopt_reached(struct sweep *sweep)
{
    bool has_any = sweep->reached.count > 0;
    bool has_grown = false;
    while (sweep->reached.count > 0) {
        struct reached reached = sweep->reached.items[--sweep->reached.count];
        struct item *item = reached.slot->item;
        if (unit_add_key(&sweep->checking->facts, item->unit, reached.key)) {
            sweep->has_missed_key |= sweep->keys.items[reached.key].last_closed >= item->opens;
            groups_join(sweep, reached.slot);
            ARRAY_EACH(slot, &reached.slot->group->open) {
                (*slot)->has_met_write = true;
            }
            has_grown = true;
        }
        /* Once for all the keys of one script, which may be hundreds. */
        if (has_grown &&
            (sweep->reached.count == 0 || ARRAY_LAST(&sweep->reached)->slot != reached.slot)) {
            has_grown = false;
            read_again(sweep, reached.slot);
        }
    }
    return has_any;
}

/* Finds a script's keys before others can close on them. */
static void probe(struct sweep *sweep, struct slot *slot)
{
    do {
        item_reads(sweep, frontier_at(&slot->group->paths, 0), slot);
    } while (adopt_reached(sweep));
}

static void open_item(struct sweep *sweep, struct item *item)
{
    struct slot *slot = &sweep->slots.items[item->slot];
    slot->item = item;
    slot->group = NULL;
    slot->has_met_write = slot->narrows = false;
    slot->written.count = slot->is_tested = 0;
    slot->blind_result.version = NULL;
    memset(slot->earlier, 0, 2 * sweep->rules.words * sizeof *slot->earlier);
    groups_join(sweep, slot);
    if (unit_may_roam(item->unit)) {
        probe(sweep, slot);
    }
    struct group *group = slot->group;
    group_reveal(sweep, group);
    ARRAY_EACH(other, &group->open) {
        relate(sweep, slot, *other);
    }
    ARRAY_PUSH(&group->open, slot);
    if (group->open.count == 1 && !item->is_optional) {
        group->alone = slot;
    } else {
        item_opens(sweep, slot);
    }
    adopt_reached(sweep);
}

/* Files a path as done with the closing item, as able to go on towards it, or as both. */
static void file_path(struct sweep *sweep, struct path *path, const struct item *closing)
{
    uint64_t *may = path_may(path, &sweep->rules);
    bool must_come = slots_have(path_must(path), closing->slot);
    bool may_come = slots_have(may, closing->slot);
    if ((must_come || may_come) && !frontier_covers(&sweep->tried, path)) {
        frontier_add(&sweep->next, path);
    }
    if (!must_come) {
        slots_put(may, closing->slot, false);
        frontier_add(&sweep->done, path);
        slots_put(may, closing->slot, may_come);
    }
}

/* Of equal writes, taking the one that closes first loses nothing. */
static bool has_better_twin(const struct sweep *sweep, const struct path *path,
                            const struct slot *slot)
{
    const uint64_t *rivals = slots_have(path_must(path), slot->item->slot)
                                 ? path_must(path)
                                 : path_may(path, &sweep->rules);
    for (size_t word = 0; word < sweep->rules.words; word++) {
        if (slot->twins[word] & rivals[word]) {
            return true;
        }
    }
    return false;
}

/* Whether every open write sets the group's one key outright, and they may come in any order. */
static bool are_all_blind(const struct sweep *sweep, const struct group *group)
{
    ARRAY_EACH(slot, &group->open) {
        const struct item *item = (*slot)->item;
        if (item->unit->writes && !item->is_blind) {
            return false;
        }
        for (size_t word = 0; word < sweep->rules.words; word++) {
            if ((*slot)->earlier[word] != 0) {
                return false;
            }
        }
    }
    return group->keys.count == 1;
}

static bool has_served_read(const struct sweep *sweep, const struct path *before,
                            const struct path *after)
{
    for (size_t word = 0; word < sweep->rules.words; word++) {
        uint64_t reads = path_must(before)[word] & ~path_may(before, &sweep->rules)[word];
        if (reads & ~path_must(after)[word]) {
            return true;
        }
    }
    return false;
}

/* A sweep that may drop paths anyway does not look for more once it has enough. */
static bool passes_over(struct sweep *sweep, const struct slot *slot)
{
    bool has_enough = sweep->rules.overflow == OVERFLOW_DROP && slot->item->is_optional &&
                      sweep->done.count >= sweep->rules.width;
    sweep->rules.overflows += has_enough;
    return has_enough;
}

/* A write can wait until it closes if nobody reads its value, or if the next hides it unread. */
static void try_writes(struct sweep *sweep, const struct path *from, const struct slot *closing,
                       bool is_blind)
{
    ARRAY_EACH(each, &closing->group->open) {
        struct slot *slot = *each;
        if (!slots_have(path_may(from, &sweep->rules), slot->item->slot) ||
            !item_is_ready(sweep, from, slot) || has_better_twin(sweep, from, slot) ||
            passes_over(sweep, slot)) {
            continue;
        }
        item_runs(sweep, from, slot, slot->item->may_only_read || slot->item->is_optional);
        for (size_t i = 0; i < sweep->outcomes.count; i++) {
            struct path *path = frontier_at(&sweep->outcomes, i);
            if (slot != closing &&
                vocabulary_is_unread(&sweep->vocabulary, path_holdings(path, &sweep->rules))) {
                continue;
            }
            item_has_written(sweep, path, slot);
            if (slot == closing || !is_blind || has_served_read(sweep, from, path)) {
                file_path(sweep, path, closing->item);
            }
        }
    }
}

static bool is_within_budget(struct sweep *sweep, const struct item *item)
{
    const struct check_options *options = &sweep->checking->options;
    size_t paths =
        sweep->done.count + sweep->waiting.count + sweep->next.count + sweep->tried.count;
    bool has_memory =
        paths * path_size(&sweep->done) + sweep->runs * BYTES_PER_RUN <= options->max_memory;
    if (has_memory && sweep->rules.steps <= options->max_steps) {
        return true;
    }
    enum search_trouble trouble = has_memory ? SEARCH_OUT_OF_STEPS : SEARCH_OUT_OF_MEMORY;
    ARRAY_PUSH(sweep->failures, (struct search_failure){.trouble = trouble, .unit = item->unit});
    return false;
}

/* Nothing overlapped it, or only reads did, so it is sure which values it met. */
static void run_directly(struct sweep *sweep, const struct path *path, struct slot *slot)
{
    item_runs(sweep, path, slot, false);
    for (size_t i = 0; i < sweep->outcomes.count; i++) {
        frontier_add(&sweep->done, frontier_at(&sweep->outcomes, i));
    }
}

/* Leaves in `done` the paths that have the item, and in `tried` those that needed it. */
static bool extend_paths(struct sweep *sweep, struct slot *slot)
{
    const struct group *group = slot->group;
    const struct item *item = slot->item;
    frontier_clear(&sweep->done, group->keys.count);
    frontier_clear(&sweep->waiting, group->keys.count);
    frontier_clear(&sweep->next, group->keys.count);
    frontier_clear(&sweep->tried, group->keys.count);
    for (size_t i = 0; i < group->paths.count; i++) {
        struct path *path = frontier_at(&group->paths, i);
        bool may_narrow = slot->narrows && !slot->has_met_write && !item->unit->writes &&
                          !slots_have(path_must(path), item->slot);
        if (group->alone == slot || may_narrow) {
            run_directly(sweep, path, slot);
        }
        if (group->alone != slot && (!may_narrow || sweep->outcomes.count == 0)) {
            file_path(sweep, path, item);
        }
    }
    bool is_blind = sweep->next.count > 0 && are_all_blind(sweep, group);
    /* Each round adds one write. Merged paths could go on using the same ones for ever. */
    for (size_t round = 0; is_within_budget(sweep, item); round++) {
        frontier_swap(&sweep->waiting, &sweep->next);
        sweep->next.count = 0;
        if (sweep->waiting.count == 0 || round == group->open.count) {
            return true;
        }
        for (size_t i = 0; i < sweep->waiting.count; i++) {
            frontier_append(&sweep->tried, frontier_at(&sweep->waiting, i));
        }
        for (size_t i = 0; i < sweep->waiting.count; i++) {
            try_writes(sweep, frontier_at(&sweep->waiting, i), slot, is_blind);
        }
    }
    return false;
}

static void add_candidate(holding_array *all, size_t first, struct holding holding)
{
    for (size_t i = first; i < all->count; i++) {
        if (model_value_covers(all->items[i].value, holding.value)) {
            return;
        }
    }
    ARRAY_PUSH(all, holding);
}

/* Notes the failure, and leaves one path that knows nothing of the item's keys and owes nothing. */
static void fail(struct sweep *sweep, const struct slot *slot)
{
    struct unit *unit = slot->item->unit;
    const struct frontier *met = sweep->tried.count > 0 ? &sweep->tried : &slot->group->paths;
    struct search_failure failure = {.trouble = SEARCH_NO_ORDER, .unit = unit};
    for (size_t i = 0; i < met->count; i++) {
        frontier_append(&sweep->done, frontier_at(met, i));
    }
    frontier_collapse(&sweep->done);
    struct path *path = frontier_at(&sweep->done, 0);
    for (size_t place = 0; place < unit->key_count; place++) {
        size_t first = failure.candidates.all.count;
        size_t in_group = sweep->keys.items[unit->keys[place]].place;
        for (size_t i = 0; i < met->count; i++) {
            add_candidate(&failure.candidates.all, first,
                          path_holdings(frontier_at(met, i), &sweep->rules)[in_group]);
        }
        candidates_end_key(&failure.candidates);
        path_holdings(path, &sweep->rules)[in_group] = holding_unknown();
    }
    memset(path_must(path), 0, sweep->rules.words * sizeof(uint64_t));
    slots_put(path_may(path, &sweep->rules), slot->item->slot, false);
    ARRAY_PUSH(sweep->failures, failure);
}

static void leave_group(struct sweep *sweep, struct slot *slot)
{
    struct group *group = slot->group;
    const struct unit *unit = slot->item->unit;
    size_t kept = 0;
    ARRAY_EACH(other, &group->open) {
        slots_put((*other)->earlier, slot->item->slot, false);
        slots_put((*other)->twins, slot->item->slot, false);
        if (*other != slot) {
            group->open.items[kept++] = *other;
        }
    }
    group->open.count = kept;
    group->alone = NULL;
    for (size_t i = 0; i < unit->key_count; i++) {
        sweep->keys.items[unit->keys[i]].last_closed = slot->item->closes;
    }
}

static bool close_item(struct sweep *sweep, const struct item *item)
{
    struct slot *slot = &sweep->slots.items[item->slot];
    do {
        if (!extend_paths(sweep, slot)) {
            return false;
        }
    } while (adopt_reached(sweep));
    if (sweep->done.count == 0) {
        if (sweep->rules.overflow == OVERFLOW_DROP && sweep->rules.overflows > 0) {
            return false;
        }
        fail(sweep, slot);
    }
    frontier_swap(&slot->group->paths, &sweep->done);
    leave_group(sweep, slot);
    if (sweep->keeps_versions) {
        versions_settle(sweep, slot);
    }
    if (item->unit->key_count != 1) {
        groups_split(sweep, slot->group);
    }
    slot->item = NULL;
    return true;
}

/* One key's units lie far apart in memory, and each leads on to its calls and their arguments. */
static void prefetch_after(const struct schedule *schedule, const struct item *item)
{
    if (item + 6 >= schedule->items + schedule->count) {
        return;
    }
    __builtin_prefetch(item[6].unit);
    __builtin_prefetch(item[6].unit + 1);
    __builtin_prefetch(item[4].unit->keys);
    __builtin_prefetch(item[4].unit->calls);
    if (item[2].unit->call_count > 0) {
        __builtin_prefetch(item[2].unit->calls->args);
        __builtin_prefetch(item[2].unit->calls->args + 4);
        __builtin_prefetch(item[2].unit->calls->reply);
    }
}

bool sweep_run(struct sweep *sweep)
{
    const struct schedule *schedule = sweep->schedule;
    size_t words = sweep->rules.words = schedule->slots / 64 + 1;
    sweep->done.rules = sweep->waiting.rules = sweep->next.rules = sweep->tried.rules =
        sweep->outcomes.rules = &sweep->rules;
    if (schedule->slots * (sizeof(struct slot) + 2 * words * sizeof(uint64_t)) >
        sweep->checking->options.max_memory) {
        ARRAY_PUSH(sweep->failures, (struct search_failure){.trouble = SEARCH_OUT_OF_MEMORY,
                                                            .unit = schedule->items[0].unit});
        return false;
    }
    while (sweep->slots.count < schedule->slots) {
        ARRAY_PUSH(&sweep->slots, (struct slot){0});
    }
    ARRAY_RESERVE(&sweep->slot_sets, 2 * words * schedule->slots);
    for (size_t i = 0; i < schedule->slots; i++) {
        sweep->slots.items[i].earlier = sweep->slot_sets.items + 2 * words * i;
        sweep->slots.items[i].twins = sweep->slots.items[i].earlier + words;
    }
    sweep->reached.count = 0;
    ARRAY_EACH(point, &schedule->points) {
        if (!point->closes) {
            prefetch_after(schedule, point->item);
            open_item(sweep, point->item);
        } else if (!close_item(sweep, point->item)) {
            return false;
        }
    }
    return true;
}

void sweep_free(struct sweep *sweep)
{
    ARRAY_EACH(slot, &sweep->slots) {
        ARRAY_FREE(&slot->written);
    }
    ARRAY_FREE(&sweep->keys);
    ARRAY_FREE(&sweep->met);
    ARRAY_FREE(&sweep->slots);
    ARRAY_FREE(&sweep->slot_sets);
    ARRAY_FREE(&sweep->arguments);
    ARRAY_FREE(&sweep->reached);
    frontier_free(&sweep->done);
    frontier_free(&sweep->waiting);
    frontier_free(&sweep->next);
    frontier_free(&sweep->tried);
    frontier_free(&sweep->outcomes);
    vocabulary_free(&sweep->vocabulary);
}
