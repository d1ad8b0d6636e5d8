/* junit.xml: a test suite for a run, with a test case for its steps and one for each check. */
#include "base/clock.h"
#include "harness/history/describe.h"
#include "harness/report/formats.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"

static void append_suite_name(struct buffer *out, const struct report *report)
{
    markup_text(out, report->name);
    if (report->variant != NULL) {
        buffer_append_text(out, " [");
        markup_text(out, report->variant);
        buffer_append_byte(out, ']');
    }
}

static void open_case(struct buffer *out, const struct report *report, const char *name)
{
    buffer_append_text(out, "    <testcase classname=\"");
    append_suite_name(out, report);
    buffer_printf(out, "\" name=\"%s\">", name);
}

static void open_problem(struct buffer *out, const char *element, const char *message)
{
    buffer_printf(out, "<%s message=\"", element);
    markup_text(out, message);
    buffer_append_text(out, "\">");
}

static bool has_steps_case(const struct report *report)
{
    return report->step_count > 0 || report->failure != NULL;
}

static void write_steps_case(struct buffer *out, const struct report *report)
{
    open_case(out, report, "steps");
    if (report->failure != NULL) {
        open_problem(out, "failure", report->failure);
        markup_lines(out, report->failure);
        buffer_append_text(out, "</failure>");
    }
    buffer_append_text(out, "</testcase>\n");
}

static void write_findings(struct buffer *out, const struct history *history,
                           const struct check_result *result)
{
    ARRAY_EACH(finding, &result->findings) {
        buffer_printf(out, "%s: ", verdict_name(finding->verdict));
        markup_text(out, finding->sentence);
        for (size_t i = 0; i < finding->operation_count; i++) {
            buffer_append_text(out, "\n  ");
            size_t mark = out->length;
            describe_time(out, history->operations.items[finding->operations[i]].start);
            buffer_append_text(out, "  ");
            describe_operation(out, history, finding->operations[i]);
            markup_escape_from(out, mark);
        }
        buffer_append_byte(out, '\n');
    }
}

static void write_check_case(struct buffer *out, const struct report *report, enum check_id check)
{
    const struct check_result *result = &report->judgement->checks[check];
    open_case(out, report, check_info(check)->name);
    if (result->verdict == VERDICT_NOT_EXERCISED) {
        buffer_append_text(out, "<skipped message=\"not exercised\"/>");
    } else if (result->verdict >= VERDICT_INCONCLUSIVE) {
        const char *element = result->verdict == VERDICT_VIOLATION ? "failure" : "error";
        open_problem(out, element, result->findings.items[0].sentence);
        write_findings(out, report->history, result);
        buffer_printf(out, "</%s>", element);
    } else {
        buffer_printf(out, "<system-out>%s: %zu\n", check_info(check)->evidence, result->evidence);
        write_findings(out, report->history, result);
        buffer_append_text(out, "</system-out>");
    }
    buffer_append_text(out, "</testcase>\n");
}

static void write_suite(struct buffer *out, const struct report *report)
{
    int verdicts[VERDICT_VIOLATION + 1] = {0};
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        verdicts[report->judgement->checks[check].verdict]++;
    }
    buffer_append_text(out, "  <testsuite name=\"");
    append_suite_name(out, report);
    buffer_printf(out, "\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\"",
                  CHECK_COUNT + has_steps_case(report),
                  verdicts[VERDICT_VIOLATION] + (report->failure != NULL),
                  verdicts[VERDICT_INCONCLUSIVE], verdicts[VERDICT_NOT_EXERCISED]);
    buffer_printf(out, " time=\"%.3f\">\n", (double)history_duration(report->history) / SECOND);
    if (has_steps_case(report)) {
        write_steps_case(out, report);
    }
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        write_check_case(out, report, check);
    }
    buffer_append_text(out, "  </testsuite>\n");
}

void junit_write(struct buffer *out, const struct report *reports, size_t count)
{
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (size_t i = 0; i < count; i++) {
        write_suite(out, &reports[i]);
    }
    buffer_append_text(out, "</testsuites>\n");
}
