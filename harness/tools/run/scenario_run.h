/* One scenario on one server: a run for each variant, and the files that they leave. */
#pragma once

#include "harness/cli/output_folder.h"
#include "harness/launch.h"
#include "harness/tools/run/catalog.h"

struct scenario_run {
    const struct catalog_entry *entry;
    struct launch launch; /* all but the scenario, the variant and the folder */
    bool has_seed;        /* or the scenario's own is used, or 1 */
    const char *scale;    /* as it was typed, or NULL */
    const char *config_file;
    const char *date;   /* likewise */
    struct rules rules; /* those of the command line, which the scenario has taken in */
    struct output_folder *out;
    const char *folder;       /* in `out` */
    const char *index_folder; /* as in struct report */
    bool is_quiet;

    /* The outcome, of the worst variant. */
    int status;
    bool has_report;
    check_set shown;       /* the checks that made it what it is */
    struct buffer summary; /* "pass", "FAIL: double-lock" */
    struct buffer reason;  /* a sentence, unless it passed */
    struct buffer details; /* lines on a failure */
};

/* Names the files that a run of the scenario leaves in `folder`, which is relative to `out`. */
void scenario_run_plan_files(const struct scenario *scenario, const char *folder,
                             struct output_folder *out);
void scenario_run_execute(struct scenario_run *run);
void scenario_run_free(struct scenario_run *run);

/* The worse of two exit statuses. */
int status_worse(int a, int b);
