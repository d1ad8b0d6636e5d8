/*
 * A report.html above other reports: an outcome, and tables whose cells lead down to them.
 *
 *     struct index index = {0};
 *     index_begin_table(&index, "Failures", INDEX_LIST, 2);
 *     index_add(&index, &(struct index_cell){.text = "Seed"});     ... the heading, then the rows
 *     index_save(&index, "seeds 1..1000", 1, "3 seeds failed.", folder, &error);
 *     index_free(&index);
 *
 * Every text may hold any bytes, and is copied.
 */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

enum index_layout {
    INDEX_LIST,
    INDEX_COMPARISON, /* a row is marked if its cells, after the first, differ in text or outcome */
};

/* Every member may be zero. */
struct index_cell {
    const char *text;
    const char *note;   /* small print under it */
    const char *folder; /* whose report.html it leads to, relative to that of the index */
    bool is_code;
    bool has_outcome;
    int exit_status; /* shown as "Pass", "Fail" and so on */
};

/* All zeroes is one without tables. */
struct index {
    struct buffer tables;
    enum index_layout layout;
    size_t columns;
    ARRAY(char *) titles;
    struct buffer row; /* its cells after the first */
    size_t cells;      /* in that row */
    char *likeness;    /* what the row's cells must all be, or it is marked */
    bool differs;
};

void index_begin_table(struct index *index, const char *title, enum index_layout layout,
                       size_t columns);
/* Row by row. The first row holds the titles of the columns. */
void index_add(struct index *index, const struct index_cell *cell);

bool index_save(struct index *index, const char *name, int exit_status, const char *summary,
                const char *folder, struct error *error);
void index_free(struct index *index);
