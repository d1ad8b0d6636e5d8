#include "harness/report/chart.h"

#include <math.h>

#include "harness/report/axis.h"
#include "harness/report/markup.h"

enum {
    COLOURS = 8, /* the style sheet's classes c0 to c7, and d0 to d2 */
    DASHES = 3,
    HEIGHT = 1000, /* of the plot, in its own coordinates */
    TIME_MARKS = 6,
    VALUE_MARKS = 4,
};

/* A curve thinned to the highest reading in each column, so that no spike is lost. */
struct trace {
    int64_t values[AXIS_COLUMNS]; /* -1 where there is none */
    bool was_down[AXIS_COLUMNS];
    bool is_empty;
};

struct chart {
    const struct metric_info *info;
    struct axis axis;
    const struct curve *curves;
    struct trace *traces;
    size_t count;
    bool is_aligned;
    int64_t highest; /* -1 while there are no readings */
};

static void mark_downtime(struct trace *trace, const struct axis *axis, const struct spans *roles,
                          int64_t origin)
{
    ARRAY_EACH(span, &roles->list) {
        if (span->role == ROLE_DOWN) {
            trace->was_down[axis_column(axis, span->start - origin)] = true;
        }
    }
}

static void trace_node(struct chart *chart, size_t index, enum metric metric, int node)
{
    const struct story *story = chart->curves[index].story;
    struct trace *trace = &chart->traces[index];
    int64_t origin = chart->curves[index].origin;
    struct readings readings =
        metric_read(metric, story->history, node, origin + (int64_t)chart->axis.start);
    *trace = (struct trace){.is_empty = readings.list.count == 0};
    memset(trace->values, -1, sizeof trace->values);
    ARRAY_EACH(reading, &readings.list) {
        int64_t *value = &trace->values[axis_column(&chart->axis, reading->time - origin)];
        *value = MAX(*value, reading->value);
        chart->highest = MAX(chart->highest, reading->value);
    }
    mark_downtime(trace, &chart->axis, &story->strips[node][STRIP_ROLE], origin);
    ARRAY_FREE(&readings.list);
}

static void trace_curve(struct chart *chart, size_t index, enum metric metric)
{
    const struct curve *curve = &chart->curves[index];
    chart->traces[index].is_empty = true;
    for (int node = 0; node < (int)curve->story->history->nodes.count; node++) {
        if (node == curve->node || (curve->node == NO_NODE && chart->traces[index].is_empty)) {
            trace_node(chart, index, metric, node);
        }
    }
}

static void open_path(struct buffer *out, size_t index)
{
    buffer_printf(out, "<path class=\"curve c%zu d%zu\" d=\"", index % COLOURS, index % DASHES);
}

void chart_swatch(struct buffer *out, size_t index)
{
    buffer_append_text(out, "<svg class=\"swatch\" aria-hidden=\"true\">");
    open_path(out, index);
    buffer_append_text(out, "M1 5H23\"/></svg>");
}

/* The line breaks where the node went down. "h0" makes a lone reading show as a dot. */
static void draw_trace(struct buffer *out, const struct trace *trace, size_t index, double top)
{
    open_path(out, index);
    bool is_joined = false;
    for (int column = 0; column < AXIS_COLUMNS; column++) {
        if (trace->values[column] >= 0) {
            double y = HEIGHT - HEIGHT * (double)trace->values[column] / top;
            buffer_printf(out, is_joined ? "L%d %.0f" : "M%d %.0fh0", column, y);
            is_joined = true;
        }
        is_joined &= !trace->was_down[column];
    }
    buffer_append_text(out, "\"/>");
}

/* Returns the value at the top edge. */
static double draw_values(struct buffer *out, const struct chart *chart)
{
    double highest = fmax((double)chart->highest, 1);
    struct scale scale = scale_for(chart->info->unit, 0, highest, VALUE_MARKS);
    int steps = (int)ceil(highest / scale.step);
    for (int i = 0; i <= steps; i++) {
        double y = 100 - 100.0 * i / steps;
        buffer_printf(out,
                      "<line class=\"rule\" x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>"
                      "<text class=\"amount\" x=\"-6\" y=\"%.1f%%\">",
                      y, y, y);
        scale_label(out, &scale, i * scale.step);
        buffer_append_text(out, "</text>");
    }
    return steps * scale.step;
}

