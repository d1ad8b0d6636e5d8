#include "server/persistence/snapshot_task.h"

#include "persist/output.h"
#include "server/node.h"

#define RETRY_DELAY_US SECOND

bool snapshot_task_may_start(struct node *node, const struct snapshot_task *task)
{
    const struct persistence *persistence = &node->persistence;
    return task->is_wanted && persistence->saver.task.snapshot == NULL &&
           persistence->rewriter.task.snapshot == NULL && expiry_ready_for_snapshot(node);
}

bool snapshot_task_may_retry(struct node *node, const struct snapshot_task *task)
{
    return !task->has_failed || !mono_before(host_now(node->host), task->retry_after);
}

void snapshot_task_start(struct node *node, struct snapshot_task *task,
                         const struct snapshot_request *request)
{
    struct error error;
    task->is_wanted = false;
    task->began = host_now(node->host);
    task->snapshot = host_start_snapshot(node->host, request, &error);
    node->stats.forks++;
    latency_record_since(node, LATENCY_FORK, task->began);
    if (task->snapshot == NULL) {
        request->done(request->context, &error);
    }
}

bool snapshot_task_run_now(const struct snapshot_request *request, struct error *error)
{
    struct file_sink output = file_sink(request->file);
    return request->write(request->context, &output.sink, error);
}

void snapshot_task_finish(struct node *node, struct snapshot_task *task, const char *what,
                          const struct error *error)
{
    struct mono_time now = host_now(node->host);
    if (task->snapshot != NULL) {
        task->has_ever_finished = true;
        task->last_duration_us = mono_elapsed(task->began, now);
    }
    task->snapshot = NULL;
    task->is_wanted = false;
    task->has_failed = error != NULL;
    task->retry_after = mono_after(now, RETRY_DELAY_US);
    if (error == NULL) {
        task->count++;
        log_notice(&node->log, "%s is done", what);
    } else {
        log_warning(&node->log, "%s failed, and the old files stay: %s", what, error->message);
    }
}

void snapshot_task_cancel(struct node *node, struct snapshot_task *task)
{
    if (task->snapshot != NULL) {
        host_cancel_snapshot(node->host, task->snapshot);
    }
    task->snapshot = NULL;
    task->is_wanted = false;
}
