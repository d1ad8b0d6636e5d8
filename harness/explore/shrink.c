#include "harness/explore/shrink.h"

#include <inttypes.h>

#include "base/clock.h"
#include "harness/cli/terminal.h"
#include "harness/explore/edit.h"
#include "harness/explore/unroll.h"
#include "host/files.h"

enum {
    /* A plan that is longer than this is worth trying again with other luck. */
    SHORT_ENOUGH = 8,
    MOST_SEEDS = 64,
    /* More commands than this are harder to read than the workload that sent them. */
    MOST_COMMANDS_SHOWN = 24,
    MOST_COMMANDS_TRIED = 5000,
    UNROLLING_SEEDS = 8,
    /* For each of the two stages. A run in real time takes up to a minute, so those are limited by
     * how many go in turn. */
    MOST_SIMULATED_RUNS = 20000,
    MOST_VIRTUAL_TIME_RUNS = 1500,
    MOST_REAL_TIME_ROUNDS = 16,
};

/* A failure that is smaller than this hangs on how times are rounded, and so on every step. */
#define PLAIN_SIZE_US (5 * MILLISECOND)

struct shrinker {
    const struct shrinking *how;
    struct counterexample *best;
    uint64_t runs_left;
    uint64_t seeds; /* that each edit is tried with */
    edit_list edits;
    size_t cursor; /* the edit to try first */
};

static bool is_marginal(const struct trial_failure *failure)
{
    return failure->size_us > 0 && failure->size_us < PLAIN_SIZE_US;
}

/* A step that fails only after an edit would mislead, and might fail on a sound server too. */
static bool fails_alike(const struct trial *trial, const struct counterexample *best)
{
    for (size_t i = 0; i < trial->failure_count; i++) {
        const struct kind *kind = &trial->failures[i].kind;
        if (slice_is(kind_symptom(kind->name), SYMPTOM_STEP) &&
            trial_find(&best->trial, kind) == NULL) {
            return false;
        }
    }
    const struct trial_failure *failure = trial_find(trial, &best->kind);
    return trial->verdict == TRIAL_FAILED && failure != NULL &&
           (!is_marginal(failure) || is_marginal(trial_find(&best->trial, &best->kind)));
}

/* Returns the first of the attempts that keeps the failure, or `count`. */
static uint64_t find_failure(struct shrinker *self, worker_attempt *attempt, uint64_t count,
                             struct trial *trial)
{
    size_t workers = self->how->workers;
    struct workers *pool = workers_start(attempt, self, count, workers, self->how->known);
    uint64_t index = 0;
    for (; index < count; index++) {
        progress_show("shrinking %s: %zu steps", self->best->plan.name,
                      self->best->plan.steps.count);
        workers_next(pool, trial);
        if (trial->verdict == TRIAL_INTERRUPTED) {
            index = self->runs_left = count;
        }
        if (index == count || fails_alike(trial, self->best)) {
            break;
        }
    }
    workers_free(pool);
    /* The other workers were busy meanwhile. */
    self->runs_left -=
        MIN(self->runs_left,
            self->how->subject->is_real_time ? (index / workers + 1) * workers : index + 1);
    return index;
}

/* Edits */

static size_t edit_number(const struct shrinker *self, uint64_t index)
{
    return (self->cursor + index / self->seeds) % self->edits.count;
}

static void simplify(const struct shrinker *self, struct scenario *plan, uint64_t index)
{
    edit_apply(plan, &self->edits.items[edit_number(self, index)]);
    plan->seed.value ^= (int64_t)(index % self->seeds);
}

static void try_edit(const void *context, uint64_t index, struct trial *trial)
{
    const struct shrinker *self = context;
    struct scenario plan = scenario_borrow(&self->best->plan);
    simplify(self, &plan, index);
    trial_run(trial, self->how->subject, self->how->known, &plan, NULL);
    scenario_free(&plan);
}

/* Goes at most once round the edits. */
static bool improve(struct shrinker *self)
{
    self->edits = edits_of(&self->best->plan);
    uint64_t count = MIN(self->edits.count * self->seeds, self->runs_left);
    struct trial trial;
    uint64_t index = find_failure(self, try_edit, count, &trial);
    if (index < count) {
        simplify(self, &self->best->plan, index);
        self->best->trial = trial;
        self->cursor = edit_number(self, index);
    }
    ARRAY_FREE(&self->edits);
    return index < count;
}

