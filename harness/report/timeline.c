/* The whole run at a glance: findings, nodes and clients on one axis, then the faults in words. */
#include "harness/history/describe.h"
#include "harness/report/lanes.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

enum {
    MOST_CLIENT_LANES = 16, /* the last one takes all the remaining clients */
    MOST_FAULTS_LISTED = 120,
};

/* In a column with several operations, the worst shows. */
enum answer {
    ANSWER_NONE,
    ANSWER_REPLY,
    ANSWER_ERROR,
    ANSWER_MISSING,
    ANSWER_COUNT,
};

static const char *const answer_classes[ANSWER_COUNT] = {
    [ANSWER_REPLY] = "answered",
    [ANSWER_ERROR] = "refused",
    [ANSWER_MISSING] = "unanswered",
};

static enum answer answer_of(const struct history_operation *operation)
{
    if (operation->end == TIME_NEVER) {
        return ANSWER_MISSING;
    }
    bool is_error = operation->reply != NULL && operation->reply->type == RESP_ERROR;
    return is_error ? ANSWER_ERROR : ANSWER_REPLY;
}

static void mark_operation(uint8_t *columns, const struct axis *axis,
                           const struct history_operation *operation)
{
    uint8_t answer = (uint8_t)answer_of(operation);
    int first = axis_column(axis, operation->start);
    int last = answer == ANSWER_MISSING ? first : axis_column(axis, operation->end);
    for (int column = first; column <= last; column++) {
        columns[column] = MAX(columns[column], answer);
    }
}

static void draw_answers(struct buffer *out, const uint8_t *columns, enum answer answer)
{
    if (memchr(columns, (int)answer, AXIS_COLUMNS) == NULL) {
        return;
    }
    buffer_printf(out, "<path class=\"%s\" d=\"", answer_classes[answer]);
    for (int first = 0, end = 0; first < AXIS_COLUMNS; first = end) {
        while (end < AXIS_COLUMNS && columns[end] == columns[first]) {
            end++;
        }
        if (columns[first] == answer) {
            buffer_printf(out, "M%d 1H%d", first, end);
        }
    }
    buffer_append_text(out, "\"/>");
}

static void draw_client(const struct lanes *lanes, const char *name, const uint8_t *columns)
{
    lane_open(lanes, "client", name);
    buffer_printf(lanes->out, "<svg viewBox=\"0 0 %d 2\" preserveAspectRatio=\"none\">",
                  AXIS_COLUMNS);
    for (enum answer answer = ANSWER_REPLY; answer < ANSWER_COUNT; answer++) {
        draw_answers(lanes->out, columns, answer);
    }
    buffer_append_text(lanes->out, "</svg>");
    lane_close(lanes);
}

static void draw_clients(const struct lanes *lanes)
{
    const struct history *history = lanes->story->history;
    uint8_t columns[MOST_CLIENT_LANES][AXIS_COLUMNS] = {0};
    ARRAY_EACH(operation, &history->operations) {
        mark_operation(columns[MIN(operation->client, MOST_CLIENT_LANES - 1)], &lanes->axis,
                       operation);
    }
    size_t count = history->clients.count;
    size_t named = count > MOST_CLIENT_LANES ? MOST_CLIENT_LANES - 1 : count;
    for (size_t client = 0; client < named; client++) {
        draw_client(lanes, history->clients.items[client].name, columns[client]);
    }
    if (named < count) {
        char *name = text_format("%zu others", count - named);
        draw_client(lanes, name, columns[named]);
        free(name);
    }
}

static void draw_findings(const struct lanes *lanes, const struct report *report,
                          enum check_id check)
{
    const struct check_result *result = &report->judgement->checks[check];
    struct buffer *out = lanes->out;
    lane_open(lanes, "found", check_info(check)->name);
    buffer_append_text(out, "<svg>");
    /* Backwards, so that the worst lies on top. */
    for (size_t i = result->findings.count; i-- > 0;) {
        const struct finding *finding = &result->findings.items[i];
        buffer_printf(out, "<a href=\"#%s-%zu\"><rect class=\"%s\"", check_info(check)->name, i + 1,
                      outcome_of_verdict(report, check, finding->verdict)->tone);
        lane_place(lanes, finding->start, finding->end);
        buffer_append_byte(out, '>');
        markup_element(out, "title", finding->sentence);
        buffer_append_text(out, "</rect></a>");
    }
    buffer_append_text(out, "</svg>");
    lane_close(lanes);
}

static void list_faults(struct buffer *out, const struct story *story)
{
    buffer_append_text(out, "<ul class=\"events\">\n");
    for (size_t i = 0; i < MIN(story->faults.count, MOST_FAULTS_LISTED); i++) {
        buffer_append_text(out, "<li><time>");
        describe_time(out, story->history->events.items[story->faults.items[i]].start);
        buffer_append_text(out, "</time><span>");
        lanes_mention_fault(out, story, story->faults.items[i]);
        buffer_append_text(out, "</span></li>\n");
    }
    buffer_append_text(out, "</ul>\n");
    if (story->faults.count > MOST_FAULTS_LISTED) {
        buffer_printf(out, "<p class=\"note\">The history holds %zu more.</p>\n",
                      story->faults.count - MOST_FAULTS_LISTED);
    }
}

void section_timeline(struct buffer *out, const struct report *report, const struct story *story)
{
    if (story->history->nodes.count == 0) {
        return;
    }
    struct lanes lanes = {out, story, axis_over(story->start, story->end, 0)};
    buffer_append_text(
        out, "<section id=\"timeline\"><h2>Timeline</h2>"
             "<p class=\"legend\">Commands: <span><i class=\"answered\"></i>answered</span> "
             "<span><i class=\"refused\"></i>error</span> "
             "<span><i class=\"unanswered\"></i>no reply</span></p>\n");
    lanes_open(&lanes);
    for (int node = NO_NODE; node < (int)story->history->nodes.count; node++) {
        lanes_draw_node(&lanes, node);
    }
    draw_clients(&lanes);
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (report->judgement->checks[check].findings.count > 0) {
            draw_findings(&lanes, report, check);
        }
    }
    lanes_close(&lanes);
    list_faults(out, story);
    buffer_append_text(out, "</section>\n");
}
