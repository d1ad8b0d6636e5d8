#include "harness/explore/shrink.h"

#include "harness/cli/terminal.h"
#include "harness/explore/edit.h"

enum {
    /* A plan that is longer than this is worth trying again with other luck. */
    SHORT_ENOUGH = 8,
    MOST_SEEDS = 64,
    MOST_SIMULATED_RUNS = 20000,
    /* A run on processes takes up to a minute, so those are limited by how many go in turn. */
    MOST_PROCESS_ROUNDS = 16,
};

struct shrinker {
    struct counterexample *best;
    const struct subject *subject;
    size_t workers;
    uint64_t runs_left;
    uint64_t seeds; /* that each edit is tried with */
    edit_list edits;
    size_t cursor; /* the edit to try first */
};

static size_t edit_number(const struct shrinker *self, uint64_t index)
{
    return (self->cursor + index / self->seeds) % self->edits.count;
}

static void simplify(const struct shrinker *self, struct scenario *plan, uint64_t index)
{
    edit_apply(plan, &self->edits.items[edit_number(self, index)]);
    plan->seed.value ^= (int64_t)(index % self->seeds);
}

static void attempt(const void *context, uint64_t index, struct trial *trial)
{
    const struct shrinker *self = context;
    struct scenario plan = scenario_borrow(&self->best->plan);
    simplify(self, &plan, index);
    trial_run(trial, self->subject, &plan, self->best->trial.symptom);
    scenario_free(&plan);
}

static bool fails_alike(const struct trial *a, const struct trial *b)
{
    return a->verdict == b->verdict && strcmp(a->symptom, b->symptom) == 0;
}

/* Goes once round the edits. Returns the first attempt that keeps the failure, or `count`. */
static uint64_t find_failure(struct shrinker *self, uint64_t count, struct trial *trial)
{
    struct workers *pool = workers_start(attempt, self, 0, count, self->workers);
    uint64_t index = 0;
    for (; index < count; index++) {
        progress_show("shrinking %s: %zu steps", self->best->plan.name,
                      self->best->plan.steps.count);
        workers_next(pool, trial);
        if (trial->verdict == TRIAL_INTERRUPTED) {
            index = self->runs_left = count;
        }
        if (index == count || fails_alike(trial, &self->best->trial)) {
            break;
        }
    }
    workers_free(pool);
    /* The other workers were busy meanwhile. */
    self->runs_left -= MIN(self->runs_left, self->subject->server != NULL
                                                ? (index / self->workers + 1) * self->workers
                                                : index + 1);
    return index;
}

static bool improve(struct shrinker *self)
{
    self->edits = edits_of(&self->best->plan);
    uint64_t count = MIN(self->edits.count * self->seeds, self->runs_left);
    struct trial trial;
    uint64_t index = find_failure(self, count, &trial);
    if (index < count) {
        simplify(self, &self->best->plan, index);
        self->best->trial = trial;
        self->cursor = edit_number(self, index);
    }
    ARRAY_FREE(&self->edits);
    return index < count;
}

void shrink(struct counterexample *example, const struct subject *subject, size_t workers)
{
    struct shrinker self = {
        .best = example,
        .subject = subject,
        .workers = workers,
        .runs_left = subject->server != NULL ? MOST_PROCESS_ROUNDS * workers : MOST_SIMULATED_RUNS,
    };
    for (self.seeds = 1; self.seeds <= MOST_SEEDS; self.seeds *= 4) {
        self.cursor = 0;
        while (improve(&self)) {
        }
        if (example->plan.steps.count <= SHORT_ENOUGH) {
            break;
        }
    }
}
