/* The first action of each step, and of each item of the run's own. */
#pragma once

#include "harness/run/task.h"

struct step_runner {
    task_action *begin;
    enum cue cue;
};

extern const struct step_runner step_runners[STEP_KIND_COUNT];

#define STEP(id, action, ...) task_action action;
#include "harness/scenario/step_table.h"

/* Refuses a step that does not suit the cluster as it is now, or else begins it. */
task_action step_begin;
/* Appends a step as the timeline shows it. */
void step_describe(struct buffer *out, const struct scenario *scenario, const struct step *step);

/* ask.c */
/* Ends the task, unless the expectation is unmet and there is time to try `again`. */
void task_conclude(struct task *task, const struct resp_value *reply, task_action *again);
/* clock.c */
task_action probe_clock;
/* Waits until the step's node shows the time that it should. */
void task_confirm_clock(struct task *task, task_action *then);
/* election.c */
/* The failover step, where the servers vote. `heir` is the one to ask a Cluster for. */
void task_hold_election(struct task *task, size_t old, size_t heir);
/* load.c */
task_action await_workloads;
/* node.c */
task_action await_exit;
/* These start a process, and record nothing. */
bool run_boot(struct run *run, size_t member, struct settings config, struct error *error);
/* `extra` may be NULL. */
bool run_boot_node(struct run *run, size_t node, const struct setting *extra, struct error *error);
/* Waits until the step's node or Sentinel answers. */
void task_await_launch(struct task *task, task_action *then);
/* receive.c */
task_action send_ahead;
/* refusal.c */
/* Starts the step's node, and fails unless it exits with an error. `extra` may be NULL. */
void task_await_refusal(struct task *task, const struct setting *extra, task_action *then);
/* `what` follows the node's name. */
void task_fail_to_refuse(struct task *task, const char *what);
/* role.c */
/* Where roles change by themselves, takes note of the role that the step's node has now. */
void task_observe_role(struct task *task, task_action *then);
/* sync.c */
task_action first_sync, last_sync;
/* ../sentinel.c */
task_action await_sentinel, retire_sentinel;
/* Starts it with the directives that make it watch the primary, and waits until it answers. */
void task_launch_sentinel(struct task *task, task_action *then);
/* ../setup.c */
task_action record_save_points, lift_sync_delay, restore_sync_delay;
/* ../shards.c */
task_action assign_slots, meet_earlier_nodes, join_shard, await_cluster, prime_shard_stream;
/* ../status.c */
task_action report_status, report_status_as_json;
