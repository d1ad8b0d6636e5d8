/*
 * A step in progress. Each action does one thing and then names the next, by exactly one call
 * that takes a `then`, or ends the task with task_succeed or task_fail.
 */
#pragma once

#include "harness/run/runner.h"

typedef void task_reply_action(struct task *task, const struct resp_value *reply);

struct task {
    struct run *run;
    struct step step;
    int64_t started_us;
    int64_t deadline_us;   /* of task_retry */
    struct buffer result;  /* for the timeline; after a failure, its cause */
    struct buffer details; /* further lines on a failure */
    bool has_failed;
    bool missed_expectation;            /* then `details` tell all */
    void (*on_done)(struct task *task); /* frees it */
    step_handler *handler;              /* of an injected task */
    void *context;

    /* For the steps to use. */
    size_t event;
    task_action *launched;   /* what follows a wait of several actions */
    struct error last_error; /* why task_try gave no reply */
    struct node_info infos[SCENARIO_MAX_NODES];
    struct activity *activity; /* freed with the task */
    void *state;               /* likewise, by free_state if that is set */
    void (*free_state)(void *state);

    /* The task's own. */
    struct list_link link;
    struct timer *timer;
    task_action *next;
    task_reply_action *on_reply;
    size_t surveyed;
    bool surveys_only_links;
    struct connection *connections[SCENARIO_MAX_NODES];
};

/* Calls `begin` in a later turn. */
struct task *task_new(struct run *run, const struct step *step, task_action *begin,
                      void (*on_done)(struct task *task));
void task_free(struct task *task);

void task_succeed(struct task *task);
/* Fails with `result` as it stands. */
void task_give_up(struct task *task);
PRINTF_LIKE(2, 3) void task_fail(struct task *task, const char *format, ...);

void task_after(struct task *task, int64_t delay_us, task_action *then);
/* Lets task_retry go on for this long from now. */
void task_allow(struct task *task, int64_t duration_us);
/* Waits a little, longer as the task grows old. False, with nothing to follow, at the deadline. */
bool task_retry(struct task *task, task_action *then);

/* The task's own unrecorded connection. */
struct connection *task_connection(struct task *task, size_t node);
/* `then` gets NULL if no reply came, and `last_error` says why. */
void task_try(struct task *task, struct connection *connection, struct command_line command,
              task_reply_action *then);

#define COMMAND(...)                                                                               \
    ((struct command_line){(const struct slice[]){__VA_ARGS__},                                    \
                           COUNT_OF(((const struct slice[]){__VA_ARGS__}))})

/* For task_try: succeeds whatever comes. */
task_reply_action task_ignore_reply;
/* False, having failed the task, if `reply` is missing or is an error. */
bool task_accept(struct task *task, const char *command, const struct resp_value *reply);

/* Takes another step as a part of this one, which fails if that does. */
void task_take_step(struct task *task, const struct step *step, task_action *then);

/* What is known of a node whose INFO is asked for now. */
struct node_info task_info_asked(const struct task *task, size_t node);
/* Fills `infos` from the INFO of every running node. */
void task_survey(struct task *task, task_action *then);
/* Likewise, but they may then tell only of replication. */
void task_survey_links(struct task *task, task_action *then);

static inline int64_t task_now_us(const struct task *task)
{
    return stage_time_us(&task->run->stage);
}

static inline const char *task_name_of(const struct task *task, size_t node)
{
    return stage_node_name(&task->run->stage, node);
}
