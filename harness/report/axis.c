#include "harness/report/axis.h"

#include <math.h>

#include "harness/report/quantity.h"

struct axis axis_over(int64_t start, int64_t end)
{
    /* Far from zero, a double cannot tell microseconds apart. */
    double length = fmax((double)end - (double)start, fmax(10, fabs((double)end) * 1e-12));
    return (struct axis){(double)start, (double)start + length};
}

static double percent_of(const struct axis *axis, double time)
{
    return fmin(fmax(100 * (time - axis->start) / (axis->end - axis->start), 0), 100);
}

double axis_percent(const struct axis *axis, int64_t time)
{
    return percent_of(axis, (double)time);
}

int axis_column(const struct axis *axis, int64_t time)
{
    int column = (int)(axis_percent(axis, time) * AXIS_COLUMNS / 100);
    return MIN(column, AXIS_COLUMNS - 1);
}

void axis_draw_line(struct buffer *out, const char *class, double percent)
{
    buffer_printf(out, "<line class=\"%s\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>", class,
                  percent, percent);
}

void axis_draw(struct buffer *out, const struct axis *axis, int marks)
{
    struct scale scale = scale_for(UNIT_MICROSECONDS, axis->start, axis->end, marks);
    double first = ceil(axis->start / scale.step);
    for (int i = 0; i <= marks && (first + i) * scale.step <= axis->end; i++) {
        double time = (first + i) * scale.step;
        double percent = percent_of(axis, time);
        axis_draw_line(out, "rule", percent);
        buffer_printf(out, "<text class=\"when%s%s\" x=\"%.2f%%\" y=\"100%%\" dy=\"15\">",
                      i % 2 == 1 ? " minor" : "", percent > 96 ? " last" : "", percent);
        scale_label(out, &scale, time);
        buffer_append_text(out, "</text>");
    }
}
