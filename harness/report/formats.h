/* The writers behind report.h. Each appends one whole file. */
#pragma once

#include "harness/report/report.h"

void result_write(struct buffer *out, const struct report *report);
void result_write_comparison(struct buffer *out, const struct report *reports,
                             const char *const *folders, size_t count);

/* A test suite for each report. */
void junit_write(struct buffer *out, const struct report *reports, size_t count);

void page_write(struct buffer *out, const struct report *report);
void page_write_comparison(struct buffer *out, const struct report *reports,
                           const char *const *folders, size_t count, const char *index_folder);
