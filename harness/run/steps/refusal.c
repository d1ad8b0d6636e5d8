/* Starts a node that must exit with an error, as on files that it cannot trust. */
#include "harness/run/steps/steps.h"
#include "harness/scenario/format.h"

#define REFUSE_WITHIN_US (30 * SECOND)

void task_fail_to_refuse(struct task *task, const char *what)
{
    const char *name = task_name_of(task, task->step.node);
    if (task->step.kind == STEP_ALTER_FILES) {
        task_fail(task, "after %s, %s %s", alteration_names[task->step.alteration], name, what);
    } else {
        task_fail(task, "%s %s", name, what);
    }
    run_append_log_tail(task->run, task->step.node, &task->details);
}

static void ask(struct task *task);

static void on_answer(struct task *task, const struct resp_value *reply)
{
    size_t node = task->step.node;
    bool is_down = task->run->stage.nodes[node].state == NODE_DOWN;
    bool has_loaded = reply != NULL && !reply_says_loading(reply);
    if (is_down && task->run->nodes[node].last_exit_code == 0) {
        task_fail_to_refuse(task,
                            "refused to start, but exited with status 0, as if all were well");
    } else if (is_down) {
        task->launched(task);
    } else if (has_loaded || !task_retry(task, ask)) {
        /* It runs outside the history, so a run that goes on must not meet it. */
        struct cluster *cluster = task->run->stage.cluster;
        task_fail_to_refuse(task, has_loaded ? "started as if its files were whole"
                                             : "neither finished loading nor exited");
        cluster->ops->signal(cluster, node, NODE_KILL);
    }
}

static void ask(struct task *task)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("INFO"), SLICE("persistence")), on_answer);
}

void task_await_refusal(struct task *task, const struct setting *extra, task_action *then)
{
    struct error error;
    if (!run_boot_node(task->run, task->step.node, extra, &error)) {
        task_fail(task, "%s", error.message);
        return;
    }
    task->launched = then;
    task_allow(task, REFUSE_WITHIN_US);
    ask(task);
}

static void on_refused(struct task *task)
{
    buffer_printf(&task->result, "%s %s", task_name_of(task, task->step.node),
                  task->run->nodes[task->step.node].last_exit);
    task_succeed(task);
}

void step_refused_start(struct task *task)
{
    task_await_refusal(task, NULL, on_refused);
}
