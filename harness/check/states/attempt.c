#include "harness/check/states/attempt.h"

#include "harness/check/facts/causes.h"
#include "harness/check/facts/local_keys.h"

enum {
    MOST_COMBINATIONS = 4096,
    MOST_SCRIPT_KEYS =
        1000, /* with those that it does not declare, as each is sought among the rest */
};

struct run {
    struct attempt *attempt;
    const struct holding *holdings;
    struct range wall;
    model_outcome_visitor *visit;
    void *context;
    size_t undeclared; /* how many keys it has had to reach for */
};

size_t unit_place_of(const struct facts *facts, const struct unit *unit, int db, struct slice name)
{
    size_t place = 0;
    for (; place < unit->key_count; place++) {
        const struct key *key = &facts->keys.all.items[unit->keys[place]];
        if (key->db == db && slice_equal(key->name, name)) {
            break;
        }
    }
    return place;
}

static struct holding reach(const struct attempt *attempt, int db, struct slice name)
{
    struct checking *checking = attempt->checking;
    if (attempt->reach == NULL) {
        return holding_unknown();
    }
    int key = keys_find(&checking->facts.keys, db, name);
    if (key == NO_KEY) {
        key = keys_number(&checking->facts.keys, db, arena_copy(&checking->judgement->names, name));
    }
    return attempt->reach(attempt->context, key);
}

static unsigned encounter_with(const struct holding *holding, struct range wall)
{
    const struct model_value *value = holding->value;
    if (value == NULL) {
        return holding_writer(holding) != NULL ? MET_GONE : 0;
    }
    if (value->may_be_absent) {
        return 0;
    }
    return (model_value_first_deadline(value) != NULL ? MET_DEADLINE : 0) |
           (value->deadline.ms.high < wall.low ? MET_GONE : MET_LIVE);
}

/* SORT reads the keys that its patterns name. */
static bool finds_keys_as_it_runs(const struct unit *unit)
{
    return unit->is_script ||
           (unit->call_count == 1 && slice_is_among(unit->calls->args[0], "sort sort_ro"));
}

static bool get(void *context, int db, struct slice name, const struct model_value **value)
{
    struct run *run = context;
    const struct unit *unit = run->attempt->unit;
    size_t place = unit_place_of(&run->attempt->checking->facts, unit, db, name);
    if (place == unit->key_count &&
        (!finds_keys_as_it_runs(unit) || unit->key_count + run->undeclared++ >= MOST_SCRIPT_KEYS)) {
        return false;
    }
    struct holding holding =
        place < unit->key_count ? run->holdings[place] : reach(run->attempt, db, name);
    *value = holding.value;
    run->attempt->met |= encounter_with(&holding, run->wall);
    run->attempt->met |=
        holding_is_inherited(&holding) && holding_writer(&holding) != NULL ? MET_INHERITED : 0;
    return true;
}

/* A clock that has stepped back may have ended the key while it was ahead. */
static int64_t highest_reading(const struct run *run, const struct model_deadline *deadline)
{
    const struct facts *facts = &run->attempt->checking->facts;
    const struct unit *unit = run->attempt->unit;
    const struct unit *origin = deadline->origin;
    const struct clock *clock = &facts->nodes[unit->node].clock;
    int64_t since = origin != NULL && origin->link == NO_LINK ? origin->start : 0;
    if (facts->skew_us == 0 || run->attempt->view == BY_TRUE_TIME) {
        return run->wall.high;
    }
    if (run->attempt->view == BY_ANY_PRIMARY) {
        return MAX(run->wall.high,
                   facts_highest_primary_clock(facts, unit->node, since, unit->end));
    }
    const struct tenure *tenure =
        unit->tenure == NO_TENURE ? NULL : &facts->tenures.items[unit->tenure];
    bool only_hides =
        tenure != NULL && !tenure_is_primary(tenure) && !unit_has_local_key(facts, unit);
    if (!clock->steps_back || only_hides) {
        return run->wall.high;
    }
    since = MIN(tenure != NULL ? MAX(since, tenure->from) : since, unit->start);
    return clock_range(clock, since, unit->end).high;
}

