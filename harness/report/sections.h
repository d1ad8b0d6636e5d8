/* The parts of report.html. Each appends HTML, or nothing if it has nothing to show. */
#pragma once

#include "harness/report/figures.h"
#include "harness/report/report.h"
#include "harness/report/story.h"

/* From the doctype to <main>, and from there to the end. */
void section_head(struct buffer *out, const char *name, const char *outcome);
void section_foot(struct buffer *out);
void section_style(struct buffer *out);

/* Opens the header with the outcome, the name and the summary. */
void section_open_verdict(struct buffer *out, const struct report *report);
void section_timeline(struct buffer *out, const struct report *report, const struct story *story);
void section_findings(struct buffer *out, const struct report *report, const struct story *story);
void section_checks(struct buffer *out, const struct report *report);
void section_nodes(struct buffer *out, const struct history *history);
void section_steps(struct buffer *out, const struct report *report);

/* A coloured label. */
void append_pill(struct buffer *out, const char *tone, const char *text);
/* The cells of a table of figures: one for each figure that any of `all` has. */
void append_figure_titles(struct buffer *out, const struct figures *all, size_t count);
void append_figure_cells(struct buffer *out, const struct figures *all, size_t count, size_t row);
