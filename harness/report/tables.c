/* The page's tables: checks, nodes and steps. */
#include "harness/history/describe.h"
#include "harness/report/frame.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

enum {
    MOST_STEPS = 300
};

static void write_check(struct buffer *out, const struct report *report, enum check_id check)
{
    const struct check_result *result = &report->judgement->checks[check];
    const struct check_info *info = check_info(check);
    const struct outcome *outcome = outcome_of_check(report, check);
    if (result->findings.count > 0) {
        buffer_printf(out, "<tr><th><a href=\"#%s\">%s</a></th>", info->name, info->name);
    } else {
        buffer_printf(out, "<tr><th>%s</th>", info->name);
    }
    buffer_append_text(out, "<td>");
    frame_pill(out, outcome);
    if (outcome_count_findings(result) > 1) {
        buffer_append_text(out, "×");
        quantity_describe(out, UNIT_COUNT, (double)outcome_count_findings(result));
    }
    buffer_printf(out, "</td><td class=\"wide\">%s</td><td>", info->promise);
    if (result->verdict != VERDICT_NOT_EXERCISED) {
        buffer_printf(out, "<small>%s:</small> ", info->evidence);
        quantity_describe(out, UNIT_COUNT, (double)result->evidence);
    }
    buffer_append_text(out, "</td></tr>\n");
}

void section_checks(struct buffer *out, const struct report *report)
{
    enum check_id order[CHECK_COUNT];
    outcome_order_checks(report, order);
    frame_open_table(out, "checks", "Checks");
    buffer_append_text(out,
                       "<thead><tr><th>Check</th><th>Verdict</th>"
                       "<th class=\"wide\">What must hold</th><th>Evidence</th></tr></thead>\n");
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        write_check(out, report, order[i]);
    }
    frame_close_table(out);
}

static void write_settings(struct buffer *out, const struct history_node *node)
{
    buffer_append_text(out, "<details class=\"note\"><summary>Settings of ");
    markup_text(out, node->name);
    buffer_append_text(out, "</summary><pre>");
    ARRAY_EACH(setting, &node->config) {
        markup_text(out, setting->name);
        buffer_append_byte(out, ' ');
        markup_text(out, setting->value);
        buffer_append_byte(out, '\n');
    }
    buffer_append_text(
        out, "</pre><p>Lapse also sets its addresses, its folder, its log and its password, and "
             "keeps it in the foreground. All else is the server's default.</p></details>\n");
}

static void write_figure(struct buffer *out, const struct history *history,
                         const struct figures *figures, enum figure figure)
{
    buffer_printf(out, "<tr><th>%s</th>", figure_infos[figure].title);
    for (size_t node = 0; node < history->nodes.count; node++) {
        frame_open_cell(out, "", history->nodes.items[node].name);
        figure_describe(out, &figures[node], figure);
        buffer_append_text(out, "</td>");
    }
    buffer_append_text(out, "</tr>\n");
}

void section_nodes(struct buffer *out, const struct report *report)
{
    const struct history *history = report->history;
    size_t count = history->nodes.count;
    if (count == 0) {
        return;
    }
    struct figures figures[HISTORY_MAX_NODES];
    for (size_t node = 0; node < count; node++) {
        figures[node] = figures_of(history, (int)node, INT64_MIN);
    }
    struct buffer caveats = {0};
    figures_describe_caveats(&caveats, report, figures, count);
    frame_open_table(out, "nodes", "Nodes");
    markup_element(out, "caption", buffer_text(&caveats));
    buffer_free(&caveats);
    buffer_append_text(out, "<thead><tr><td></td>");
    ARRAY_EACH(node, &history->nodes) {
        markup_element(out, "th", node->name);
    }
    buffer_append_text(out, "</tr></thead>\n<tr><th>Server</th>");
    ARRAY_EACH(node, &history->nodes) {
        frame_open_cell(out, "", node->name);
        markup_text(out, *node->server != '\0' ? node->server : "-");
        buffer_append_text(out, "</td>");
    }
    buffer_append_text(out, "</tr>\n");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figure_is_known(figures, count, figure)) {
            write_figure(out, history, figures, figure);
        }
    }
    frame_close_table(out);
    ARRAY_EACH(node, &history->nodes) {
        if (node->config.count > 0) {
            write_settings(out, node);
        }
    }
}

static void write_step(struct buffer *out, const struct report_step *step)
{
    buffer_printf(out, "<tr%s><td class=\"tight\">", step->failed ? " class=\"failed\"" : "");
    describe_time(out, step->start);
    buffer_append_text(out, "</td><td class=\"number wide\">");
    if (step->line > 0) {
        buffer_printf(out, "%d", step->line);
    }
    buffer_append_text(out, "</td><td>");
    if (step->say != NULL) {
        markup_element(out, "p class=\"say\"", step->say);
    }
    markup_element(out, "code", step->action);
    buffer_append_text(out, "</td><td>");
    if (step->failed) {
        frame_pill(out, &(struct outcome){.title = "Failed", .tone = "bad"});
    } else if (step->was_excused) {
        frame_pill(out, &(struct outcome){.title = "Failed, as it may", .tone = "warning"});
    } else if (step->may_fail) {
        frame_pill(out, &(struct outcome){.title = "May fail", .tone = "quiet"});
    }
    markup_element(out, "code", step->result != NULL ? step->result : "");
    buffer_append_text(out, "</td></tr>\n");
}

void section_steps(struct buffer *out, const struct report *report)
{
    if (report->step_count == 0) {
        return;
    }
    frame_open_table(out, "steps", "Steps");
    buffer_append_text(out, "<thead><tr><th>Time</th><th class=\"number wide\">Line</th>"
                            "<th>Step</th><th>Result</th></tr></thead>\n");
    /* The last ones, as a run ends at the step that fails. */
    size_t first = report->step_count > MOST_STEPS ? report->step_count - MOST_STEPS : 0;
    if (first > 0) {
        buffer_printf(
            out, "<tr><td colspan=\"4\">result.json has the %zu earlier steps.</td></tr>\n", first);
    }
    for (size_t i = first; i < report->step_count; i++) {
        write_step(out, &report->steps[i]);
    }
    frame_close_table(out);
}
