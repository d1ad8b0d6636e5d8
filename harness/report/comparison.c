/* The variants of one scenario side by side, as a page and as a table for the terminal. */
#include "base/words.h"
#include "harness/cli/text_table.h"
#include "harness/report/chart.h"
#include "harness/report/formats.h"
#include "harness/report/frame.h"
#include "harness/report/markup.h"
#include "harness/report/sections.h"
#include "harness/report/toll.h"

static const enum figure compared_figures[] = {
    FIGURE_FREED,    FIGURE_HELD_PEAK, FIGURE_LATENCY_P99, FIGURE_LATENCY_MAX,
    FIGURE_LAG_PEAK, FIGURE_KEYS_END,  FIGURE_MEMORY_END,
};

struct comparison {
    size_t count;
    struct story **stories;
    struct curve *curves; /* each with the moment from which its figures count */
    struct figures *figures;
    bool has_toll;
    const char *moment; /* what happened then, or NULL if they count from the start */
};

static const char *variant_name(const struct report *report)
{
    return report->variant != NULL ? report->variant : report->name;
}

static bool find_mass_expiry(const struct story *story, int64_t *time)
{
    struct mass_expiry expiry;
    for (int node = 0; node < (int)story->history->nodes.count; node++) {
        if (mass_expiry_find(&expiry, story->history, node)) {
            *time = expiry.start;
            return true;
        }
    }
    return false;
}

static bool find_first_fault(const struct story *story, int64_t *time)
{
    ARRAY_EACH(fault, &story->faults) {
        const struct history_event *event = &story->history->events.items[*fault];
        if (event->kind != EVENT_UNRECORDED && event->start > story->start) {
            *time = event->start;
            return true;
        }
    }
    return false;
}

/* Loading takes each variant another time, so they are aligned at the first of these moments that
 * all of them have. */
static void align(struct comparison *comparison)
{
    static const struct {
        bool (*find)(const struct story *story, int64_t *time);
        const char *phrase;
    } moments[] = {
        {find_mass_expiry, "when the keys began to fall due"},
        {find_first_fault, "the first fault"},
    };
    for (size_t kind = 0; kind < COUNT_OF(moments); kind++) {
        size_t i = 0;
        while (i < comparison->count &&
               moments[kind].find(comparison->stories[i], &comparison->curves[i].origin)) {
            i++;
        }
        if (i == comparison->count) {
            comparison->moment = moments[kind].phrase;
            return;
        }
    }
    for (size_t i = 0; i < comparison->count; i++) {
        comparison->curves[i].origin = 0;
    }
}

/* As with the curves, each figure is that of the first node that has it; but lag is the worst. */
static struct figures leading_figures(const struct history *history, int64_t since)
{
    struct figures leading = figures_of(history, 0, since);
    for (int node = 1; node < (int)history->nodes.count; node++) {
        struct figures figures = figures_of(history, node, since);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (leading.values[figure] < 0 ||
                (figure == FIGURE_LAG_PEAK && figures.values[figure] > leading.values[figure])) {
                leading.values[figure] = figures.values[figure];
                leading.limits[figure] = figures.limits[figure];
            }
        }
    }
    return leading;
}

static struct comparison comparison_of(const struct report *reports, size_t count)
{
    struct comparison comparison = {
        .count = count,
        .stories = allocate_zeroed(count, sizeof *comparison.stories),
        .curves = allocate_zeroed(count, sizeof *comparison.curves),
        .figures = allocate_zeroed(count, sizeof *comparison.figures),
    };
    for (size_t i = 0; i < count; i++) {
        comparison.has_toll |= !toll_is_nil(&reports[i].judgement->writes);
        comparison.stories[i] = story_new(reports[i].history);
        comparison.curves[i] =
            (struct curve){variant_name(&reports[i]), comparison.stories[i], NO_NODE, 0};
    }
    align(&comparison);
    for (size_t i = 0; i < count; i++) {
        comparison.figures[i] = leading_figures(reports[i].history, comparison.curves[i].origin);
    }
    return comparison;
}

static void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        story_free(comparison->stories[i]);
    }
    free(comparison->stories);
    free(comparison->curves);
    free(comparison->figures);
}

static bool is_shown(const struct comparison *comparison, enum figure figure)
{
    return figure_is_known(comparison->figures, comparison->count, figure);
}

/* Whether another variant surely did at least twice as well. */
static bool stands_out(const struct comparison *comparison, size_t variant, enum figure figure)
{
    for (size_t i = 0; i < comparison->count; i++) {
        const struct figures *other = &comparison->figures[i];
        int64_t value = comparison->figures[variant].values[figure];
        int64_t best = other->limits[figure];
        if (best >= 0 && value > best && value / 2 >= best) {
            return true;
        }
    }
    return false;
}

static void describe_notes(struct buffer *out, const struct comparison *comparison,
                           const struct report *report)
{
    buffer_printf(
        out, "Figures count from %s. They are the first node's, and the worst replica's lag.\n",
        comparison->moment != NULL ? comparison->moment : "the start");
    figures_describe_caveats(out, report, comparison->figures, comparison->count);
}

