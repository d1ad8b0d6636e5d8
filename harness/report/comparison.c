/* The variants of one scenario side by side, as a page and as a table for the terminal. */
#include "base/words.h"
#include "harness/report/chart.h"
#include "harness/report/formats.h"
#include "harness/report/markup.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

static const char *variant_name(const struct report *report)
{
    return report->variant != NULL ? report->variant : report->name;
}

/* As with the curves, each figure is that of the first node that has it. */
static struct figures leading_figures(const struct history *history)
{
    struct figures leading = figures_of(history, 0);
    for (int node = 1; node < (int)history->nodes.count; node++) {
        struct figures figures = figures_of(history, node);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (leading.values[figure] < 0) {
                leading.values[figure] = figures.values[figure];
            }
        }
    }
    return leading;
}

static struct figures *figures_of_all(const struct report *reports, size_t count)
{
    struct figures *all = allocate_zeroed(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = leading_figures(reports[i].history);
    }
    return all;
}

/* Encoded so that no name can turn the path into a scheme, a query or another host. */
static void append_link(struct buffer *out, const char *folder)
{
    buffer_append_text(out, "<a href=\"./");
    for (const char *next = folder; *next != '\0'; next++) {
        char letter = ascii_lower(*next);
        bool is_plain = (letter >= 'a' && letter <= 'z') || strchr("0123456789-_./", *next) != NULL;
        buffer_printf(out, is_plain ? "%c" : "%%%02X", (unsigned char)*next);
    }
    buffer_append_text(out, "/report.html\">");
}

static void write_table(struct buffer *out, const struct report *reports,
                        const char *const *folders, size_t count)
{
    struct figures *all = figures_of_all(reports, count);
    buffer_append_text(out, "<section id=\"variants\"><h2>Variants</h2><div class=\"scroll\">"
                            "<table>\n<thead><tr><th>Variant</th><th>Outcome</th>");
    append_figure_titles(out, all, count);
    buffer_append_text(out, "</tr></thead>\n");
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(out, "<tr><th>");
        chart_swatch(out, i);
        append_link(out, folders[i]);
        markup_text(out, variant_name(&reports[i]));
        buffer_append_text(out, "</a></th><td>");
        append_pill(out, outcome_of(&reports[i])->tone, outcome_of(&reports[i])->title);
        buffer_append_text(out, "</td>");
        append_figure_cells(out, all, count, i);
        buffer_append_text(out, "</tr>\n");
    }
    buffer_append_text(out, "</table></div><p class=\"note\">Figures and curves are those of the "
                            "first node; lag is that of the first replica. Held keys have expired "
                            "and are still stored.</p></section>\n");
    free(all);
}

static void write_charts(struct buffer *out, const struct report *reports, size_t count)
{
    struct story **stories = allocate_zeroed(count, sizeof *stories);
    struct curve *curves = allocate_zeroed(count, sizeof *curves);
    for (size_t i = 0; i < count; i++) {
        stories[i] = story_new(reports[i].history);
        curves[i] = (struct curve){variant_name(&reports[i]), stories[i], NO_NODE};
    }
    charts_write(out, curves, count, NULL);
    for (size_t i = 0; i < count; i++) {
        story_free(stories[i]);
    }
    free(curves);
    free(stories);
}

void page_write_comparison(struct buffer *out, const struct report *reports,
                           const char *const *folders, size_t count)
{
    struct report worst = *outcome_worst(reports, count);
    if (worst.failure == NULL && worst.judgement->verdict <= VERDICT_PASS) {
        worst.variant = "every variant";
    }
    section_head(out, worst.name, outcome_of(&worst)->title);
    section_open_verdict(out, &worst);
    buffer_append_text(out, "</header>\n");
    write_table(out, reports, folders, count);
    write_charts(out, reports, count);
    section_foot(out);
}

/* The terminal has room for these. */
static const enum figure brief_figures[] = {FIGURE_KEYS_END, FIGURE_HELD_END, FIGURE_MEMORY_END,
                                            FIGURE_LATENCY_MAX};

enum {
    NAME_COLUMNS = 2,
    COLUMNS = NAME_COLUMNS + COUNT_OF(brief_figures),
};

struct row {
    struct buffer cells[COLUMNS];
};

/* In characters, which is near enough for names. */
static int width_of(const struct buffer *cell)
{
    int width = 0;
    for (size_t i = 0; i < cell->length; i++) {
        width += (cell->data[i] & 0xc0) != 0x80;
    }
    return width;
}

static void print_rows(struct buffer *out, struct row *rows, size_t count)
{
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < count * COLUMNS; i++) {
        int width = width_of(&rows[i / COLUMNS].cells[i % COLUMNS]);
        widths[i % COLUMNS] = MAX(widths[i % COLUMNS], width);
    }
    for (size_t i = 0; i < count * COLUMNS; i++) {
        size_t column = i % COLUMNS;
        struct buffer *cell = &rows[i / COLUMNS].cells[column];
        int padding = widths[column] - width_of(cell);
        bool is_name = column < NAME_COLUMNS;
        buffer_printf(out, "  %*s%s%*s%s", is_name ? 0 : padding, "", buffer_text(cell),
                      is_name ? padding : 0, "", column == COLUMNS - 1 ? "\n" : "");
        buffer_free(cell);
    }
}

void report_describe_comparison(struct buffer *out, const struct report *reports, size_t count)
{
    struct figures *all = figures_of_all(reports, count);
    struct row *rows = allocate_zeroed(count + 1, sizeof *rows);
    buffer_append_text(&rows[0].cells[0], "Variant");
    buffer_append_text(&rows[0].cells[1], "Outcome");
    for (size_t i = 0; i < COUNT_OF(brief_figures); i++) {
        buffer_append_text(&rows[0].cells[NAME_COLUMNS + i], figure_infos[brief_figures[i]].title);
    }
    for (size_t variant = 0; variant < count; variant++) {
        struct buffer *cells = rows[variant + 1].cells;
        append_printable(&cells[0], slice_of(variant_name(&reports[variant])));
        buffer_append_text(&cells[1], outcome_of(&reports[variant])->title);
        for (size_t i = 0; i < COUNT_OF(brief_figures); i++) {
            figure_describe(&cells[NAME_COLUMNS + i], &all[variant], brief_figures[i]);
        }
    }
    print_rows(out, rows, count + 1);
    free(rows);
    free(all);
}
