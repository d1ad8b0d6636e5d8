#include "harness/tools/run/scenario_run.h"

#include <inttypes.h>

#include "harness/cli/cli.h"
#include "harness/cluster/sim/plant.h"
#include "harness/history/file.h"
#include "harness/tools/narration.h"
#include "host/files.h"

#define VARIANT_FOLDER "variant-%zu"

struct variant_run {
    struct run_result result;
    struct buffer command;
    char *name; /* of its folder, among several */
};

int status_worse(int a, int b)
{
    static const int ranks[] = {[EXIT_INCONCLUSIVE] = 1, [EXIT_FAILED] = 2, [EXIT_BAD_INPUT] = 3};
    int rank_a = a < (int)COUNT_OF(ranks) ? ranks[a] : a;
    int rank_b = b < (int)COUNT_OF(ranks) ? ranks[b] : b;
    return rank_a >= rank_b ? a : b;
}

static void append_option(struct buffer *out, const char *name, const char *value)
{
    if (value != NULL) {
        buffer_printf(out, " --%s ", name);
        append_shell_word(out, value);
    }
}

static void append_command(struct buffer *out, const struct scenario_run *run)
{
    const struct launch *launch = &run->launch;
    buffer_append_text(out, "lapse run ");
    append_shell_word(out, run->entry->operand);
    buffer_printf(out, "%s --seed %" PRIu64, launch->is_simulated ? " --sim" : "",
                  launch->request.seed);
    append_option(out, "server", launch->options.server);
    append_option(out, "plant", launch->plant != NULL ? launch->plant->name : NULL);
    append_option(out, "config-file", run->config_file);
    append_option(out, "scale", run->scale);
    if (run->rules.forbidden != 0) {
        buffer_append_text(out, " --forbid ");
        check_set_append(out, run->rules.forbidden, ",");
    }
    for (size_t i = 0; i < run->rules.lease_count; i++) {
        append_option(out, "leases", run->rules.leases[i].data);
    }
    append_option(out, "date", run->date);
    buffer_append_text(out, launch->request.has_no_auth ? " --no-auth" : "");
}

static struct report report_of(const struct scenario_run *run, struct variant_run *one,
                               size_t variant)
{
    const struct scenario *scenario = &run->entry->scenario;
    struct report report = run_report(&one->result);
    report.name = scenario->name;
    report.about = scenario->about;
    report.variant = scenario->variants.count > 0 ? scenario->variants.items[variant].name : NULL;
    report.server = run->launch.options.server;
    report.command = buffer_text(&one->command);
    report.index_folder = report.variant != NULL ? ".." : run->index_folder;
    report.scale_ppm = run->launch.request.scale_ppm;
    report.is_simulated = run->launch.is_simulated;
    report.has_seed = true;
    report.seed = run->launch.request.seed;
    return report;
}

static void note_trouble(struct scenario_run *run, const struct error *error)
{
    run->status = status_worse(run->status, EXIT_BAD_INPUT);
    run->has_report = false;
    buffer_printf(&run->details, "%s\n", error->message);
}

static void conclude(struct scenario_run *run, const struct report *report,
                     const struct run_result *result)
{
    int status = run_exit_status(result);
    if (status_worse(run->status, status) != run->status) {
        run->status = status;
        run->shown = 0;
        buffer_clear(&run->reason);
        report_summarize(&run->reason, report);
    }
    run->shown |= status == run->status ? report_checks_shown(report) : 0;
    if (result->failure != NULL) {
        buffer_printf(&run->details, "%s%s%s\n", report->variant != NULL ? report->variant : "",
                      report->variant != NULL ? ": " : "", result->failure);
    }
    if (!run->is_quiet && result->outcome != RUN_REFUSED) {
        terminal_print(STYLE_BOLD, "\nChecks\n");
        narration_print_judgement(report, true);
    } else if (result->judgement.verdict > VERDICT_ANOMALY) {
        judgement_describe(&run->details, &result->judgement, &result->history, true);
    }
    report_describe_objections(&run->details, report);
}

static void plan_one_run(const struct scenario *scenario, const char *folder,
                         struct output_folder *out)
{
    output_folder_will_write(out, folder, REPORT_FILES " " HISTORY_FILE);
    for (size_t node = 0; node < scenario_member_count(scenario); node++) {
        char *log = text_format("%s.log", scenario_member_name(scenario, node));
        output_folder_will_write(out, folder, log);
        free(log);
    }
}