static struct model_deadline as_viewed(const struct run *run, struct model_deadline deadline)
{
    if (run->attempt->view == BY_TRUE_TIME && deadline.ms.high < FAR_AWAY) {
        int64_t shift_us = deadline_shift_us(&run->attempt->checking->facts, &deadline);
        deadline.ms.low -= shift_us / 1000 + (shift_us != 0);
        deadline.ms.high -= shift_us / 1000 - (shift_us != 0);
    }
    return deadline;
}

static enum model_fate fate(void *context, const struct model_deadline *stored)
{
    struct run *run = context;
    struct attempt *attempt = run->attempt;
    if (attempt->view == AS_IF_ALIVE) {
        return FATE_ALIVE;
    }
    struct model_deadline deadline = as_viewed(run, *stored);
    bool may_be_alive = run->wall.low <= deadline.ms.high;
    bool may_be_due = deadline.ms.low <= highest_reading(run, stored);
    if (!may_be_alive && (attempt->allowed & FATE_ALIVE) &&
        (attempt->decisive.ms.low == NO_DEADLINE || deadline.ms.high > attempt->decisive.ms.high)) {
        attempt->decisive = deadline;
    }
    if (!may_be_due && (attempt->allowed & FATE_DUE) &&
        deadline.ms.low < attempt->decisive.ms.low) {
        attempt->decisive = deadline;
    }
    return attempt->allowed | (may_be_alive ? FATE_ALIVE : 0) | (may_be_due ? FATE_DUE : 0);
}

static bool may_be_evicted(void *context, int db, struct slice key, const struct model_value *value)
{
    const struct run *run = context;
    const struct facts *facts = &run->attempt->checking->facts;
    const struct unit *unit = run->attempt->unit;
    size_t place = unit_place_of(facts, unit, db, key);
    int64_t since = place < unit->key_count ? holding_since(&run->holdings[place]) : INT64_MIN;
    for (int node = 0; node < (int)facts->history->nodes.count; node++) {
        bool counts = run->attempt->view == BY_OWN_CLOCK
                          ? node == unit->node
                          : facts->nodes[node].family == facts->nodes[unit->node].family;
        if (counts && facts_may_have_evicted(facts, node, value, since, unit->end)) {
            return true;
        }
    }
    return false;
}

static bool note_outcome(void *context, const struct model_outcome *outcome)
{
    struct run *run = context;
    run->attempt->is_guess |= outcome->is_guess;
    return run->visit(run->context, outcome);
}

static const struct model_call *without_replies(const struct unit *unit)
{
    struct model_call *calls = allocate(unit->call_count * sizeof *calls);
    for (size_t i = 0; i < unit->call_count; i++) {
        calls[i] = unit->calls[i];
        calls[i].reply = NULL;
    }
    return calls;
}

static bool may_refuse_writes(const struct facts *facts, const struct unit *unit)
{
    return unit->link == NO_LINK &&
           (facts->nodes[unit->node].may_refuse_writes || unit->tenure == NO_TENURE ||
            !tenure_is_primary(&facts->tenures.items[unit->tenure]));
}

static bool is_clock_behind(const struct facts *facts, const struct unit *unit)
{
    const struct clock *clock = &facts->nodes[unit->node].clock;
    return clock->steps_back && unit->is_certain &&
           clock_range(clock, 0, unit->end).high > unit->wall.high;
}

