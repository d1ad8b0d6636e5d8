/* report.html: one file, that loads nothing. */
#include <inttypes.h>

#include "harness/report/assets.h"
#include "harness/report/chart.h"
#include "harness/report/formats.h"
#include "harness/report/frame.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"
#include "harness/report/toll.h"

void section_summary(struct buffer *out, const struct report *report)
{
    struct buffer summary = {0};
    if (report->variant != NULL) {
        buffer_printf(&summary, "With %s: ", report->variant);
    }
    report_summarize(&summary, report);
    markup_element(out, "p class=\"summary\"", buffer_text(&summary));
    buffer_free(&summary);
    if (report->failure != NULL && report->judgement->verdict == VERDICT_VIOLATION) {
        markup_element(out, "p class=\"summary\"", report->failure);
    }
    if (report->about != NULL) {
        markup_element(out, "p class=\"about\"", report->about);
    }
}

static void write_fact(struct buffer *out, const char *name, enum unit unit, double amount)
{
    buffer_printf(out, "<div><dt>%s</dt><dd>", name);
    quantity_describe(out, unit, amount);
    buffer_append_text(out, "</dd></div>");
}

/* Frees `text`. */
static void write_phrase(struct buffer *out, const char *name, struct buffer *text,
                         const char *none)
{
    if (text->length > 0 || none != NULL) {
        buffer_printf(out, "<div><dt>%s</dt>", name);
        markup_element(out, "dd", text->length > 0 ? buffer_text(text) : none);
        buffer_append_text(out, "</div>");
    }
    buffer_free(text);
}

/* What the outcome rests on, and what it does not cover. */
static void write_scope(struct buffer *out, const struct report *report)
{
    struct buffer text = {0};
    buffer_append_text(out, "<dl id=\"scope\">");
    check_set_append(&text, report->forbidden, ", ");
    write_phrase(out, "Forbidden anomalies", &text, "none");
    quantity_describe(&text, UNIT_COUNT, (double)report->judgement->judged);
    buffer_append_text(&text, " of ");
    quantity_describe(&text, UNIT_COUNT, (double)report->history->operations.count);
    write_phrase(out, "Operations judged", &text, NULL);
    outcome_describe_unjudged(&text, report);
    write_phrase(out, "Not judged", &text, "every command was understood");
    outcome_describe_lacking(&text, report);
    write_phrase(out, "Unknown to the server", &text, NULL);
    for (enum toll_part part = 0;
         !toll_is_nil(&report->judgement->writes) && part < TOLL_PART_COUNT; part++) {
        toll_describe_part(&text, &report->judgement->writes, part);
        write_phrase(out, toll_titles[part], &text, NULL);
    }
    buffer_append_text(out, "</dl>");
}

static bool names_new_server(const struct history *history, size_t node)
{
    const char *server = history->nodes.items[node].server;
    for (size_t earlier = 0; earlier < node; earlier++) {
        if (strcmp(history->nodes.items[earlier].server, server) == 0) {
            return false;
        }
    }
    return *server != '\0';
}

static void write_servers(struct buffer *out, const struct report *report)
{
    struct buffer servers = {0};
    for (size_t node = 0; node < report->history->nodes.count; node++) {
        if (names_new_server(report->history, node)) {
            buffer_printf(&servers, "%s%s", servers.length > 0 ? ", " : "",
                          report->history->nodes.items[node].server);
        }
    }
    buffer_append_text(&servers, servers.length > 0 && report->is_simulated ? ", simulated" : "");
    write_phrase(out, "Server", &servers, NULL);
}

static void write_verdict(struct buffer *out, const struct report *report,
                          const struct story *story)
{
    frame_open(out, report->name, outcome_of(report), report->index_folder);
    section_summary(out, report);
    write_scope(out, report);
    buffer_append_text(out, "<dl>");
    write_servers(out, report);
    write_fact(out, "Length", UNIT_MICROSECONDS, (double)story->end - (double)story->start);
    write_fact(out, "Clients", UNIT_COUNT, (double)report->history->clients.count);
    if (report->has_seed) {
        buffer_printf(out, "<div><dt>Seed</dt><dd>%" PRIu64 "</dd></div>", report->seed);
    }
    if (report->command != NULL) {
        buffer_append_text(out, "<div><dt>Run it again</dt><dd>");
        markup_element(out, "code", report->command);
        buffer_append_text(out, "</dd></div>");
    }
    buffer_append_text(out, "</dl></header>\n");
}

static void write_charts(struct buffer *out, const struct story *story)
{
    struct curve curves[HISTORY_MAX_NODES];
    size_t count = story->history->nodes.count;
    for (size_t node = 0; node < count; node++) {
        curves[node] = (struct curve){story->history->nodes.items[node].name, story, (int)node, 0};
    }
    charts_write(out, curves, count, story, NULL);
}

void page_write(struct buffer *out, const struct report *report)
{
    struct story *story = story_new(report->history);
    struct rows rows = {.most_bytes = ROWS_MOST_BYTES};
    rows_choose(&rows, report);
    write_verdict(out, report, story);
    section_findings(out, report, story);
    section_timeline(out, &rows);
    section_checks(out, report);
    write_charts(out, story);
    section_nodes(out, report);
    section_steps(out, report);
    section_data(out, report, story, &rows);
    buffer_printf(out, "<script>%s</script>\n", report_script);
    frame_close(out);
    rows_free(&rows);
    story_free(story);
}
