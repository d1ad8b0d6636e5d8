#include "harness/explore/exploration.h"

#include <inttypes.h>
#include <time.h>

#include "base/clock.h"
#include "harness/cli/terminal.h"
#include "harness/explore/case.h"
#include "harness/explore/conformance.h"
#include "harness/explore/summary.h"
#include "harness/explore/tally_file.h"
#include "harness/explore/workers.h"
#include "harness/scenario/format.h"
#include "host/files.h"

enum {
    SEEDS_BETWEEN_SAVES = 500
};

static int64_t count_seeds(const struct exploration *search)
{
    int64_t after_own_first = search->last_seed - search->first_seed - (search->shard - 1);
    return after_own_first < 0 ? 0 : after_own_first / search->shard_count + 1;
}

static int64_t seed_at(const struct exploration *search, uint64_t index)
{
    return search->first_seed + (search->shard - 1) + (int64_t)index * search->shard_count;
}

/* Whoever narrows a search, or plants a bug, asks about something else. */
static bool includes_conformance(const struct exploration *search)
{
    return search->program.command == NULL && search->topology == PLAN_REPLICATION &&
           !search->workload.given && search->subject.peer.program == NULL &&
           search->subject.plant == NULL;
}

static struct scenario plan_at(const struct exploration *search, uint64_t index)
{
    int64_t seed = seed_at(search, index);
    struct scenario plan;
    if (includes_conformance(search) && conformance_plan(&plan, seed, &search->subject)) {
        return plan;
    }
    plan = search->program.command != NULL ? program_plan_draw(seed, &search->program)
                                           : plan_draw(seed, subject_venue(&search->subject),
                                                       search->topology, search->workload);
    subject_fit_plan(&search->subject, &plan);
    rules_add(&plan.rules, &search->rules);
    return plan;
}

static void attempt(const void *context, uint64_t index, struct trial *trial)
{
    const struct exploration *search = context;
    struct scenario plan = plan_at(search, index);
    char *folder = case_scratch_path(search, plan.name);
    trial_run(trial, &search->subject, &search->known, &plan, folder);
    free(folder);
    scenario_free(&plan);
}

static void attempt_without_files(const void *context, uint64_t index, struct trial *trial)
{
    const struct exploration *search = context;
    struct scenario plan = plan_at(search, index);
    trial_run(trial, &search->subject, &search->known, &plan, NULL);
    scenario_free(&plan);
}

bool exploration_time_program(struct exploration *search, struct error *error)
{
    struct trial trial;
    struct workers *pool = workers_start(attempt_without_files, search, 1, 1, &search->known);
    workers_next(pool, &trial);
    workers_free(pool);
    if (trial.verdict == TRIAL_REFUSED) {
        return error_set(error, "%s", trial.failures[0].sentence);
    }
    /* To a power of two, so that a seed mostly stands for the same faults in the next search. */
    search->program.duration_us = SECOND / 4;
    while (search->program.duration_us * 3 / 2 < trial.duration_us) {
        search->program.duration_us *= 2;
    }
    if (trial.verdict == TRIAL_FAILED) {
        terminal_print(STYLE_WARNING, "It fails even with no faults: %s\n\n",
                       trial.failures[0].sentence);
    } else if (trial.verdict != TRIAL_INTERRUPTED && trial.operations == 0) {
        return error_set(error, "the command sent nothing to the cluster; point it at $LAPSE_URL");
    }
    return true;
}

static char *describe(const struct exploration *search)
{
    struct buffer text = {0};
    buffer_printf(&text, "seeds %" PRId64 "..%" PRId64, search->first_seed, search->last_seed);
    if (search->workload.given) {
        buffer_printf(&text, " of the %s workload", workload_kind_names[search->workload.value]);
    }
    buffer_append_byte(&text, ' ');
    subject_describe(&text, &search->subject);
    if (search->rules.forbidden != 0) {
        buffer_append_text(&text, ", forbidding ");
        check_set_append(&text, search->rules.forbidden, ", ");
    }
    if (search->known.count > 0) {
        buffer_printf(&text, ", past %zu known kind%s", search->known.count,
                      search->known.count == 1 ? "" : "s");
    }
    char *kept = text_copy(buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static int64_t real_time_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

/* Of the seed that was counted last. */
static bool report_case(const struct exploration *search, struct tally *tally,
                        const struct trial *trial, struct error *error)
{
    struct scenario plan = plan_at(search, (uint64_t)tally->seeds - 1);
    bool ok = case_report(search, tally, &plan, trial, error);
    scenario_free(&plan);
    return ok;
}

/* What has been found so far is kept. */
static bool give_up(const struct exploration *search, const struct tally *tally,
                    const struct trial *trial, struct error *error)
{
    if (tally->seeds > 0 && !tally_save(tally, search->folder, error)) {
        return false;
    }
    return error_set(error, "seed %" PRId64 ": %s", seed_at(search, (uint64_t)tally->seeds),
                     trial->failures[0].sentence);
}

/* Leaves in `trial` the last one that it took, which is not reported if it ended the search. */
static bool try_seeds(const struct exploration *search, struct workers *pool, struct tally *tally,
                      struct trial *trial, struct error *error)
{
    int64_t began_us = real_time_us();
    while (tally->seeds < tally->planned) {
        summary_show_progress(tally, real_time_us() - began_us);
        workers_next(pool, trial);
        if (!trial_was_judged(trial)) {
            return trial->verdict == TRIAL_INTERRUPTED || give_up(search, tally, trial, error);
        }
        tally_add_trial(tally, trial);
        if (trial->verdict == TRIAL_FAILED && !search->keeps_going) {
            return true;
        }
        bool is_case = trial->verdict != TRIAL_SOUND;
        if ((is_case && !report_case(search, tally, trial, error)) ||
            ((is_case || tally->seeds % SEEDS_BETWEEN_SAVES == 0) &&
             !tally_save(tally, search->folder, error))) {
            return false;
        }
    }
    return true;
}

bool exploration_run(const struct exploration *search, struct tally *tally, struct error *error)
{
    tally->search = describe(search);
    tally->shard_count = search->shard_count;
    tally->planned = count_seeds(search);
    ARRAY_PUSH(&tally->shards, search->shard);
    progress_begin();

    struct trial trial = {0};
    struct workers *pool =
        workers_start(attempt, search, (uint64_t)tally->planned, search->jobs, &search->known);
    bool ok = try_seeds(search, pool, tally, &trial, error);
    /* First, so that no worker competes with the shrinking. */
    workers_free(pool);
    if (ok && trial.verdict == TRIAL_FAILED && !search->keeps_going) {
        ok = report_case(search, tally, &trial, error);
    }
    char *scratch = case_scratch_path(search, "");
    folder_remove(scratch);
    free(scratch);
    return ok && tally_save(tally, search->folder, error);
}
