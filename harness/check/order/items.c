/* What one item does to one path. */
#include "harness/check/order/sweep.h"
#include "harness/check/states/holdings.h"

enum {
    RUN_COST = 8 /* in comparisons of two paths */
};

struct item_run {
    struct sweep *sweep;
    const struct path *path;
    struct slot *slot;
    bool only_writing;
    bool is_explained;
};

static struct holding *holding_in(const struct sweep *sweep, const struct path *path, int key)
{
    return &path_holdings(path, &sweep->rules)[sweep->keys.items[key].place];
}

static struct holding holding_met(const struct item_run *run, const struct path *path, int key)
{
    const struct sweep *sweep = run->sweep;
    struct holding holding = *holding_in(sweep, path, key);
    holding_from_upstream(sweep->checking, sweep->timeline, run->slot->item->unit, key, &holding);
    return holding;
}

/* The run is void, but a likely value lets it go on and show what else it reaches. */
static struct holding reach(void *context, int key)
{
    const struct item_run *run = context;
    struct sweep *sweep = run->sweep;
    /* Its text misled. Next time, it is searched with all the keys that it may reach. */
    if (!unit_may_roam(run->slot->item->unit)) {
        run->slot->item->unit->reach = REACHES_ANY_KEY;
        sweep->has_missed_key = sweep->is_void = true;
    }
    if (sweep->is_void) {
        return holding_unknown();
    }
    const struct group *group = sweep_key(sweep, key)->group;
    ARRAY_PUSH(&sweep->reached, (struct reached){run->slot, key});
    return holding_met(run, group == run->slot->group ? run->path : frontier_at(&group->paths, 0),
                       key);
}

static void note_coverage(struct checking *checking, struct unit *unit, bool is_followed,
                          bool is_guess)
{
    if (!is_followed && unit_may_roam(unit) && unit->writes && !unit->is_lost) {
        unit->is_lost = true;
        ARRAY_PUSH(&checking->lost_scripts, unit);
    }
    unit->coverage =
        MAX(unit->coverage, is_followed && !is_guess ? COVERAGE_JUDGED : COVERAGE_GUESSED);
}

/* Returns false if the model could not follow it. */
static bool run_model(struct item_run *run, model_outcome_visitor *visit)
{
    struct sweep *sweep = run->sweep;
    struct unit *unit = run->slot->item->unit;
    struct attempt attempt = {
        .checking = sweep->checking, .unit = unit, .reach = reach, .context = run};
    size_t reached = sweep->reached.count;
    ARRAY_RESERVE(&sweep->arguments, unit->key_count);
    for (size_t i = 0; i < unit->key_count; i++) {
        sweep->arguments.items[i] = holding_met(run, run->path, unit->keys[i]);
    }
    sweep->rules.steps += RUN_COST;
    sweep->runs++;
    bool is_followed = attempt_run(&attempt, sweep->arguments.items, visit, run) == MODEL_DONE;
    if (sweep->reached.count == reached) {
        note_coverage(sweep->checking, unit, is_followed, attempt.is_guess);
        unit->met |= run->slot->item->is_silent ? 0 : attempt.met;
    }
    return is_followed;
}

static bool has_written(const struct model_outcome *outcome)
{
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->touches[i].is_written) {
            return true;
        }
    }
    return false;
}

/* A server need not pass on a write that leaves everything as it was, or adds only what is due. */
static bool has_changed(const struct model_outcome *outcome, int64_t due_by_ms)
{
    for (size_t i = 0; i < outcome->count; i++) {
        const struct model_touch *touch = &outcome->touches[i];
        if (touch->is_written && !model_value_matches(touch->found, touch->left, due_by_ms)) {
            return true;
        }
    }
    return false;
}

static bool note_reading(void *context, const struct model_outcome *outcome)
{
    struct item_run *run = context;
    if (has_written(outcome)) {
        return true;
    }
    for (size_t i = 0; i < outcome->count; i++) {
        run->slot->narrows |= outcome->touches[i].found != outcome->touches[i].stored;
    }
    run->is_explained = run->slot->item->unit->may_be_idle = true;
    return false;
}

bool item_reads(struct sweep *sweep, const struct path *path, struct slot *slot)
{
    const struct unit *unit = slot->item->unit;
    bool is_simple = unit->key_count == 1 && !unit_may_roam(unit);
    struct holding holding =
        is_simple ? *holding_in(sweep, path, unit->keys[0]) : (struct holding){0};
    size_t index = (size_t)(((uintptr_t)holding.value * UINT64_C(0x9e3779b97f4a7c15)) >> 32) %
                   REMEMBERED_READS;
    if (is_simple && slots_have(&slot->is_tested, index) &&
        slot->tested[index].value == holding.value &&
        slot->tested[index].version == holding.version) {
        sweep->rules.steps += RUN_COST;
        return slots_have(&slot->explains, index);
    }
    struct item_run run = {.sweep = sweep, .path = path, .slot = slot};
    bool is_explained = run_model(&run, note_reading) ? run.is_explained : !unit->writes;
    slot->tested[index] = holding;
    slots_put(&slot->is_tested, index, is_simple);
    slots_put(&slot->explains, index, is_explained);
    return is_explained;
}

