/*
 * Runs a scenario on a cluster. It is written against base/host.h alone, so the same code drives
 * real processes and the simulator, where equal seeds give equal results.
 *
 *     struct run *run = run_start(&request, &result);
 *     ... turn the cluster's host until `on_done` ...
 *     run_free(run);
 *     ... free the cluster, which ends its nodes ...
 *     run_judge(&result, scenario, NULL);
 */
#pragma once

#include "harness/check/check.h"
#include "harness/report/report.h"
#include "harness/workload/activity.h"

enum run_outcome {
    RUN_COMPLETED,
    RUN_FAILED,  /* a step failed, a node died, or a listed anomaly did not occur */
    RUN_REFUSED, /* the cluster could not be set up, so no step ran */
    RUN_INTERRUPTED,
};

struct run_result {
    enum run_outcome outcome;
    const char *failure; /* lines that say where and why; NULL for a completed run */
    ARRAY(struct report_step) steps;
    struct history history;
    struct judgement judgement; /* once judged */
    check_set forbidden;        /* likewise */
};

/* What a line of the timeline is about. */
enum cue {
    CUE_SAY,      /* narration: only `say` is set */
    CUE_QUESTION, /* a command and its reply */
    CUE_CHECKED,  /* likewise, with an expectation */
    CUE_FAULT,
    CUE_NOTE,
};

/* The user's own programs. */
struct application {
    struct gateway *gateway;
    bool has_programs; /* or they all come from outside */
    /* Runs the command of an `exec` step, and stores its exit status before it is done. */
    struct activity *(*start)(struct application *application, const char *command, int *status,
                              struct error *error);
    /* Sets their clock, and appends the names of those that do not read it. */
    void (*set_clock)(struct application *application, struct clock_skew skew,
                      struct buffer *unmoved);
};

/* Only `cluster` and `scenario` are required. Both must outlive the run. */
struct run_request {
    struct cluster *cluster;
    const struct scenario *scenario;
    size_t variant;
    uint64_t seed;
    int64_t scale_ppm; /* of the sizes of fills; 0 means as written */
    int64_t sample_us; /* the least time between a node's INFO samples; 0 means as written */
    /* After the steps it goes on until run_finish, and survives its nodes. */
    bool stays_up;
    bool has_no_auth;               /* real nodes get no generated password */
    const char *generated_password; /* of an earlier run, to use again */
    struct application *application;

    void (*on_ready)(void *context); /* the nodes are up and in sync */
    void (*narrate)(void *context, enum cue cue, const struct report_step *step);
    void (*on_done)(void *context); /* must not free the run */
    void *context;
};

struct run;

/* Refuses a scenario that needs the other kind of cluster. Call it before making one. */
bool run_supports(const struct scenario *scenario, bool is_simulated, struct error *error);

/* Fills `result` as it goes. Handlers are called from later turns. */
struct run *run_start(const struct run_request *request, struct run_result *result);
/* Lets a run that stays up go on to its end, where it compares its nodes. */
void run_finish(struct run *run);
/* Ends the run early. `on_done` follows. */
void run_interrupt(struct run *run);
/* At any time outside its handlers. Leaves the nodes to the cluster. */
void run_free(struct run *run);

/* Whether it has ended, though `on_done` may be still to come. */
bool run_is_over(const struct run *run);
struct stage *run_stage(struct run *run);
/* Appends what it is doing now: "step 3 of 9: sleep: 10s". */
void run_describe_progress(struct run *run, struct buffer *out);

/* `text` is a line on what happened, or says why the step failed. */
typedef void step_handler(void *context, bool succeeded, const char *text);
/* Takes a step from outside, while the run waits for a program or stays up. Whatever the step
 * points to must outlive the run. `on_done` is not called if the run ends first. */
void run_inject(struct run *run, const struct step *step, step_handler *on_done, void *context);
/* Likewise, but `text` gives the nodes' roles, offsets, clocks and keys, as a table or as JSON. */
void run_report_status(struct run *run, bool as_json, step_handler *on_done, void *context);

/* Likewise, to wait for the replicas and record every node's data, as the end of a run does. */
void run_gather_evidence(struct run *run, step_handler *on_done, void *context);
/* Drops the timeline, and what history_trim drops. */
void run_trim(struct run *run, size_t most_kept);

/* Runs the checks, and fails the run if an anomaly that the scenario lists did not occur. */
void run_judge(struct run_result *result, const struct scenario *scenario,
               const struct check_options *options);
/* Of a judged run: a report that lacks only its name, and how the run was started. */
struct report run_report(const struct run_result *result);
/* Of a judged run: 0 as expected, 1 failed or violated, 2 refused, 3 inconclusive, and 130,
 * as after Ctrl-C, interrupted. */
int run_exit_status(const struct run_result *result);
void run_result_free(struct run_result *result);
