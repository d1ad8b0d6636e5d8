/* junit.xml: a test suite for a run, with a test case for its steps and one for each check. */
#include "base/clock.h"
#include "harness/history/describe.h"
#include "harness/report/formats.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"

/* The counts come first in the file, so the cases are written aside. */
struct suite {
    const struct report *report;
    struct buffer cases;
    int tests;
    int failures;
    int errors;
    int skipped;
};

static void append_suite_name(struct buffer *out, const struct report *report)
{
    markup_text(out, report->name);
    if (report->variant != NULL) {
        buffer_append_text(out, " [");
        markup_text(out, report->variant);
        buffer_append_byte(out, ']');
    }
    if (report->server != NULL) {
        buffer_append_text(out, " on ");
        markup_text(out, report->server);
    }
}

/* `element` is "failure", "error", "skipped", or NULL for a case that passed. */
static void write_case(struct suite *suite, const char *name, const char *element,
                       const char *message, const char *text)
{
    struct buffer *out = &suite->cases;
    suite->tests++;
    buffer_append_text(out, "    <testcase classname=\"");
    append_suite_name(out, suite->report);
    buffer_printf(out, "\" name=\"%s\">", name);
    if (element != NULL) {
        suite->failures += strcmp(element, "failure") == 0;
        suite->errors += strcmp(element, "error") == 0;
        suite->skipped += strcmp(element, "skipped") == 0;
        buffer_printf(out, "<%s message=\"", element);
        /* A parser would turn a bare line feed in an attribute into a space. */
        markup_joined_lines(out, message, "&#10;");
        buffer_append_text(out, "\">");
        markup_lines(out, text);
        buffer_printf(out, "</%s>", element);
    } else if (*text != '\0') {
        markup_element(out, "system-out", text);
    }
    buffer_append_text(out, "</testcase>\n");
}

static void describe_findings(struct buffer *out, const struct history *history,
                              const struct check_result *result)
{
    ARRAY_EACH(finding, &result->findings) {
        buffer_printf(out, "%s: %s", verdict_name(finding->verdict), finding->sentence);
        for (size_t i = 0; i < finding->operation_count; i++) {
            buffer_append_text(out, "\n  ");
            describe_time(out, history->operations.items[finding->operations[i]].start);
            buffer_append_text(out, "  ");
            describe_operation(out, history, finding->operations[i]);
        }
        buffer_append_byte(out, '\n');
    }
}

static void write_check_case(struct suite *suite, enum check_id check)
{
    const struct check_result *result = &suite->report->judgement->checks[check];
    const struct check_info *info = check_info(check);
    if (result->verdict == VERDICT_NOT_EXERCISED) {
        write_case(suite, info->name, "skipped", "not exercised", "");
        return;
    }
    static const char *const elements[] = {[1] = "failure", [3] = "error"};
    struct buffer message = {0};
    struct buffer text = {0};
    outcome_explain_check(&message, suite->report, check);
    buffer_printf(&text, "%s: %zu\n", info->evidence, result->evidence);
    describe_findings(&text, suite->report->history, result);
    write_case(suite, info->name, elements[outcome_of_check(suite->report, check)->exit_status],
               buffer_text(&message), buffer_text(&text));
    buffer_free(&message);
    buffer_free(&text);
}

static void write_unjudged_case(struct suite *suite)
{
    struct buffer gaps = {0};
    struct buffer message = {0};
    bool is_error = outcome_is_unjudged(suite->report);
    report_describe_gaps(&gaps, suite->report);
    if (is_error) {
        report_summarize(&message, suite->report);
    } else {
        buffer_append(&message, slice_trim(buffer_slice(&gaps)));
    }
    if (message.length > 0) {
        write_case(suite, "unjudged", is_error ? "error" : "skipped", buffer_text(&message),
                   buffer_text(&gaps));
    }
    buffer_free(&gaps);
    buffer_free(&message);
}

static void write_suite(struct buffer *out, const struct report *report)
{
    struct suite suite = {.report = report};
    if (report->failure != NULL) {
        write_case(&suite, "steps", "failure", report->failure, report->failure);
    } else if (report->step_count > 0) {
        write_case(&suite, "steps", NULL, "", "");
    }
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        write_check_case(&suite, check);
    }
    write_unjudged_case(&suite);

    buffer_append_text(out, "  <testsuite name=\"");
    append_suite_name(out, report);
    buffer_printf(out, "\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\"", suite.tests,
                  suite.failures, suite.errors, suite.skipped);
    buffer_printf(out, " time=\"%.3f\">\n%s  </testsuite>\n",
                  (double)history_duration(report->history) / SECOND, buffer_text(&suite.cases));
    buffer_free(&suite.cases);
}

void junit_write(struct buffer *out, const struct report *reports, size_t count)
{
    buffer_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (size_t i = 0; i < count; i++) {
        write_suite(out, &reports[i]);
    }
    buffer_append_text(out, "</testsuites>\n");
}
