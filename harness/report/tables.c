/* The page's tables: checks, nodes and steps. */
#include "harness/history/describe.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

enum {
    MOST_STEPS = 300
};

static void open_table(struct buffer *out, const char *id, const char *title)
{
    buffer_printf(out, "<section id=\"%s\"><h2>%s</h2><div class=\"scroll\"><table>\n", id, title);
}

static void close_table(struct buffer *out)
{
    buffer_append_text(out, "</table></div></section>\n");
}

void append_pill(struct buffer *out, const char *tone, const char *text)
{
    buffer_printf(out, "<span class=\"pill %s\">%s</span> ", tone, text);
}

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
    buffer_append_text(out, "<td class=\"tight\">");
    append_pill(out, outcome->tone, outcome->title);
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
    open_table(out, "checks", "Checks");
    buffer_append_text(out,
                       "<thead><tr><th>Check</th><th>Verdict</th>"
                       "<th class=\"wide\">What must hold</th><th>Evidence</th></tr></thead>\n");
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        write_check(out, report, order[i]);
    }
    close_table(out);
}

void append_figure_titles(struct buffer *out, const struct figures *all, size_t count)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figure_is_known(all, count, figure)) {
            markup_element(out, "th class=\"number\"", figure_infos[figure].title);
        }
    }
}

void append_figure_cells(struct buffer *out, const struct figures *all, size_t count, size_t row)
{
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figure_is_known(all, count, figure)) {
            buffer_append_text(out, "<td class=\"number\">");
            figure_describe(out, &all[row], figure);
            buffer_append_text(out, "</td>");
        }
    }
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
    buffer_append_text(out, "</pre></details>\n");
}

void section_nodes(struct buffer *out, const struct history *history)
{
    size_t count = history->nodes.count;
    if (count == 0) {
        return;
    }
    struct figures figures[HISTORY_MAX_NODES];
    for (size_t node = 0; node < count; node++) {
        figures[node] = figures_of(history, (int)node);
    }
    open_table(out, "nodes", "Nodes");
    buffer_append_text(out, "<thead><tr><th>Node</th><th>Server</th>");
    append_figure_titles(out, figures, count);
    buffer_append_text(out, "</tr></thead>\n");
    for (size_t node = 0; node < count; node++) {
        buffer_append_text(out, "<tr>");
        markup_element(out, "th", history->nodes.items[node].name);
        markup_element(out, "td class=\"tight\"", history->nodes.items[node].server);
        append_figure_cells(out, figures, count, node);
        buffer_append_text(out, "</tr>\n");
    }
    buffer_append_text(out, "</table></div>");
    ARRAY_EACH(node, &history->nodes) {
        if (node->config.count > 0) {
            write_settings(out, node);
        }
    }
    buffer_append_text(out, "</section>\n");
}

static void write_step(struct buffer *out, const struct report_step *step)
{
    buffer_printf(out, "<tr%s><td class=\"number\">", step->failed ? " class=\"failed\"" : "");
    describe_time(out, step->start);
    buffer_append_text(out, "</td><td class=\"number\">");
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
        append_pill(out, "bad", "Failed");
    }
    markup_element(out, "code", step->result != NULL ? step->result : "");
    buffer_append_text(out, "</td></tr>\n");
}

void section_steps(struct buffer *out, const struct report *report)
{
    if (report->step_count == 0) {
        return;
    }
    open_table(out, "steps", "Steps");
    buffer_append_text(out,
                       "<thead><tr><th class=\"number\">Time</th><th class=\"number\">Line</th>"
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
    close_table(out);
}
