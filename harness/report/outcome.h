/* How a run came out, in the terms that the terminal and all three files share. */
#pragma once

#include "harness/report/report.h"

struct outcome {
    const char *title;  /* "Pass" */
    const char *status; /* "pass", "fail" or "inconclusive" */
    const char *tone;   /* a class of the style sheet */
    int rank;           /* higher is worse */
    int exit_status;
};

const struct outcome *outcome_of(const struct report *report);
const struct outcome *outcome_of_status(int exit_status);
/* What one finding of a check, or the check's own verdict, comes to in this run. */
const struct outcome *outcome_of_verdict(const struct report *report, enum check_id check,
                                         enum verdict verdict);
const struct outcome *outcome_of_check(const struct report *report, enum check_id check);
/* The first of those that came out worst. */
const struct report *outcome_worst(const struct report *reports, size_t count);

/* The finding that decided the check's outcome, if there is one. */
void outcome_explain_check(struct buffer *out, const struct report *report, enum check_id check);
/* Whether it is inconclusive because neither a check nor a step had anything to go on. */
bool outcome_is_unjudged(const struct report *report);

/* "12 of 300 operations: PFADD (10), GEOADD (2)", or nothing. */
void outcome_describe_unjudged(struct buffer *out, const struct report *report);
/* "HEXPIRE (3)", or nothing. */
void outcome_describe_lacking(struct buffer *out, const struct report *report);

/* How many findings the check made, of which it may have kept only some. */
size_t outcome_count_findings(const struct check_result *result);
/* From the most to the least deserving of attention. */
void outcome_order_checks(const struct report *report, enum check_id order[CHECK_COUNT]);
