#include "harness/explore/trial.h"

#include <stdio.h>

#include "harness/explore/plan.h"
#include "harness/launch.h"

void trial_conclude(struct trial *trial, enum trial_verdict verdict, const char *symptom,
                    const char *sentence)
{
    trial->verdict = verdict;
    snprintf(trial->symptom, sizeof trial->symptom, "%s", symptom);
    snprintf(trial->sentence, sizeof trial->sentence, "%s", sentence);
    for (char *c = trial->sentence; (c = strchr(c, '\n')) != NULL;) {
        *c = ' ';
    }
}

static void take_marks(struct sim *sim, void *context)
{
    struct trial *trial = context;
    const struct sim_mark *marks = sim_marks(sim, &trial->mark_count);
    trial->mark_count = MIN(trial->mark_count, TRIAL_MAX_MARKS);
    for (size_t i = 0; i < trial->mark_count; i++) {
        trial->marks[i] = marks[i];
    }
}

static bool has_crash(const struct history *history)
{
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_CRASH) {
            return true;
        }
    }
    return false;
}

static const char *symptom_of_failure(const struct run_result *result, struct buffer *storage)
{
    if (result->steps.count == 0 || !ARRAY_LAST(&result->steps)->failed) {
        return has_crash(&result->history) ? "a node exited" : "a broken invariant";
    }
    struct slice action = slice_of(ARRAY_LAST(&result->steps)->action);
    struct slice keyword = slice_take_until(&action, ':');
    buffer_printf(storage, "a failed step (%.*s)", SLICE_ARGS(keyword));
    return buffer_text(storage);
}

/* The worst, unless the one sought was violated too. Later checks are the more particular. */
static enum check_id check_to_report(const struct judgement *judgement, const char *sought)
{
    enum check_id worst = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        enum verdict verdict = judgement->checks[check].verdict;
        if (verdict == VERDICT_VIOLATION && strcmp(check_info(check)->name, sought) == 0) {
            return check;
        }
        worst = verdict >= judgement->checks[worst].verdict ? check : worst;
    }
    return worst;
}

/* Of those that were found, the one sought, or else the first. */
static void conclude_forbidden(struct trial *trial, const struct judgement *judgement,
                               check_set found, const char *sought)
{
    enum check_id check;
    if (!check_find(slice_of(sought), &check) || (found & CHECK_BIT(check)) == 0) {
        check = (enum check_id)__builtin_ctzll(found);
    }
    const struct finding *finding = judgement->checks[check].findings.items;
    while (finding->verdict != VERDICT_ANOMALY) {
        finding++;
    }
    trial_conclude(trial, TRIAL_FAILED, check_info(check)->name, finding->sentence);
}

static void judge(struct trial *trial, const struct run_result *result, const char *sought)
{
    const struct judgement *judgement = &result->judgement;
    struct buffer storage = {0};
    const char *failure =
        result->outcome == RUN_FAILED ? symptom_of_failure(result, &storage) : NULL;
    enum check_id check = check_to_report(judgement, sought);
    const struct finding *finding = judgement->checks[check].findings.items;
    check_set forbidden = judgement_forbidden_anomalies(judgement, result->forbidden);
    if (result->outcome == RUN_INTERRUPTED || result->outcome == RUN_REFUSED) {
        trial_conclude(trial, result->outcome == RUN_REFUSED ? TRIAL_REFUSED : TRIAL_INTERRUPTED,
                       "", result->failure);
    } else if (failure != NULL &&
               (judgement->verdict != VERDICT_VIOLATION || strcmp(failure, sought) == 0)) {
        trial_conclude(trial, TRIAL_FAILED, failure, result->failure);
    } else if (judgement->verdict == VERDICT_VIOLATION) {
        trial_conclude(trial, TRIAL_FAILED, check_info(check)->name, finding->sentence);
    } else if (forbidden != 0) {
        conclude_forbidden(trial, judgement, forbidden, sought);
    } else if (judgement->verdict == VERDICT_INCONCLUSIVE) {
        trial_conclude(trial, TRIAL_INCONCLUSIVE, check_info(check)->name, finding->sentence);
    }
    buffer_free(&storage);
}

void trial_run(struct trial *trial, const struct subject *subject, const struct scenario *plan,
               const char *sought)
{
    struct launch launch = {
        .request = {.scenario = plan, .seed = (uint64_t)plan->seed.value, .context = trial},
        .is_simulated = subject->server == NULL,
        .plant = subject->plant,
        .skips_audit = subject->is_black_box,
        .options.server = subject->server,
        .on_simulated = take_marks,
    };
    struct run_result result;
    launch_run(&launch, &result);
    run_judge(&result, plan, NULL);
    trial->operations = (int64_t)result.history.operations.count;
    trial->faults = plan_count_faults(plan);
    trial->duration_us = history_duration(&result.history);
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        trial->anomalies[check] = result.judgement.checks[check].anomalies > 0;
    }
    judge(trial, &result, sought);
    run_result_free(&result);
}
