/* A close view of each finding: the nodes concerned, and a lane for each operation of the proof. */
#include "base/clock.h"
#include "base/number.h"
#include "harness/history/describe.h"
#include "harness/report/frame.h"
#include "harness/report/lanes.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

#define MARGIN 0.08

/* Words that a relative TTL follows: as an option, or as the command, after its key. */
static const struct {
    const char *word;
    bool is_command;
    int64_t unit_us;
} ttl_words[] = {
    {"px", false, MILLISECOND},      {"ex", false, SECOND},         {"pexpire", true, MILLISECOND},
    {"expire", true, SECOND},        {"psetex", true, MILLISECOND}, {"setex", true, SECOND},
    {"hpexpire", true, MILLISECOND}, {"hexpire", true, SECOND},
};

static bool was_declined(const struct resp_value *reply)
{
    return reply != NULL && (reply->type == RESP_ERROR || reply->type == RESP_NULL ||
                             (reply->type == RESP_INTEGER && reply->integer == 0));
}

/* The TTL that the operation asked for, or 0. */
static int64_t ttl_of(const struct history_operation *operation)
{
    for (size_t i = 0; i < COUNT_OF(ttl_words) && !was_declined(operation->reply); i++) {
        for (size_t at = 2; at < operation->count; at++) {
            size_t word = ttl_words[i].is_command ? 0 : at - 1;
            int64_t amount;
            if ((ttl_words[i].is_command ? at == 2 : at > 2) &&
                slice_is(operation->args[word], ttl_words[i].word) &&
                parse_int64(operation->args[at], &amount) && amount > 0 && amount < INT32_MAX) {
                return amount * ttl_words[i].unit_us;
            }
        }
    }
    return 0;
}

static void append_exchange(struct buffer *out, const struct history_operation *operation)
{
    buffer_append_text(out, "<code>");
    size_t mark = out->length;
    describe_command(out, operation->args, operation->count);
    buffer_append_text(out, " → ");
    if (operation->reply != NULL) {
        describe_reply(out, operation->reply);
    } else {
        buffer_append_text(out, operation->end == TIME_NEVER ? "(no reply)" : "(done)");
    }
    markup_escape_from(out, mark);
    buffer_append_text(out, "</code>");
}

/* The caption starts where the operation does, unless it would then run past the right edge. */
static void draw_caption(const struct lanes *lanes, const struct history_operation *operation)
{
    struct buffer *out = lanes->out;
    buffer_printf(out, "<p><i style=\"width:%.2f%%\"></i><span>",
                  axis_percent(&lanes->axis, operation->start));
    append_exchange(out, operation);
    buffer_append_text(out, " <time>");
    describe_time(out, operation->start);
    buffer_append_text(out, "</time></span></p>");
}

static void draw_bar(const struct lanes *lanes, const char *class, int64_t start, int64_t end)
{
    buffer_printf(lanes->out, "<rect class=\"%s\"", class);
    lane_place(lanes, start, end);
    buffer_append_text(lanes->out, "/>");
}

static void draw_operation(const struct lanes *lanes, const struct history_operation *operation)
{
    const struct history *history = lanes->story->history;
    char *name = text_format("%s at %s", history->clients.items[operation->client].name,
                             history->nodes.items[operation->node].name);
    lane_open(lanes, "operation", name);
    free(name);
    buffer_append_text(lanes->out, "<div>");
    draw_caption(lanes, operation);
    buffer_append_text(lanes->out, "<svg>");
    int64_t deadline;
    int64_t ttl_us = ttl_of(operation);
    if (ttl_us > 0 && !__builtin_add_overflow(operation->start, ttl_us, &deadline)) {
        draw_bar(lanes, "ttl", operation->start, deadline);
    }
    draw_bar(lanes, operation->end == TIME_NEVER ? "pending" : "call", operation->start,
             operation->end);
    buffer_append_text(lanes->out, "</svg></div>");
    lane_close(lanes);
}

static const struct history_operation *proof(const struct history *history,
                                             const struct finding *finding, size_t index)
{
    return &history->operations.items[finding->operations[index]];
}

