/* Gathers what the checks need from the nodes while the run goes on. */
#include "harness/run/steps/steps.h"

static void dump_next(struct task *done, size_t node);

static void on_dumped(struct task *task)
{
    dump_next(task, task->step.node + 1);
}

static void dump_next(struct task *done, size_t node)
{
    size_t count = done->run->stage.scenario->nodes.count;
    if (count > 1 && node < count) {
        struct task *next = task_new(done->run, &(struct step){.node = node}, dump_node, on_dumped);
        next->handler = done->handler;
        next->context = done->context;
    } else {
        done->handler(done->context, true, "");
    }
    task_free(done);
}

static void on_synced(struct task *task)
{
    dump_next(task, 0);
}

void run_gather_evidence(struct run *run, step_handler *on_done, void *context)
{
    if (!run->is_over) {
        struct task *task = task_new(run, &(struct step){0}, last_sync, on_synced);
        task->handler = on_done;
        task->context = context;
    }
}
