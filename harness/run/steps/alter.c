/* The step that changes a stopped node's files, and tries whether the node notices damage. */
#include "harness/run/steps/steps.h"

static void on_refused(struct task *task)
{
    struct cluster *cluster = task->run->stage.cluster;
    if (!cluster->ops->restore_file(cluster, task->step.node)) {
        task_fail_to_refuse(task, "refused to start, but changed the damaged file");
        return;
    }
    buffer_printf(&task->result, "%s refused to start, and has its file back",
                  task_name_of(task, task->step.node));
    task_succeed(task);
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
    if (lack != NULL) {
        buffer_printf(&task->result, "nothing changed, as %s", lack);
        task_succeed(task);
    } else if (!alteration_loses_data(task->step.alteration)) {
        task_succeed(task);
    } else {
        task_await_refusal(task, task->step.alteration == ALTER_TEAR_INCREMENT ? &strict : NULL,
                           on_refused);
    }
}
