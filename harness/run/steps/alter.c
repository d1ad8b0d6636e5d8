/* The step that changes a stopped node's files, and tries whether the node notices damage. */
#include "harness/run/steps/steps.h"
#include "harness/scenario/format.h"

#define REFUSE_WITHIN_US (30 * SECOND)

static void fail_to_refuse(struct task *task, const char *what)
{
    task_fail(task, "after %s, %s %s", alteration_names[task->step.alteration],
              task_name_of(task, task->step.node), what);
    run_append_log_tail(task->run, task->step.node, &task->details);
}

static void on_refused(struct task *task)
{
    struct cluster *cluster = task->run->stage.cluster;
    if (!cluster->ops->restore_file(cluster, task->step.node)) {
        fail_to_refuse(task, "refused to start, but changed the damaged file");
        return;
    }
    if (task->run->nodes[task->step.node].last_exit_code == 0) {
        fail_to_refuse(task, "refused to start, but exited with status 0, as if all were well");
        return;
    }
    buffer_printf(&task->result, "%s refused to start, and has its file back",
                  task_name_of(task, task->step.node));
    task_succeed(task);
}

static void ask(struct task *task);

static void on_answer(struct task *task, const struct resp_value *reply)
{
    bool has_loaded = reply != NULL && !reply_says_loading(reply);
    if (task->run->stage.nodes[task->step.node].state == NODE_DOWN) {
        on_refused(task);
    } else if (has_loaded || !task_retry(task, ask)) {
        /* It runs outside the history, so a run that goes on must not meet it. */
        struct cluster *cluster = task->run->stage.cluster;
        fail_to_refuse(task, has_loaded ? "started as if its files were whole"
                                        : "neither finished loading nor exited");
        cluster->ops->signal(cluster, task->step.node, NODE_KILL);
    }
}

static void ask(struct task *task)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("INFO"), SLICE("persistence")), on_answer);
}

void step_alter_files(struct task *task)
{
    static const struct setting strict = {"aof-load-truncated", "no", 0};
    struct run *run = task->run;
    struct stage *stage = &run->stage;
    size_t node = task->step.node;
    struct node_config config =
        node_config_make(stage->scenario, run->request.variant, node, stage_server(stage, node));
    const char *lack = stage->cluster->ops->alter_files(
        stage->cluster, node, node_config_settings(&config), task->step.alteration);
    node_config_free(&config);
    struct error error;
    if (lack != NULL) {
        buffer_printf(&task->result, "nothing changed, as %s", lack);
        task_succeed(task);
    } else if (!alteration_loses_data(task->step.alteration)) {
        task_succeed(task);
    } else if (run_boot_node(run, node,
                             task->step.alteration == ALTER_TEAR_INCREMENT ? &strict : NULL,
                             &error)) {
        task_allow(task, REFUSE_WITHIN_US);
        ask(task);
    } else {
        task_fail(task, "%s", error.message);
    }
}
