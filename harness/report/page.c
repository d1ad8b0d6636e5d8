/* report.html: one file, with no script, that loads nothing. */
#include <inttypes.h>

#include "base/version.h"
#include "harness/report/chart.h"
#include "harness/report/formats.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

void section_head(struct buffer *out, const char *name, const char *outcome)
{
    buffer_append_text(out,
                       "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" "
                       "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    buffer_printf(out, "<title>%s: ", outcome);
    markup_text(out, name);
    buffer_append_text(out, "</title>\n");
    section_style(out);
    buffer_append_text(out, "</head><body><main>\n");
}

void section_foot(struct buffer *out)
{
    buffer_append_text(out, "<footer>Written by Lapse " LAPSE_VERSION ". An <b>anomaly</b> is a "
                            "surprise that a named fault explains. A <b>violation</b> is one that "
                            "nothing does.</footer>\n</main></body></html>\n");
}

void section_open_verdict(struct buffer *out, const struct report *report)
{
    const struct outcome *outcome = outcome_of(report);
    buffer_printf(out, "<header class=\"%s\"><h1><b>%s</b> ", outcome->tone, outcome->title);
    markup_text(out, report->name);
    buffer_append_text(out, "</h1>\n");
    struct buffer summary = {0};
    if (report->variant != NULL) {
        buffer_printf(&summary, "With %s: ", report->variant);
    }
    outcome_summarize(&summary, report);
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
    if (servers.length > 0) {
        buffer_append_text(&servers, report->is_simulated ? ", simulated" : "");
        buffer_append_text(out, "<div><dt>Server</dt>");
        markup_element(out, "dd", buffer_text(&servers));
        buffer_append_text(out, "</div>");
    }
    buffer_free(&servers);
}

static void write_verdict(struct buffer *out, const struct report *report,
                          const struct story *story)
{
    section_open_verdict(out, report);
    buffer_append_text(out, "<dl>");
    write_servers(out, report);
    write_fact(out, "Length", UNIT_MICROSECONDS, (double)story->end - (double)story->start);
    write_fact(out, "Operations", UNIT_COUNT, (double)report->history->operations.count);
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
        curves[node] = (struct curve){story->history->nodes.items[node].name, story, (int)node};
    }
    charts_write(out, curves, count, story);
}

void page_write(struct buffer *out, const struct report *report)
{
    struct story *story = story_new(report->history);
    section_head(out, report->name, outcome_of(report)->title);
    write_verdict(out, report, story);
    section_timeline(out, report, story);
    section_findings(out, report, story);
    section_checks(out, report);
    write_charts(out, story);
    section_nodes(out, report->history);
    section_steps(out, report);
    section_foot(out);
    story_free(story);
}
