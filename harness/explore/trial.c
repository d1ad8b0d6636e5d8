#include "harness/explore/trial.h"

#include <stdio.h>

#include "harness/cli/output_folder.h"
#include "harness/explore/plan.h"
#include "harness/explore/reproduction.h"
#include "harness/history/file.h"
#include "host/files.h"

enum {
    PEER_TRIES = 8 /* as two runs meet the same bug only by luck */
};

/* Joins the lines. Those of a server's log are indented further, and the last is enough here. */
static void set_sentence(struct trial_failure *failure, const char *sentence)
{
    struct buffer joined = {0};
    for (struct slice rest = slice_trim(slice_of(sentence)); rest.length > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        if (!slice_starts_with(line, "    ") || rest.length == 0) {
            bool follows_colon = joined.length > 0 && joined.data[joined.length - 1] == ':';
            buffer_append_text(&joined, joined.length == 0 ? "" : follows_colon ? " " : "; ");
            buffer_append(&joined, slice_trim(line));
        }
    }
    snprintf(failure->sentence, sizeof failure->sentence, "%s", buffer_text(&joined));
    buffer_free(&joined);
}

void trial_add_failure(struct trial *trial, const known_kinds *known, const struct kind *kind,
                       const char *sentence)
{
    if (known_kinds_cover(known, kind)) {
        if (trial->known_count < TRIAL_MAX_KNOWN) {
            trial->known[trial->known_count++] = *kind;
        }
    } else if (trial->failure_count < TRIAL_MAX_FAILURES) {
        trial->verdict = TRIAL_FAILED;
        trial->failures[trial->failure_count].kind = *kind;
        set_sentence(&trial->failures[trial->failure_count++], sentence);
    }
}

void trial_refuse(struct trial *trial, const char *reason)
{
    trial->verdict = TRIAL_REFUSED;
    trial->failure_count = 0;
    set_sentence(&trial->failures[0], reason);
}

const struct trial_failure *trial_find(const struct trial *trial, const struct kind *kind)
{
    for (size_t i = 0; i < trial->failure_count; i++) {
        if (strcmp(trial->failures[i].kind.name, kind->name) == 0) {
            return &trial->failures[i];
        }
    }
    return NULL;
}

static void take_figures(struct trial *trial, const struct plan_run *run)
{
    const struct run_result *result = &run->result;
    trial->operations = (int64_t)result->history.operations.count;
    trial->faults = plan_count_faults(&run->plan);
    trial->duration_us = history_duration(&result->history);
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        trial->anomalies[check] = result->judgement.checks[check].anomalies > 0;
    }
    for (; trial->path_count < MIN(run->paths.count, TRIAL_MAX_PATHS); trial->path_count++) {
        trial->paths[trial->path_count] = run->paths.items[trial->path_count];
    }
}

static bool fails_in_new_way(const struct plan_run *run, const known_kinds *known)
{
    ARRAY_EACH(failure, &run->failures) {
        if (!failure->is_inconclusive && !known_kinds_cover(known, &failure->kind)) {
            return true;
        }
    }
    return false;
}

/* Those that the plan also shows with the peer on every node. An anomaly is nobody's bug, so one
 * that the user forbids stays a failure. */
static void add_peers_own_kinds(known_kinds *known, const struct plan_run *mixed)
{
    struct scenario plan = scenario_borrow(&mixed->plan);
    plan.rules.forbidden = 0;
    ARRAY_EACH(node, &plan.nodes) {
        node->server = mixed->subject->peer.program;
    }
    int64_t tries = mixed->subject->is_real_time ? 1 : PEER_TRIES;
    for (int64_t luck = 0; luck < tries && fails_in_new_way(mixed, known); luck++) {
        struct plan_run alone;
        plan.seed.value = mixed->plan.seed.value ^ luck;
        plan_run_execute(&alone, mixed->subject, &plan, NULL);
        ARRAY_EACH(failure, &alone.failures) {
            if (!failure->is_inconclusive) {
                ARRAY_PUSH(known, failure->kind);
            }
        }
        plan_run_free(&alone);
    }
    scenario_free(&plan);
}

static void conclude(struct trial *trial, const struct plan_run *run, const known_kinds *known)
{
    static const known_kinds none;
    ARRAY_EACH(failure, &run->failures) {
        size_t place = trial->failure_count;
        trial_add_failure(trial, failure->is_inconclusive ? &none : known, &failure->kind,
                          failure->sentence);
        if (place < trial->failure_count && failure->finding != NULL) {
            trial->failures[place].size_us = failure->finding->size_us;
        }
        trial->verdict = failure->is_inconclusive ? TRIAL_INCONCLUSIVE : trial->verdict;
    }
    if (run->result.outcome == RUN_REFUSED) {
        trial_refuse(trial, run->result.failure);
    } else if (run->result.outcome == RUN_INTERRUPTED) {
        trial->verdict = TRIAL_INTERRUPTED;
    }
}

static bool save_in(const char *folder, const char *name, struct slice text, struct error *error)
{
    char *path = text_format("%s/%s", folder, name);
    bool ok = file_save(path, text, error);
    free(path);
    return ok;
}

static bool save_evidence(const struct plan_run *run, const char *folder, struct error *error)
{
    struct buffer command = {0};
    struct buffer reproduction = {0};
    subject_append_replay(&command, run->subject, PLAN_FILE);
    reproduction_write(&reproduction, run);
    struct report report = run_report(&run->result);
    report.name = run->plan.name;
    report.server = run->subject->server;
    report.command = buffer_text(&command);
    report.is_simulated = !run->subject->is_real_time;
    report.index_folder = "..";
    report.has_seed = true;
    report.seed = (uint64_t)run->plan.seed.value;
    char *history = text_format("%s/" HISTORY_FILE, folder);

    bool ok = save_in(folder, PLAN_FILE, buffer_slice(&run->yaml), error) &&
              save_in(folder, REPRODUCTION_FILE, buffer_slice(&reproduction), error) &&
              history_save(&run->result.history, history, error) &&
              report_save(&report, folder, error);
    free(history);
    buffer_free(&reproduction);
    buffer_free(&command);
    return ok;
}

void trial_run(struct trial *trial, const struct subject *subject, const known_kinds *known,
               const struct scenario *plan, const char *folder)
{
    struct error error;
    if (folder != NULL && !folder_make(folder, &error)) {
        trial_refuse(trial, error.message);
        return;
    }
    struct plan_run run;
    plan_run_execute(&run, subject, plan, folder);
    take_figures(trial, &run);
    known_kinds set_aside = {0};
    ARRAY_EACH(kind, known) {
        ARRAY_PUSH(&set_aside, *kind);
    }
    if (subject->peer.program != NULL) {
        add_peers_own_kinds(&set_aside, &run);
    }
    conclude(trial, &run, &set_aside);
    ARRAY_FREE(&set_aside);
    if (folder != NULL && trial->failure_count == 0) {
        folder_remove(folder);
    } else if (folder != NULL && !save_evidence(&run, folder, &error)) {
        trial_refuse(trial, error.message);
    }
    plan_run_free(&run);
}
