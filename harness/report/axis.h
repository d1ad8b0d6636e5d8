/*
 * The time axis of a drawing. Places along it are percentages, so that a drawing stretches with
 * the window while its text keeps its size.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* How finely a drawing resolves time. This, and not the length of the run, sets a page's size. */
enum {
    AXIS_COLUMNS = 400
};

struct axis {
    double start;
    double end;
};

struct axis axis_over(int64_t start, int64_t end);

/* Both hold times outside the axis to its ends. */
double axis_percent(const struct axis *axis, int64_t time);
int axis_column(const struct axis *axis, int64_t time);

/* SVG for the grid lines, with their labels under the bottom edge. */
void axis_draw(struct buffer *out, const struct axis *axis, int marks);
/* An SVG line from top to bottom. */
void axis_draw_line(struct buffer *out, const char *class, double percent);