void scenario_run_plan_files(const struct scenario *scenario, const char *folder,
                             struct output_folder *out)
{
    if (scenario->variants.count == 0) {
        plan_one_run(scenario, folder, out);
        return;
    }
    output_folder_will_write(out, folder, REPORT_FILES);
    for (size_t variant = 0; variant < scenario->variants.count; variant++) {
        char *own = text_format("%s/" VARIANT_FOLDER, folder, variant + 1);
        plan_one_run(scenario, own, out);
        free(own);
    }
}

static void run_variant(struct scenario_run *run, struct variant_run *one, size_t variant)
{
    const struct scenario *scenario = &run->entry->scenario;
    struct launch launch = run->launch;
    struct check_options options = narration_check_options();
    struct error error;
    one->name =
        scenario->variants.count > 0 ? text_format(VARIANT_FOLDER, variant + 1) : text_copy(".");
    char *folder = scenario->variants.count > 0 ? text_format("%s/%s", run->folder, one->name)
                                                : text_copy(run->folder);
    char *history = text_format("%s/" HISTORY_FILE, folder);
    launch.request.variant = variant;
    launch.options.log_folder = folder;
    append_command(&one->command, run);
    bool ok = folder_make(folder, &error);
    if (ok) {
        launch_run(&launch, &one->result);
        ok = output_folder_check_free(run->out, folder, REPORT_FILES " " HISTORY_FILE, &error) &&
             history_save(&one->result.history, history, &error);
        run_judge(&one->result, scenario, &options);
        struct report report = report_of(run, one, variant);
        conclude(run, &report, &one->result);
        ok = ok && report_save(&report, folder, &error);
    }
    if (!ok) {
        note_trouble(run, &error);
    }
    free(history);
    free(folder);
}

static void compare_variants(struct scenario_run *run, struct variant_run *variants, size_t count)
{
    struct report reports[SCENARIO_MAX_VARIANTS];
    const char *folders[SCENARIO_MAX_VARIANTS];
    for (size_t i = 0; i < count; i++) {
        reports[i] = report_of(run, &variants[i], i);
        folders[i] = variants[i].name;
    }
    struct error error;
    if (!output_folder_check_free(run->out, run->folder, REPORT_FILES, &error) ||
        !report_save_comparison(reports, folders, count, run->folder, run->index_folder, &error)) {
        note_trouble(run, &error);
    }
    if (!run->is_quiet) {
        struct buffer table = {0};
        report_describe_comparison(&table, reports, count);
        terminal_print(STYLE_BOLD, "\nComparison\n");
        terminal_print(STYLE_PLAIN, "%s", buffer_text(&table));
        buffer_free(&table);
    }
}

static void summarize(struct scenario_run *run)
{
    static const char *const words[] = {"pass", "FAIL", "ERROR", "inconclusive"};
    int status = run->status;
    buffer_append_text(&run->summary,
                       status < (int)COUNT_OF(words) ? words[status] : "interrupted");
    if (run->shown != 0) {
        buffer_append_text(&run->summary, status == EXIT_AS_EXPECTED ? ", showing " : ": ");
        check_set_append(&run->summary, run->shown, ", ");
    }
}

void scenario_run_execute(struct scenario_run *run)
{
    const struct scenario *scenario = &run->entry->scenario;
    struct run_request *request = &run->launch.request;
    request->scenario = scenario;
    request->narrate = run->is_quiet ? NULL : narration_print_step;
    if (!run->has_seed) {
        request->seed = scenario->seed.given ? (uint64_t)scenario->seed.value : 1;
    }
    size_t count = MAX(scenario->variants.count, 1);
    struct variant_run *variants = allocate_zeroed(count, sizeof *variants);
    size_t done = 0;
    run->has_report = true;
    for (; done < count && run->status != EXIT_INTERRUPTED && run->status != EXIT_BAD_INPUT;
         done++) {
        if (!run->is_quiet && scenario->variants.count > 0) {
            terminal_print(STYLE_BOLD, "\n== Variant %s ==\n", scenario->variants.items[done].name);
        }
        run_variant(run, &variants[done], done);
    }
    if (scenario->variants.count > 0 && run->status != EXIT_BAD_INPUT) {
        compare_variants(run, variants, done);
    }
    run->has_report &= scenario->variants.count == 0 || run->status != EXIT_BAD_INPUT;
    summarize(run);
    for (size_t i = 0; i < done; i++) {
        run_result_free(&variants[i].result);
        buffer_free(&variants[i].command);
        free(variants[i].name);
    }
    free(variants);
}

void scenario_run_free(struct scenario_run *run)
{
    buffer_free(&run->summary);
    buffer_free(&run->reason);
    buffer_free(&run->details);
}