static void write_row(struct buffer *out, const struct comparison *comparison, size_t variant,
                      const struct report *report, const char *folder)
{
    buffer_append_text(out, "<tr><th>");
    chart_swatch(out, variant);
    frame_open_link(out, folder);
    markup_text(out, variant_name(report));
    buffer_append_text(out, "</a></th>");
    frame_open_cell(out, "", "Outcome");
    frame_pill(out, outcome_of(report));
    buffer_append_text(out, "<small>");
    check_set_append(out, report_checks_shown(report), ", ");
    buffer_append_text(out, "</small></td>");
    for (enum toll_part part = 0; comparison->has_toll && part < TOLL_PART_COUNT; part++) {
        frame_open_cell(out, "number", toll_titles[part]);
        toll_describe_part(out, &report->judgement->writes, part);
        buffer_append_text(out, "</td>");
    }
    for (size_t i = 0; i < COUNT_OF(compared_figures); i++) {
        enum figure figure = compared_figures[i];
        if (is_shown(comparison, figure)) {
            bool is_marked = stands_out(comparison, variant, figure);
            frame_open_cell(out, "number", figure_infos[figure].title);
            buffer_append_text(out, is_marked ? "<mark>" : "");
            figure_describe(out, &comparison->figures[variant], figure);
            buffer_append_text(out, is_marked ? "</mark></td>" : "</td>");
        }
    }
    buffer_append_text(out, "</tr>\n");
}

static void write_table(struct buffer *out, const struct comparison *comparison,
                        const struct report *reports, const char *const *folders)
{
    frame_open_table(out, "variants", "Variants");
    struct buffer notes = {0};
    buffer_append_text(&notes, "A marked figure is at least twice the best. ");
    describe_notes(&notes, comparison, reports);
    markup_element(out, "caption", buffer_text(&notes));
    buffer_free(&notes);
    buffer_append_text(out, "<thead><tr><th>Variant</th><th>Outcome</th>");
    for (enum toll_part part = 0; comparison->has_toll && part < TOLL_PART_COUNT; part++) {
        markup_element(out, "th class=\"number\"", toll_titles[part]);
    }
    for (size_t i = 0; i < COUNT_OF(compared_figures); i++) {
        if (is_shown(comparison, compared_figures[i])) {
            markup_element(out, "th class=\"number\"", figure_infos[compared_figures[i]].title);
        }
    }
    buffer_append_text(out, "</tr></thead>\n");
    for (size_t i = 0; i < comparison->count; i++) {
        write_row(out, comparison, i, &reports[i], folders[i]);
    }
    frame_close_table(out);
}

void page_write_comparison(struct buffer *out, const struct report *reports,
                           const char *const *folders, size_t count, const char *index_folder)
{
    struct comparison comparison = comparison_of(reports, count);
    struct report worst = *outcome_worst(reports, count);
    if (worst.failure == NULL && worst.judgement->verdict <= VERDICT_PASS &&
        report_exit_status(&worst) == 0) {
        worst.variant = "every variant";
    }
    frame_open(out, worst.name, outcome_of(&worst), index_folder);
    section_summary(out, &worst);
    buffer_append_text(out, "</header>\n");
    write_table(out, &comparison, reports, folders);
    charts_write(out, comparison.curves, count, NULL, comparison.moment);
    frame_close(out);
    comparison_free(&comparison);
}

void report_describe_comparison(struct buffer *out, const struct report *reports, size_t count)
{
    struct comparison comparison = comparison_of(reports, count);
    /* A row for each figure, as a terminal is narrow and variants are few. */
    struct text_table table = {.columns = 1 + count, .indent = "  "};
    buffer_append_text(text_table_cell(&table), "Variant");
    for (size_t i = 0; i < count; i++) {
        append_printable(text_table_cell(&table), slice_of(variant_name(&reports[i])));
    }
    buffer_append_text(text_table_cell(&table), "Outcome");
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(text_table_cell(&table), outcome_of(&reports[i])->title);
    }
    for (enum toll_part part = 0; comparison.has_toll && part < TOLL_PART_COUNT; part++) {
        buffer_append_text(text_table_cell(&table), toll_titles[part]);
        for (size_t i = 0; i < count; i++) {
            toll_describe_part(text_table_cell(&table), &reports[i].judgement->writes, part);
        }
    }
    for (size_t row = 0; row < COUNT_OF(compared_figures); row++) {
        enum figure figure = compared_figures[row];
        if (is_shown(&comparison, figure)) {
            buffer_append_text(text_table_cell(&table), figure_infos[figure].title);
            for (size_t i = 0; i < count; i++) {
                figure_describe(text_table_cell(&table), &comparison.figures[i], figure);
            }
        }
    }
    text_table_finish(&table, out);
    describe_notes(out, &comparison, reports);
    comparison_free(&comparison);
}
