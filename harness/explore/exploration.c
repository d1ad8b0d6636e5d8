#include "harness/explore/exploration.h"

#include <inttypes.h>

#include "harness/cli/terminal.h"
#include "harness/cluster/sim/plant.h"
#include "harness/explore/shrink.h"
#include "harness/explore/summary.h"
#include "harness/explore/tally_file.h"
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

static struct scenario plan_at(const struct exploration *search, uint64_t index)
{
    struct scenario plan =
        plan_draw(seed_at(search, index), search->subject.server == NULL, search->workload);
    rules_add(&plan.rules, &search->rules);
    return plan;
}

static void attempt(const void *context, uint64_t index, struct trial *trial)
{
    const struct exploration *search = context;
    struct scenario plan = plan_at(search, index);
    trial_run(trial, &search->subject, &plan, "");
    scenario_free(&plan);
}

static char *describe(const struct exploration *search)
{
    const struct subject *subject = &search->subject;
    struct buffer text = {0};
    buffer_printf(&text, "seeds %" PRId64 "..%" PRId64, search->first_seed, search->last_seed);
    if (search->workload.given) {
        buffer_printf(&text, " of the %s workload", workload_kind_names[search->workload.value]);
    }
    buffer_append_text(&text, subject->server != NULL ? " on " : " in the simulator");
    append_printable(&text, slice_of(subject->server != NULL ? subject->server : ""));
    if (subject->is_black_box && subject->server == NULL) {
        buffer_append_text(&text, ", as a black box");
    }
    if (subject->plant != NULL) {
        buffer_printf(&text, ", with %s planted", subject->plant->name);
    }
    if (search->rules.forbidden != 0) {
        buffer_append_text(&text, ", forbidding ");
        check_set_append(&text, search->rules.forbidden, ", ");
    }
    char *kept = text_copy(buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void append_replay(struct buffer *out, const struct subject *subject, const char *path)
{
    buffer_append_text(out, "lapse run ");
    append_shell_word(out, path);
    if (subject->server != NULL) {
        buffer_append_text(out, " --server ");
        append_shell_word(out, subject->server);
    } else {
        buffer_append_text(out, " --sim");
    }
    if (subject->plant != NULL) {
        buffer_printf(out, " --plant %s", subject->plant->name);
    }
}

static bool save_case(const struct exploration *search, struct tally *tally, int64_t seed,
                      struct counterexample *example, struct error *error)
{
    struct trial *trial = &example->trial;
    char *about =
        text_format("Found by lapse explore with seed %" PRId64 ". %s", seed, trial->sentence);
    char *path = text_format("%s/%s.yaml", search->folder, example->plan.name);
    struct buffer yaml = {0};
    struct buffer replay = {0};
    example->plan.about = about;
    scenario_write(&example->plan, &yaml);
    append_replay(&replay, &search->subject, path);
    buffer_append_byte(&replay, '\0');

    bool ok = file_save(path, buffer_slice(&yaml), error);
    if (ok) {
        struct tally_case found = {
            .seed = seed,
            .is_inconclusive = trial->verdict == TRIAL_INCONCLUSIVE,
            .symptom = trial->symptom,
            .sentence = trial->sentence,
            .scenario = path,
            .steps = (int64_t)example->plan.steps.count,
            .replay = replay.data,
        };
        tally_add_case(tally, &found);
        summary_print_case(&found);
    }
    buffer_free(&replay);
    buffer_free(&yaml);
    free(path);
    free(about);
    return ok;
}

static bool report_case(const struct exploration *search, struct tally *tally, uint64_t index,
                        const struct trial *trial, struct error *error)
{
    struct counterexample example = {plan_at(search, index), *trial};
    if (search->shrinks && trial->verdict == TRIAL_FAILED) {
        shrink(&example, &search->subject, search->jobs);
    }
    bool ok = save_case(search, tally, seed_at(search, index), &example, error);
    scenario_free(&example.plan);
    return ok;
}

/* Stops after a seed that needs reporting, so that no worker competes with the shrinking. */
static void try_seeds(const struct exploration *search, struct tally *tally, struct trial *trial)
{
    uint64_t end = (uint64_t)MIN(tally->planned, tally->seeds + SEEDS_BETWEEN_SAVES);
    struct workers *pool =
        workers_start(attempt, search, (uint64_t)tally->seeds, end, search->jobs);
    do {
        progress_show("%" PRId64 " of %" PRId64 " seeds", tally->seeds, tally->planned);
        workers_next(pool, trial);
        if (trial_was_judged(trial)) {
            tally_add_trial(tally, trial);
        }
    } while (trial->verdict == TRIAL_SOUND && (uint64_t)tally->seeds < end);
    workers_free(pool);
}

bool exploration_run(const struct exploration *search, struct tally *tally, struct error *error)
{
    tally->search = describe(search);
    tally->shard_count = search->shard_count;
    tally->planned = count_seeds(search);
    ARRAY_PUSH(&tally->shards, search->shard);
    progress_begin();

    bool goes_on = tally->planned > 0;
    while (goes_on) {
        struct trial trial;
        try_seeds(search, tally, &trial);
        if (trial.verdict == TRIAL_REFUSED) {
            return error_set(error, "%s", trial.sentence);
        }
        bool is_case = trial.verdict == TRIAL_FAILED || trial.verdict == TRIAL_INCONCLUSIVE;
        if (is_case && !report_case(search, tally, (uint64_t)tally->seeds - 1, &trial, error)) {
            return false;
        }
        goes_on = tally->seeds < tally->planned && trial.verdict != TRIAL_INTERRUPTED &&
                  (trial.verdict != TRIAL_FAILED || search->keeps_going);
        if (goes_on && !tally_save(tally, search->folder, error)) {
            return false;
        }
    }
    return tally_save(tally, search->folder, error);
}
