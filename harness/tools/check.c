/* lapse check */
#include "harness/cli/commands.h"
#include "harness/cli/output_folder.h"
#include "harness/cli/rule_options.h"
#include "harness/cli/terminal.h"
#include "harness/history/file.h"
#include "harness/report/report.h"
#include "harness/tools/narration.h"

static bool read_budget(const struct invocation *invocation, struct check_options *options,
                        struct error *error)
{
    int64_t steps = 0;
    int64_t mebibytes = 0;
    bool ok = option_integer(invocation, "max-steps", 1, INT64_MAX, &steps, error) &&
              option_integer(invocation, "max-memory", 1, INT32_MAX, &mebibytes, error);
    *options = narration_check_options();
    options->max_steps = (uint64_t)steps;
    options->max_memory = (size_t)mebibytes * MIB;
    return ok;
}

static void print_report(const struct report *report)
{
    enum verdict verdict = report->judgement->verdict;
    struct buffer objections = {0};
    report_describe_objections(&objections, report);
    terminal_print(STYLE_BOLD, "%s: %zu operations\n", report->name,
                   report->history->operations.count);
    narration_print_judgement(report, false);
    terminal_print(narration_style_of(verdict), "Verdict: %s\n", verdict_name(verdict));
    terminal_print(STYLE_BAD, "%s", buffer_text(&objections));
    buffer_free(&objections);
}

static int run_check(const struct invocation *invocation)
{
    const char *folder = option_text(invocation, "out");
    struct history history = {0};
    struct judgement judgement = {0};
    struct report report = {
        .name = invocation->operands.items[0], .history = &history, .judgement = &judgement};
    struct check_options options;
    struct rules rules;
    struct error error;
    struct output_folder out = {0};
    output_folder_will_write(&out, ".", REPORT_FILES);
    output_folder_will_read(&out, report.name);
    progress_begin();
    bool ok = rule_options_read(invocation, &rules, &error) &&
              read_budget(invocation, &options, &error) &&
              history_load(&history, report.name, &error) &&
              (folder == NULL || output_folder_open(&out, folder, NULL, &error));
    if (ok) {
        report.forbidden = rules.forbidden;
        rules_record(&rules, &history);
        check_history(&history, &options, &judgement);
        print_report(&report);
        ok = folder == NULL || report_save(&report, folder, &error);
    }
    int status = ok ? report_exit_status(&report) : cli_refuse(&error);
    output_folder_close(&out);
    rule_options_free(&rules);
    judgement_free(&judgement);
    history_free(&history);
    return status;
}

const struct cli_command cli_check = {
    .name = "check",
    .operands = "HISTORY",
    .summary = "Judge a recorded history",
    .details =
        "A history is JSON Lines: {\"lapse_history\": 1}, and then a line for each operation. "
        "One with no lines for faults or roles is taken as one primary with a true clock.",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const struct cli_option[]){
            {"out", "DIR", "Also write report.html, result.json and junit.xml there", false},
            RULE_OPTIONS,
            {"max-steps", "N", "Give up on a key after this many steps of its search", false},
            {"max-memory", "MIB", "Give up on a key whose search needs more (default 256)", false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"lapse check history.jsonl", "Judge it, and exit with 1 for a violation"},
            {"lapse check history.jsonl --out report", "Also draw it"},
            {0},
        },
    .run = run_check,
};
