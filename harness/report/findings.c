/* The findings in words. assets/findings.js turns the proof of each into a drawing. */
#include "harness/history/describe.h"
#include "harness/report/frame.h"
#include "harness/report/markup.h"
#include "harness/report/quantity.h"
#include "harness/report/sections.h"

enum {
    MOST_LONG_VALUES = 32
};

struct long_values {
    struct slice items[MOST_LONG_VALUES];
    size_t count;
};

static void note_value(struct long_values *values, struct slice bytes)
{
    if (describe_cuts(bytes) && values->count < MOST_LONG_VALUES) {
        values->items[values->count++] = bytes;
    }
}

static void note_reply(struct long_values *values, const struct resp_value *reply)
{
    note_value(values, reply->text);
    for (size_t i = 0; i < reply->count; i++) {
        note_reply(values, &reply->items[i]);
    }
}

static bool look_alike(struct slice a, struct slice b)
{
    struct buffer first = {0};
    struct buffer second = {0};
    describe_bytes(&first, a);
    describe_bytes(&second, b);
    bool alike = slice_equal(buffer_slice(&first), buffer_slice(&second));
    buffer_free(&first);
    buffer_free(&second);
    return alike;
}

static void write_side(struct buffer *out, struct slice bytes, struct slice other)
{
    buffer_append_text(out, "<br><code>");
    size_t mark = out->length;
    describe_bytes_unlike(out, bytes, other);
    markup_escape_from(out, mark);
    buffer_append_text(out, "</code>");
}

/* For each value, against the last earlier one that is shortened to the same text. */
static void write_differences(struct buffer *out, const struct long_values *values)
{
    for (size_t i = 1; i < values->count; i++) {
        size_t earlier = i;
        while (earlier > 0 && !look_alike(values->items[earlier - 1], values->items[i])) {
            earlier--;
        }
        if (earlier > 0 && !slice_equal(values->items[earlier - 1], values->items[i])) {
            struct slice other = values->items[earlier - 1];
            buffer_printf(out,
                          "<p class=\"cause\">Two values that look alike here differ at byte %zu:",
                          describe_common_length(other, values->items[i]) + 1);
            write_side(out, other, values->items[i]);
            write_side(out, values->items[i], other);
            buffer_append_text(out, "</p>");
        }
    }
}

static void write_proof(struct buffer *out, const struct history *history,
                        const struct finding *finding)
{
    struct long_values values = {0};
    buffer_append_text(out, "<div class=\"lanes\">");
    for (size_t i = 0; i < finding->operation_count; i++) {
        const struct history_operation *operation =
            &history->operations.items[finding->operations[i]];
        buffer_append_text(out, "<p><code>");
        size_t mark = out->length;
        describe_time(out, operation->start);
        buffer_append_text(out, "  ");
        describe_operation(out, history, finding->operations[i]);
        markup_escape_from(out, mark);
        buffer_append_text(out, "</code></p>");
        for (size_t word = 0; word < operation->count; word++) {
            note_value(&values, operation->args[word]);
        }
        if (operation->reply != NULL) {
            note_reply(&values, operation->reply);
        }
    }
    buffer_append_text(out, "</div>");
    write_differences(out, &values);
}

static void write_cause(struct buffer *out, const struct story *story,
                        const struct finding *finding)
{
    if (finding->cause != NO_EVENT) {
        buffer_append_text(out, "<p class=\"cause\"><b>Cause</b> ");
        size_t number = story_number(story, finding->cause);
        if (number > 0) {
            buffer_printf(out, "<span class=\"badge\">%zu</span> ", number);
        }
        size_t mark = out->length;
        describe_event(out, story->history, finding->cause);
        markup_escape_from(out, mark);
        buffer_append_text(out, ", at ");
        describe_time(out, story->history->events.items[finding->cause].start);
        buffer_append_text(out, ".</p>");
    } else if (finding->verdict == VERDICT_VIOLATION) {
        buffer_append_text(out, "<p class=\"cause\">No fault in the history explains it.</p>");
    }
}

static void write_check(struct buffer *out, const struct report *report, const struct story *story,
                        enum check_id check, bool is_first)
{
    const struct check_result *result = &report->judgement->checks[check];
    const char *name = check_info(check)->name;
    buffer_printf(out, "<h3 id=\"%s\">%s <small>%s</small></h3>\n", name, name,
                  check_info(check)->promise);
    for (size_t i = 0; i < result->findings.count; i++) {
        const struct finding *finding = &result->findings.items[i];
        const struct outcome *outcome = outcome_of_verdict(report, check, finding->verdict);
        if (i == 1) {
            buffer_printf(out, "<details><summary>%zu more</summary>",
                          outcome_count_findings(result) - 1);
        }
        buffer_printf(out, "<details class=\"finding\"%s><summary>",
                      is_first && i == 0 ? " open" : "");
        frame_pill(out, outcome);
        markup_element(out, "span", finding->sentence);
        /* A link to something inside a closed <details> opens it. */
        buffer_printf(out, "</summary><div id=\"%s-%zu\">\n", name, i + 1);
        write_proof(out, story->history, finding);
        write_cause(out, story, finding);
        buffer_append_text(out, "</div></details>\n");
    }
    if (outcome_count_findings(result) > result->findings.count) {
        buffer_append_text(out, "<p class=\"note\">The timeline shows all ");
        quantity_describe(out, UNIT_COUNT, (double)outcome_count_findings(result));
        buffer_append_text(out, " findings. None of the others is larger than these.</p>\n");
    }
    buffer_append_text(out, result->findings.count > 1 ? "</details>\n" : "");
}

void section_findings(struct buffer *out, const struct report *report, const struct story *story)
{
    if (report->judgement->verdict <= VERDICT_PASS) {
        return;
    }
    buffer_append_text(out, "<section id=\"findings\"><h2>Findings</h2>\n");
    enum check_id order[CHECK_COUNT] = {0};
    outcome_order_checks(report, order);
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (report->judgement->checks[order[i]].findings.count > 0) {
            write_check(out, report, story, order[i], i == 0);
        }
    }
    buffer_append_text(out, "</section>\n");
}
