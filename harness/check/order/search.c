#include "harness/check/order/search.h"

#include "harness/check/order/sweep.h"
#include "harness/check/states/holdings.h"

enum {
    FIRST_WIDTH = 16,
    WIDENING = 4,
    CROWD = 8,       /* open items at once, from which the shortcuts repay finding them */
    MOST_PASSES = 8, /* over a timeline, to find the keys that its scripts reach */
};

static void drop_failures(search_failures *failures, size_t kept)
{
    for (; failures->count > kept; failures->count--) {
        candidates_free(&ARRAY_LAST(failures)->candidates);
    }
}

void search_failures_free(search_failures *failures)
{
    drop_failures(failures, 0);
    ARRAY_FREE(failures);
}

static void forget_keys(struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->schedule->count; i++) {
        const struct unit *unit = sweep->schedule->items[i].unit;
        for (size_t place = 0; place < unit->key_count; place++) {
            timeline_inherit(sweep->checking, sweep->timeline, unit->keys[place]);
            version_array *versions = timeline_versions(sweep->timeline, unit->keys[place]);
            versions->count = 1;
            *versions->items[0] = (struct version){.value = model_anything(),
                                                   .timeline = sweep->timeline,
                                                   .from = INHERITED,
                                                   .until = INT64_MAX};
        }
    }
}

/* Returns whether the sweep has settled the matter, one way or the other. */
static bool sweep_once(struct sweep *sweep)
{
    size_t known = sweep->failures->count;
    sweep->rules.overflows = sweep->keeps_sending_order;
    bool has_ended = sweep_run(sweep);
    bool has_failed = sweep->failures->count > known;
    bool has_given_up = has_failed && ARRAY_LAST(sweep->failures)->trouble != SEARCH_NO_ORDER;
    bool is_settled = has_given_up || (has_ended && (sweep->rules.overflow == OVERFLOW_DROP ||
                                                     sweep->rules.overflows == 0 || has_failed));
    if (has_given_up) {
        forget_keys(sweep);
    } else if (!is_settled) {
        drop_failures(sweep->failures, known);
    }
    groups_clear(sweep);
    return is_settled;
}

/* Writes that piled up at a stalled node mostly run as they were sent, which leaves few orders. */
static bool finds_sending_order(struct sweep *sweep)
{
    bool has_unanswered = false;
    for (size_t i = 0; i < sweep->schedule->count; i++) {
        has_unanswered |= sweep->schedule->items[i].is_optional;
    }
    sweep->rules.overflow = OVERFLOW_DROP;
    sweep->keeps_versions = false;
    sweep->keeps_sending_order = true;
    bool is_settled = has_unanswered && sweep_once(sweep);
    sweep->keeps_sending_order = false;
    return is_settled;
}

static void search_set(struct sweep *sweep)
{
    bool needs_versions = sweep->checking->needs_versions;
    bool takes_shortcuts = !needs_versions && sweep->schedule->slots >= CROWD;
    vocabulary_build(&sweep->vocabulary, &sweep->checking->facts,
                     takes_shortcuts ? sweep->schedule : NULL);
    sweep->rules.steps = sweep->runs = 0;
    /* Dropping finds an order soonest, but only merging leaves every version on record. */
    enum overflow turns[] = {needs_versions ? OVERFLOW_MERGE : OVERFLOW_DROP,
                             needs_versions ? OVERFLOW_DROP : OVERFLOW_MERGE};
    for (sweep->rules.width = FIRST_WIDTH;; sweep->rules.width *= WIDENING) {
        for (size_t i = 0; i < COUNT_OF(turns); i++) {
            sweep->rules.overflow = turns[i];
            sweep->keeps_versions = needs_versions && turns[i] == OVERFLOW_MERGE;
            if (sweep_once(sweep)) {
                return;
            }
        }
        if (finds_sending_order(sweep)) {
            return;
        }
    }
}

/* Returns false if it has to be done again, now that more is known of the scripts' keys. */
static bool search_all(struct sweep *sweep, struct timetable *timetable)
{
    struct checking *checking = sweep->checking;
    struct schedule schedule = {0};
    timetable_fill(timetable, checking, sweep->timeline);
    size_t key_count = checking->facts.keys.all.count;
    sweep->schedule = &schedule;
    sweep->has_missed_key = sweep->is_void = false;
    for (size_t set = 0; set < timetable->ends.count; set++) {
        schedule_arrange(&schedule, &checking->facts, timetable, set);
        search_set(sweep);
        if (checking->options.on_progress != NULL) {
            checking->options.on_progress(checking->options.context, timetable->ends.items[set],
                                          timetable->items.count);
        }
    }
    sweep->schedule = NULL;
    schedule_free(&schedule);
    bool reaches_every_key = sweep->timeline->has_wide_writes ||
                             checking->facts.all_local_on != 0 ||
                             checking->facts.unrecorded.count > 0;
    return !sweep->has_missed_key &&
           !(reaches_every_key && checking->facts.keys.all.count > key_count);
}

search_failures search_timeline(struct checking *checking, struct timeline *timeline)
{
    search_failures failures = {0};
    struct timetable timetable = {0};
    struct sweep sweep = {.checking = checking, .timeline = timeline, .failures = &failures};
    size_t lost_scripts = checking->lost_scripts.count;
    for (int pass = 1; !search_all(&sweep, &timetable); pass++) {
        if (pass == MOST_PASSES) {
            ARRAY_EACH(failure, &failures) {
                failure->trouble = SEARCH_LOST_KEYS;
            }
            break;
        }
        drop_failures(&failures, 0);
        for (; checking->lost_scripts.count > lost_scripts; checking->lost_scripts.count--) {
            (*ARRAY_LAST(&checking->lost_scripts))->is_lost = false;
        }
        ARRAY_EACH(item, &timetable.items) {
            item->unit->coverage = COVERAGE_NONE;
        }
    }
    ARRAY_EACH(versions, &timeline->keys) {
        timeline_arrange(versions);
    }
    timeline->is_finished = true;
    sweep_free(&sweep);
    timetable_free(&timetable);
    return failures;
}
