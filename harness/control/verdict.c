#include "harness/control/verdict.h"

#include "harness/cli/cli.h"
#include "harness/cli/output_folder.h"
#include "harness/history/file.h"
#include "harness/report/formats.h"
#include "harness/report/outcome.h"

enum {
    MOST_NOTES_SHOWN = 8
};

static const struct earlier nothing = {0};

static void describe_gone(struct buffer *out, const struct earlier *earlier, const char *which)
{
    if (earlier->operations == 0) {
        return;
    }
    buffer_printf(out, "No longer held: %zu operations %s. ", earlier->operations, which);
    if (earlier->missed < earlier->operations) {
        buffer_append_text(out, "What the checks found in them counts here. ");
    }
    if (earlier->not_understood > 0) {
        buffer_printf(out, "%zu of them were not judged. ", earlier->not_understood);
    }
}

/* The run's own notes, such as of a crash, are otherwise seen only in the report. */
static void describe_about(struct buffer *out, const struct report *report)
{
    size_t shown = 0;
    for (size_t i = 0; i < report->step_count && shown < MOST_NOTES_SHOWN; i++) {
        const struct report_step *step = &report->steps[i];
        if (step->line == 0 && !step->may_fail) {
            buffer_printf(out, "  %.*s\n", (int)strcspn(step->action, "\n"), step->action);
            shown++;
        }
    }
    if (report->about != NULL) {
        buffer_printf(out, "  %s\n", report->about);
    }
}

static void describe(struct buffer *out, const struct report *report,
                     const struct verdict_request *request)
{
    const char *folder = request->folder;
    const struct judgement *judgement = report->judgement;
    const struct outcome *outcome = outcome_of(report);
    if (judgement->judged == 0 && judgement->verdict <= VERDICT_PASS && report->failure == NULL) {
        report_describe_gaps(out, report);
        buffer_append_text(
            out, request->earlier_verdicts > 0
                     ? "Nothing is left to judge.\n"
                     : "No verdict: no client sent a command that the checks can judge.\n");
        describe_about(out, report);
        return;
    }
    buffer_printf(out, "Checks of %zu operations\n", report->history->operations.count);
    judgement_describe(out, judgement, report->history, true);
    report_describe_gaps(out, report);
    describe_about(out, report);
    buffer_printf(out, "Verdict: %s. ", outcome->status);
    report_summarize(out, report);
    buffer_append_byte(out, '\n');
    if (folder != NULL) {
        buffer_printf(out, "Report: %s/report.html\n", folder);
    }
}

/* Nothing was sent that a verdict could be about, and no rule asked for one. */
static bool was_only_a_cluster(const struct report *report)
{
    return outcome_is_unjudged(report) && !report->needs_operations &&
           report->judgement->unjudged.count == 0;
}

static bool save_history(const struct history *history, const char *folder, struct error *error)
{
    char *path = text_format("%s/" HISTORY_FILE, folder);
    bool ok = history_save(history, path, error);
    free(path);
    return ok;
}

int verdict_give(struct run_result *result, const struct verdict_request *request,
                 struct buffer *out)
{
    const struct earlier *trimmed = request->trimmed != NULL ? request->trimmed : &nothing;
    const struct earlier *reset =
        request->before_resets != NULL ? request->before_resets : &nothing;
    rules_record(&request->rules, &result->history);
    /* First, so that it is not lost if the checks are interrupted. */
    struct error error;
    bool is_saved =
        request->folder != NULL && save_history(&result->history, request->folder, &error);
    check_history(&result->history, NULL, &result->judgement);
    earlier_add_to_judgement(trimmed, "In a part that is no longer held", &result->judgement);
    earlier_add_to_judgement(reset, "Before a reset", &result->judgement);

    struct buffer about = {0};
    describe_gone(&about, trimmed, "that did not fit in the history");
    describe_gone(&about, reset, "from before a reset");
    if (request->earlier_verdicts > 0) {
        buffer_printf(&about, "Verdicts that were given before a reset: %zu passed",
                      request->earlier_verdicts - request->earlier_failures);
        buffer_printf(&about, request->earlier_failures > 0 ? ", and %zu did not." : ".",
                      request->earlier_failures);
    }
    buffer_truncate(&about, slice_trim(buffer_slice(&about)).length);
    struct report report = run_report(result);
    report.name = "up";
    report.about = about.length > 0 ? buffer_text(&about) : NULL;
    report.server = request->server;
    report.command = request->command;
    report.failure = result->outcome == RUN_FAILED ? result->failure : NULL;
    report.forbidden = request->rules.forbidden;
    report.needs_operations = report.forbidden != 0 && request->earlier_verdicts == 0;

    int status = was_only_a_cluster(&report) ? EXIT_AS_EXPECTED : report_exit_status(&report);
    if (request->folder != NULL && !(is_saved && report_save(&report, request->folder, &error))) {
        buffer_append_text(out, error.message);
        status = EXIT_BAD_INPUT;
    } else if (request->as_json) {
        result_write(out, &report);
    } else {
        describe(out, &report, request);
    }
    buffer_free(&about);
    return status;
}
