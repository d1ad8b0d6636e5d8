/* What a background save and a background rewrite have in common. One runs at a time. */
#pragma once

#include "base/disk.h"

struct node;

struct snapshot_task {
    bool is_wanted;
    struct snapshot *snapshot; /* NULL unless it is running */
    struct mono_time began;
    bool has_ever_finished;
    int64_t last_duration_us;
    bool has_failed; /* the last time */
    struct mono_time retry_after;
    uint64_t count;
};

static inline bool snapshot_task_is_under_way(const struct snapshot_task *task)
{
    return task->is_wanted || task->snapshot != NULL;
}

/* Whether it is wanted and nothing stands in its way. A primary first reaps what is due. */
bool snapshot_task_may_start(struct node *node, const struct snapshot_task *task);
/* Whether enough time has passed since it failed. */
bool snapshot_task_may_retry(struct node *node, const struct snapshot_task *task);

/* The request's context is the node. The first calls `done` itself if it cannot start. */
void snapshot_task_start(struct node *node, struct snapshot_task *task,
                         const struct snapshot_request *request);
/* Writes on the loop instead, and does not call `done`. */
bool snapshot_task_run_now(const struct snapshot_request *request, struct error *error);

/* `error` is NULL on success. */
void snapshot_task_finish(struct node *node, struct snapshot_task *task, const char *what,
                          const struct error *error);
void snapshot_task_cancel(struct node *node, struct snapshot_task *task);
