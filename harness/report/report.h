/*
 * What a run leaves beside its history: result.json, junit.xml and report.html.
 *
 * Every text here may hold any bytes; each writer escapes them for its own format. Equal reports
 * give equal files. docs/reports.md describes them.
 */
#pragma once

#include "base/error.h"
#include "harness/check/rules.h"

/* A step of the scenario, as it went. */
struct report_step {
    int line;           /* in the scenario's file, or 0 */
    const char *say;    /* narration, or NULL */
    const char *action; /* "a: SET lock alice NX PX 4000" */
    const char *result; /* "OK", or NULL */
    bool failed;
    bool may_fail;        /* the run goes on if it does */
    bool was_excused;     /* it did fail, but was allowed to */
    bool met_expectation; /* so it is evidence in itself */
    int64_t start;        /* on the history's clock */
};

/* Only `name`, `history` and `judgement` are required. */
struct report {
    const char *name; /* of the scenario or the history file */
    const char *about;
    const char *variant; /* its name in a comparison */
    const char *server;  /* as --server named it */
    const char *command; /* one that runs it again */
    /* The folder of the page above this one, relative to its own: "..". NULL if there is none. */
    const char *index_folder;
    int64_t scale_ppm; /* of --scale, or 0 */
    bool is_simulated;
    bool has_seed;
    uint64_t seed;
    /* Why the run failed, apart from violations: a failed expectation, a listed anomaly that did
     * not occur, a node that would not start. NULL if there is no such reason. */
    const char *failure;
    check_set forbidden;
    bool needs_operations; /* it is no pass unless the checks judged some */
    const struct report_step *steps;
    size_t step_count;
    const struct history *history;
    const struct judgement *judgement;
};

/* 0 for a pass, 1 for a failure, and 3 if it is inconclusive or nothing could be judged. */
int report_exit_status(const struct report *report);

/* The checks that found a violation, a forbidden anomaly or, in a run that passed, any anomaly. */
check_set report_checks_shown(const struct report *report);
/* Why the run came out so, as a sentence or two. */
void report_summarize(struct buffer *out, const struct report *report);

/* Appends indented lines on the commands that were not judged, or that the server lacks. */
void report_describe_gaps(struct buffer *out, const struct report *report);
/* Appends a line for each reason against a pass that neither the verdicts nor `failure` give. */
void report_describe_objections(struct buffer *out, const struct report *report);

/* Writes the three files into a folder that exists. */
bool report_save(const struct report *report, const char *folder, struct error *error);

/* The same three for the variants of one scenario, side by side. `folders` holds each variant's
 * own folder, relative to `folder`, for links. `index_folder` is as in a report. */
bool report_save_comparison(const struct report *reports, const char *const *folders, size_t count,
                            const char *folder, const char *index_folder, struct error *error);

/* Appends the comparison's table of figures, for a terminal. */
void report_describe_comparison(struct buffer *out, const struct report *reports, size_t count);
