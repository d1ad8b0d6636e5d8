/* Everything that one `lapse run` does: its scenarios, on each of its servers. */
#pragma once

#include "harness/tools/run/scenario_run.h"

struct matrix_column {
    const char *server; /* NULL for lapse-server */
    const char *title;
};

struct matrix {
    catalog entries;
    ARRAY(struct matrix_column) columns;
    struct scenario_run common; /* what the runs have in common */
    struct output_folder *out;
    bool writes_markdown;
};

/* Refuses whatever can be known to be wrong, before anything starts. */
bool matrix_check(const struct matrix *matrix, struct error *error);
void matrix_plan_files(const struct matrix *matrix, struct output_folder *out);
/* Returns the exit status. */
int matrix_run(const struct matrix *matrix);