static void draw_faults(struct buffer *out, const struct axis *axis, const struct story *story)
{
    double drawn_to = -INFINITY;
    ARRAY_EACH(fault, &story->faults) {
        double percent = axis_percent(axis, story->history->events.items[*fault].start);
        if (percent >= drawn_to + 1) {
            axis_draw_line(out, "moment", percent);
            drawn_to = percent;
        }
    }
}

static void write_legend(struct buffer *out, const struct chart *chart)
{
    buffer_append_text(out, "<p class=\"legend\">");
    for (size_t i = 0; i < chart->count; i++) {
        if (!chart->traces[i].is_empty) {
            buffer_append_text(out, "<span>");
            chart_swatch(out, i);
            markup_text(out, chart->curves[i].name);
            buffer_append_text(out, "</span> ");
        }
    }
    buffer_append_text(out, "</p>");
}

static void write_chart(struct buffer *out, const struct chart *chart, const struct story *marked)
{
    buffer_printf(out,
                  "<figure><figcaption>%s <small>%s</small></figcaption>"
                  "<svg class=\"plot\" role=\"img\" aria-label=\"%s over time\">",
                  chart->info->title, chart->info->meaning, chart->info->title);
    axis_draw(out, &chart->axis, TIME_MARKS);
    double top = draw_values(out, chart);
    if (marked != NULL) {
        draw_faults(out, &chart->axis, marked);
    } else if (chart->is_aligned) {
        axis_draw_line(out, "moment", axis_percent(&chart->axis, 0));
    }
    buffer_printf(out, "<svg viewBox=\"-.5 0 %d %d\" preserveAspectRatio=\"none\">", AXIS_COLUMNS,
                  HEIGHT);
    for (size_t i = 0; i < chart->count; i++) {
        if (!chart->traces[i].is_empty) {
            draw_trace(out, &chart->traces[i], i, top);
        }
    }
    buffer_append_text(out, "</svg></svg>");
    write_legend(out, chart);
    buffer_append_text(out, "</figure>\n");
}

/* Aligned curves show only a little of what came before. */
static struct axis axis_of(const struct curve *curves, size_t count, bool is_aligned)
{
    int64_t start = curves[0].story->start - curves[0].origin;
    int64_t end = curves[0].story->end - curves[0].origin;
    for (size_t i = 1; i < count; i++) {
        start = MIN(start, curves[i].story->start - curves[i].origin);
        end = MAX(end, curves[i].story->end - curves[i].origin);
    }
    return axis_over(is_aligned ? MAX(start, -end / 8) : start, end);
}

void charts_write(struct buffer *out, const struct curve *curves, size_t count,
                  const struct story *marked, const char *moment)
{
    if (count == 0) {
        return;
    }
    struct chart chart = {.axis = axis_of(curves, count, moment != NULL),
                          .curves = curves,
                          .count = count,
                          .is_aligned = moment != NULL};
    chart.traces = allocate_zeroed(count, sizeof *chart.traces);
    struct buffer notes = {0};
    if (moment != NULL) {
        buffer_printf(&notes, "Time 0 is %s. ", moment);
    }
    buffer_append_text(out, "<section id=\"charts\"><h2>Charts</h2><div class=\"charts\">\n");
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        chart.info = &metric_infos[metric];
        chart.highest = -1;
        for (size_t i = 0; i < count; i++) {
            trace_curve(&chart, i, metric);
        }
        if (chart.highest >= 0) {
            write_chart(out, &chart, marked);
        } else {
            buffer_printf(&notes, "%s: no chart, as %s. ", chart.info->title, chart.info->absence);
        }
    }
    bool has_faults = marked != NULL && marked->faults.count > 0;
    buffer_printf(out, "</div><p class=\"note\">%s%s</p></section>\n",
                  has_faults ? "Dotted upright lines are faults. " : "", buffer_text(&notes));
    buffer_free(&notes);
    free(chart.traces);
}
