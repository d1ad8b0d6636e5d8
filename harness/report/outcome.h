/* How a run came out, in the terms that all three files share. */
#pragma once

#include "harness/report/report.h"

struct outcome {
    const char *title;  /* "Anomaly" */
    const char *status; /* "pass", "fail" or "inconclusive" */
    const char *tone;   /* a class of the style sheet */
    int rank;           /* higher is worse */
};

const struct outcome *outcome_of(const struct report *report);
const struct outcome *outcome_of_verdict(enum verdict verdict);
/* The first of those that came out worst. */
const struct report *outcome_worst(const struct report *reports, size_t count);

/* The most important thing to say about the run, as a sentence or two. */
void outcome_summarize(struct buffer *out, const struct report *report);

/* How many findings the check made, of which it may have kept only some. */
size_t outcome_count_findings(const struct check_result *result);
/* From the most to the least deserving of attention. */
void outcome_order_checks(const struct judgement *judgement, enum check_id order[CHECK_COUNT]);