static struct axis axis_around(const struct story *story, const struct finding *finding)
{
    int64_t start = finding->operation_count > 0 ? TIME_NEVER : MIN(finding->start, story->end);
    int64_t end = finding->operation_count > 0 ? 0 : MIN(finding->end, story->end);
    for (size_t i = 0; i < finding->operation_count; i++) {
        const struct history_operation *operation = proof(story->history, finding, i);
        start = MIN(start, operation->start);
        end = MAX(end, operation->end == TIME_NEVER ? operation->start : operation->end);
    }
    return axis_over(MIN(start, finding->start), MAX(end, MIN(finding->end, story->end)), MARGIN);
}

static bool concerns(const struct history *history, const struct finding *finding, int node)
{
    for (size_t i = 0; i < finding->operation_count; i++) {
        if (proof(history, finding, i)->node == node) {
            return true;
        }
    }
    return node == NO_NODE || node == finding->node ||
           (finding->cause != NO_EVENT && history->events.items[finding->cause].node == node);
}

static void draw_close_view(struct buffer *out, const struct story *story,
                            const struct finding *finding)
{
    struct lanes lanes = {out, story, axis_around(story, finding)};
    lanes_open(&lanes);
    for (int node = NO_NODE; node < (int)story->history->nodes.count; node++) {
        if (concerns(story->history, finding, node)) {
            lanes_draw_node(&lanes, node);
        }
    }
    for (size_t i = 0; i < finding->operation_count; i++) {
        draw_operation(&lanes, proof(story->history, finding, i));
    }
    lanes_close(&lanes);
}

static void write_cause(struct buffer *out, const struct story *story,
                        const struct finding *finding)
{
    if (finding->cause != NO_EVENT) {
        buffer_append_text(out, "<p class=\"cause\"><b>Cause</b> ");
        lanes_mention_fault(out, story, finding->cause);
        buffer_append_text(out, ", at ");
        describe_time(out, story->history->events.items[finding->cause].start);
        buffer_append_text(out, ".</p>");
    } else if (finding->verdict == VERDICT_VIOLATION) {
        buffer_append_text(out, "<p class=\"cause\">No fault in the history explains it.</p>");
    }
}

static void write_check(struct buffer *out, const struct report *report, const struct story *story,
                        enum check_id check)
{
    const struct check_result *result = &report->judgement->checks[check];
    const char *name = check_info(check)->name;
    buffer_printf(out, "<h3 id=\"%s\">%s <small>%s</small></h3>\n", name, name,
                  check_info(check)->promise);
    for (size_t i = 0; i < result->findings.count; i++) {
        const struct finding *finding = &result->findings.items[i];
        const struct outcome *outcome = outcome_of_verdict(report, check, finding->verdict);
        buffer_printf(out, "<details class=\"finding\"%s><summary>", i == 0 ? " open" : "");
        frame_pill(out, outcome);
        markup_element(out, "span", finding->sentence);
        /* A link to something inside a closed <details> opens it. */
        buffer_printf(out, "</summary><div id=\"%s-%zu\">\n", name, i + 1);
        draw_close_view(out, story, finding);
        write_cause(out, story, finding);
        buffer_append_text(out, "</div></details>\n");
    }
    if (outcome_count_findings(result) > result->findings.count) {
        buffer_printf(out, "<p class=\"note\">And %zu more, none larger than these.</p>\n",
                      outcome_count_findings(result) - result->findings.count);
    }
}

void section_findings(struct buffer *out, const struct report *report, const struct story *story)
{
    if (report->judgement->verdict <= VERDICT_PASS) {
        return;
    }
    buffer_append_text(out, "<section id=\"findings\"><h2>Findings</h2><p class=\"legend\">"
                            "<span><i class=\"call\"></i>a command, until its reply</span> "
                            "<span><i class=\"ttl\"></i>the TTL that it set</span></p>\n");
    enum check_id order[CHECK_COUNT] = {0};
    outcome_order_checks(report, order);
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (report->judgement->checks[order[i]].findings.count > 0) {
            write_check(out, report, story, order[i]);
        }
    }
    buffer_append_text(out, "</section>\n");
}
