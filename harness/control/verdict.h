/* The verdict on what a cluster's clients did: as a few lines or as JSON, and as files. */
#pragma once

#include "harness/control/earlier.h"
#include "harness/run/run.h"

struct verdict_request {
    struct rules rules;
    const char *folder; /* for the history and the report; may be NULL */
    bool as_json;
    /* Each may be NULL: */
    const char *server;
    const char *command;
    const struct earlier *trimmed;
    const struct earlier *before_resets;
    size_t earlier_verdicts; /* how many resets came after a verdict, and left nothing to count */
    size_t earlier_failures; /* those of them that did not pass */
};

/* Judges the result, appends the verdict, and returns the exit status that goes with it. */
int verdict_give(struct run_result *result, const struct verdict_request *request,
                 struct buffer *out);
