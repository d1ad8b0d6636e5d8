/* The markup that every kind of page shares. */
#pragma once

#include "harness/report/outcome.h"

/* From the doctype to the heading, inside a <header> that the caller closes. `index_folder` is as
 * in struct report. */
void frame_open(struct buffer *out, const char *name, const struct outcome *outcome,
                const char *index_folder);
void frame_close(struct buffer *out);

/* A section that holds one table. `id` may be NULL. */
void frame_open_table(struct buffer *out, const char *id, const char *title);
void frame_close_table(struct buffer *out);
/* On a narrow screen a row becomes a list, and each cell shows the title of its column. */
void frame_open_cell(struct buffer *out, const char *class, const char *title);

/* Opens a link to the report in a folder, which is relative to that of the page. */
void frame_open_link(struct buffer *out, const char *folder);
/* A coloured label. */
void frame_pill(struct buffer *out, const struct outcome *outcome);