static bool add_outcome(void *context, const struct model_outcome *outcome)
{
    const struct item_run *run = context;
    struct sweep *sweep = run->sweep;
    const struct facts *facts = &sweep->checking->facts;
    struct unit *unit = run->slot->item->unit;
    unit->may_be_idle |= sweep->keeps_versions && !has_changed(outcome, unit->wall.high);
    if (run->only_writing && !has_written(outcome)) {
        return true;
    }
    /* While writes are paused, and on a replica, a key that is found expired may stay stored. */
    bool may_stay =
        (!unit->writes && facts->nodes[unit->node].may_hide) ||
        (unit->tenure != NO_TENURE && !tenure_is_primary(&facts->tenures.items[unit->tenure]));
    struct path *path = frontier_append(&sweep->outcomes, run->path);
    for (size_t i = 0; i < outcome->count; i++) {
        const struct model_touch *touch = &outcome->touches[i];
        size_t place = unit_place_of(facts, unit, touch->db, touch->key);
        if (place == unit->key_count) {
            continue;
        }
        struct holding *holding = holding_in(sweep, path, unit->keys[place]);
        if (touch->is_written) {
            *holding = versions_write(sweep, run->slot, unit->keys[place],
                                      vocabulary_simplify(&sweep->vocabulary, touch->left));
        } else if (!(may_stay && facts->nodes[unit->node].clock.steps_back) && !unit->is_glance) {
            holding->value = touch->left;
        }
    }
    return true;
}

void item_runs(struct sweep *sweep, const struct path *path, struct slot *slot, bool only_writing)
{
    const struct unit *unit = slot->item->unit;
    struct item_run run = {
        .sweep = sweep, .path = path, .slot = slot, .only_writing = only_writing};
    frontier_clear(&sweep->outcomes, slot->group->keys.count);
    if (slot->blind_result.version != NULL) {
        sweep->rules.steps += RUN_COST;
        *holding_in(sweep, frontier_append(&sweep->outcomes, path), unit->keys[0]) =
            slot->blind_result;
    } else if (!run_model(&run, add_outcome)) {
        sweep->outcomes.count = 0;
        struct path *spoiled = frontier_append(&sweep->outcomes, path);
        for (size_t i = 0; i < unit->key_count && unit->writes; i++) {
            *holding_in(sweep, spoiled, unit->keys[i]) =
                versions_write(sweep, slot, unit->keys[i], model_anything());
        }
    } else if (slot->item->is_blind && sweep->outcomes.count == 1) {
        struct holding result = *holding_in(sweep, frontier_at(&sweep->outcomes, 0), unit->keys[0]);
        bool is_own = result.value != NULL && holding_writer(&result) == unit;
        slot->blind_result = is_own ? result : slot->blind_result;
    }
}

bool item_is_ready(const struct sweep *sweep, const struct path *path, const struct slot *slot)
{
    /* In a long pipeline, the item before this one most likely has a slot beside its own. */
    size_t own = slot->item->slot / 64;
    if (slot->earlier[own] & path_must(path)[own]) {
        return false;
    }
    for (size_t word = 0; word < sweep->rules.words; word++) {
        if (slot->earlier[word] & path_must(path)[word]) {
            return false;
        }
    }
    return true;
}

void item_opens(struct sweep *sweep, struct slot *slot)
{
    const struct item *item = slot->item;
    const struct frontier *paths = &slot->group->paths;
    for (size_t i = 0; i < paths->count; i++) {
        struct path *path = frontier_at(paths, i);
        bool is_done =
            item->is_optional || (item->may_only_read && item_is_ready(sweep, path, slot) &&
                                  item_reads(sweep, path, slot));
        slots_put(path_may(path, &sweep->rules), item->slot, item->unit->writes);
        slots_put(path_must(path), item->slot, !is_done);
    }
}

void group_reveal(struct sweep *sweep, struct group *group)
{
    struct slot *slot = group->alone;
    group->alone = NULL;
    if (slot != NULL) {
        item_opens(sweep, slot);
    }
}

/* A silent write can have come just before a blind one on its key, where nobody saw it. */
static void hide_writes(const struct sweep *sweep, struct path *path, const struct slot *blind)
{
    ARRAY_EACH(each, &blind->group->open) {
        const struct item *item = (*each)->item;
        if (*each != blind && item->is_silent &&
            item->unit->keys[0] == blind->item->unit->keys[0] &&
            item_is_ready(sweep, path, *each) && !slots_have((*each)->earlier, blind->item->slot)) {
            slots_put(path_must(path), item->slot, false);
        }
    }
}

void item_has_written(struct sweep *sweep, struct path *path, const struct slot *slot)
{
    if (slot->item->is_blind) {
        hide_writes(sweep, path, slot);
    }
    slots_put(path_must(path), slot->item->slot, false);
    slots_put(path_may(path, &sweep->rules), slot->item->slot, false);
    for (size_t word = 0; word < sweep->rules.words; word++) {
        path_may(path, &sweep->rules)[word] &= ~slot->earlier[word];
    }
    ARRAY_EACH(each, &slot->group->open) {
        const struct item *item = (*each)->item;
        if (item->may_only_read && slots_have(path_must(path), item->slot) &&
            item_is_ready(sweep, path, *each) && item_reads(sweep, path, *each)) {
            slots_put(path_must(path), item->slot, false);
        }
    }
}