static void make_edits(struct counterexample *example, const struct shrinking *how,
                       uint64_t most_seeds)
{
    const uint64_t most_runs[] = {
        [VENUE_REAL_TIME] = MOST_REAL_TIME_ROUNDS * how->workers,
        [VENUE_VIRTUAL_TIME] = MOST_VIRTUAL_TIME_RUNS,
        [VENUE_SIMULATOR] = MOST_SIMULATED_RUNS,
    };
    struct shrinker self = {how, example, .runs_left = most_runs[subject_venue(how->subject)]};
    for (self.seeds = 1; self.seeds <= most_seeds; self.seeds *= 4) {
        self.cursor = 0;
        while (improve(&self)) {
        }
        if (example->plan.steps.count <= SHORT_ENOUGH) {
            break;
        }
    }
}

/* Unrolling. It needs a run's history, so a worker does it, and hands the plan back as a file. */

static char *unrolled_folder(const struct shrinking *how, uint64_t index)
{
    return text_format("%s/%" PRIu64, how->scratch, index);
}

static uint64_t unrolling_seeds(const struct shrinking *how)
{
    return how->subject->is_real_time ? 1 : UNROLLING_SEEDS;
}

/* The commands on the failure's key come first, and then all of them. */
static void try_unrolled(const void *context, uint64_t index, struct trial *trial)
{
    const struct shrinker *self = context;
    uint64_t seeds = unrolling_seeds(self->how);
    struct plan_run run;
    plan_run_execute(&run, self->how->subject, &self->best->plan, NULL);
    const struct failure *failure = plan_run_find(&run, &self->best->kind);
    if (failure != NULL) {
        struct scenario plan = unroll(&run, index < seeds ? failure->key : (struct slice){0});
        char *folder = unrolled_folder(self->how, index);
        plan.seed.value ^= (int64_t)(index % seeds);
        if (plan.steps.count <= MOST_COMMANDS_TRIED) {
            trial_run(trial, self->how->subject, self->how->known, &plan, folder);
        }
        free(folder);
        scenario_free(&plan);
    }
    plan_run_free(&run);
}

static bool has_workload(const struct scenario *plan)
{
    ARRAY_EACH(step, &plan->steps) {
        if (step->kind == STEP_WORKLOAD) {
            return true;
        }
    }
    return false;
}

/* Free the plan even on failure. */
static bool find_unrolled(struct counterexample *unrolled, struct counterexample *example,
                          const struct shrinking *how)
{
    struct shrinker self = {.how = how, .best = example};
    uint64_t count = 2 * unrolling_seeds(how);
    uint64_t index = find_failure(&self, try_unrolled, count, &unrolled->trial);
    char *folder = unrolled_folder(how, index);
    char *path = text_format("%s/" PLAN_FILE, folder);
    struct buffer yaml = {0};
    struct error ignored;
    bool is_found = index < count && file_load(path, SCENARIO_MAX_BYTES, &yaml, &ignored) &&
                    scenario_parse(&unrolled->plan, PLAN_FILE, buffer_slice(&yaml), &ignored);
    buffer_free(&yaml);
    free(path);
    free(folder);
    return is_found;
}

/* False, with the example as it was, unless its commands make a plan that is easier to read. */
static bool replace_workloads(struct counterexample *example, const struct shrinking *how)
{
    struct counterexample unrolled = {.kind = example->kind};
    if (has_workload(&example->plan) && find_unrolled(&unrolled, example, how)) {
        make_edits(&unrolled, how, MOST_SEEDS);
        if (unrolled.plan.steps.count <= MAX(example->plan.steps.count, MOST_COMMANDS_SHOWN)) {
            unrolled.plan.name = scenario_keep(&unrolled.plan, slice_of(example->plan.name));
            scenario_free(&example->plan);
            *example = unrolled;
            return true;
        }
    }
    scenario_free(&unrolled.plan);
    return false;
}

/* Trying other luck is dear with a workload, and plain commands need little of it. */
void shrink(struct counterexample *example, const struct shrinking *shrinking)
{
    make_edits(example, shrinking, 1);
    if (replace_workloads(example, shrinking)) {
        return;
    }
    size_t before = example->plan.steps.count;
    if (before > SHORT_ENOUGH) {
        make_edits(example, shrinking, MOST_SEEDS);
    }
    if (example->plan.steps.count < before) {
        replace_workloads(example, shrinking);
    }
}
