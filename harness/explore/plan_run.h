/* One run of a plan, with each kind of thing that went wrong in it. */
#pragma once

#include "harness/explore/kind.h"
#include "harness/explore/subject.h"
#include "harness/model/commands.h"

#define PLAN_FILE "scenario.yaml"

struct failure {
    struct kind kind;
    char *sentence;
    bool is_inconclusive;
    const struct check_info *check; /* NULL if the run itself failed */
    const struct finding *finding;  /* NULL likewise, or if the check kept only a count of it */
    struct slice key;               /* `data` is NULL if there is none */
    enum model_type type;           /* of the key; MODEL_ANY_TYPE if it is not known */
};

struct plan_run {
    const struct subject *subject;
    /* What runs is the plan as read back from its file, so that the file is sure to replay it. */
    struct buffer yaml;
    struct scenario plan;
    struct run_result result;
    /* One of each kind, the most telling first. An undecided check counts only if nothing failed.
     */
    ARRAY(struct failure) failures;
    ARRAY(const char *) paths; /* the rare ones that it reached; static text */
};

/* The plan's own seed is the run's. The nodes' logs go to `log_folder`, unless that is NULL. */
void plan_run_execute(struct plan_run *run, const struct subject *subject,
                      const struct scenario *plan, const char *log_folder);
void plan_run_free(struct plan_run *run);

/* NULL if it did not fail in that way. */
const struct failure *plan_run_find(const struct plan_run *run, const struct kind *kind);
/* The step of its plan that a line of its timeline tells of, or NULL for a note. */
const struct step *plan_run_step(const struct plan_run *run, const struct report_step *entry);