enum model_status attempt_run(struct attempt *attempt, const struct holding *holdings,
                              model_outcome_visitor *visit, void *context)
{
    const struct facts *facts = &attempt->checking->facts;
    const struct unit *unit = attempt->unit;
    if (unit->call_count == 0) {
        return MODEL_NOT_UNDERSTOOD;
    }
    struct run run = {attempt, holdings, unit->wall, visit, context, 0};
    if (attempt->view == BY_TRUE_TIME) {
        run.wall = clock_range(&facts->true_clock, unit->start, unit->end);
    }
    struct model_request request = {
        .calls = attempt->ignores_replies ? without_replies(unit) : unit->calls,
        .count = unit->call_count,
        .wall = unit->wall,
        .origin = unit,
        .is_transaction = unit->is_transaction,
        .is_replicated = unit->link != NO_LINK,
        .ignores_ttl_replies = attempt->ignores_ttl_replies,
        .is_strict = facts->nodes[unit->node].is_lapse_server,
        .is_clock_behind = is_clock_behind(facts, unit),
        .may_refuse_writes = unit->is_script && may_refuse_writes(facts, unit),
        .has_no_epoch = facts->history->epoch_us == 0,
    };
    bool may_evict = facts->may_evict && unit->link == NO_LINK && attempt->view != AS_IF_ALIVE;
    struct model_world world = {
        .get = get,
        .fate = fate,
        .due_by_ms = (attempt->allowed & FATE_DUE) ? FAR_AWAY
                                                   : run.wall.high + 2 * facts->skew_us / 1000 + 2,
        .may_be_evicted = may_evict ? may_be_evicted : NULL,
        .context = &run,
    };
    attempt->decisive = (struct model_deadline){.ms = {NO_DEADLINE, NO_DEADLINE}};
    enum model_status status = model_run(facts->model, &request, &world, note_outcome, &run);
    if (attempt->ignores_replies) {
        free((void *)request.calls);
    }
    return status;
}

void candidates_end_key(struct candidates *candidates)
{
    ARRAY_PUSH(&candidates->ends, candidates->all.count);
}

holding_array candidates_of(const struct candidates *candidates, size_t place)
{
    size_t first = place == 0 ? 0 : candidates->ends.items[place - 1];
    return (holding_array){candidates->all.items + first, candidates->ends.items[place] - first, 0};
}

void candidates_free(struct candidates *candidates)
{
    ARRAY_FREE(&candidates->all);
    ARRAY_FREE(&candidates->ends);
    ARRAY_FREE(&candidates->chosen);
}

struct fitting {
    struct attempt *attempt;
    struct candidates *candidates;
    struct holding *trying;
    fit_visitor *visit;
    void *context;
    size_t tries;
    enum fit fit;
};

static bool stop_at_first(void *context, const struct model_outcome *outcome)
{
    (void)outcome;
    *(bool *)context = true;
    return false;
}

/* Both return whether to go on. */
static bool try_combination(struct fitting *fitting)
{
    bool fits = false;
    if (++fitting->tries > MOST_COMBINATIONS ||
        attempt_run(fitting->attempt, fitting->trying, stop_at_first, &fits) != MODEL_DONE) {
        fitting->fit = FIT_UNKNOWN;
        return false;
    }
    if (!fits) {
        return true;
    }
    fitting->fit = FITS;
    holding_array *chosen = &fitting->candidates->chosen;
    memcpy(chosen->items, fitting->trying, chosen->count * sizeof *chosen->items);
    return fitting->visit != NULL && fitting->visit(fitting->context, chosen->items);
}

/* Those chosen so far were all stored in `shared`, if they are of that timeline. */
static bool choose(struct fitting *fitting, size_t place, const struct timeline *timeline,
                   struct range shared)
{
    if (place == fitting->candidates->ends.count) {
        return try_combination(fitting);
    }
    holding_array options = candidates_of(fitting->candidates, place);
    ARRAY_EACH(option, &options) {
        const struct version *version = option->version;
        bool is_bound = version != NULL && (timeline == NULL || version->timeline == timeline);
        struct range narrowed = shared;
        if (is_bound) {
            narrowed =
                (struct range){MAX(shared.low, version->from), MIN(shared.high, version->until)};
        }
        fitting->trying[place] = *option;
        if (narrowed.low <= narrowed.high &&
            !choose(fitting, place + 1, is_bound ? version->timeline : timeline, narrowed)) {
            return false;
        }
    }
    return true;
}

enum fit attempt_fit(struct attempt *attempt, struct candidates *candidates, fit_visitor *visit,
                     void *context)
{
    size_t count = candidates->ends.count;
    if (count > MOST_COMBINATIONS) {
        return FIT_UNKNOWN;
    }
    ARRAY_RESERVE(&candidates->chosen, 2 * count);
    candidates->chosen.count = count;
    struct fitting fitting = {.attempt = attempt,
                              .candidates = candidates,
                              .trying = candidates->chosen.items + count,
                              .visit = visit,
                              .context = context};
    choose(&fitting, 0, NULL, (struct range){INT64_MIN, INT64_MAX});
    return fitting.fit;
}
