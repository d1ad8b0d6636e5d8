/* The parts of report.html. Each appends HTML, or nothing if it has nothing to show. */
#pragma once

#include "harness/report/figures.h"
#include "harness/report/report.h"
#include "harness/report/rows.h"
#include "harness/report/story.h"

/* Why the run came out as it did, and what it is about. */
void section_summary(struct buffer *out, const struct report *report);
void section_timeline(struct buffer *out, const struct rows *rows);
void section_findings(struct buffer *out, const struct report *report, const struct story *story);
void section_checks(struct buffer *out, const struct report *report);
void section_nodes(struct buffer *out, const struct report *report);
void section_steps(struct buffer *out, const struct report *report);
void section_data(struct buffer *out, const struct report *report, const struct story *story,
                  const struct rows *rows);
