/* A survey as text and as JSON. docs/diff.md describes both. */
#pragma once

#include "harness/tools/diff/survey.h"

/* Before the survey: who the nodes are, and whether reading them may reap keys. */
void output_nodes(const struct survey *survey);
/* After it. Both list at most `limit` keys of each kind. */
void output_findings(const struct survey *survey, size_t limit);
void output_json(const struct survey *survey, size_t limit);

int output_exit_status(const struct survey *survey);
