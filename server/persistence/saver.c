#include "server/persistence/saver.h"

#include "server/node.h"

static bool write_rdb(void *context, struct sink *sink, struct error *error)
{
    const struct node *node = context;
    struct rdb_save_options options = persistence_save_options(node);
    return rdb_save(node->dataset, &options, sink, error);
}

void saver_note_saved(struct node *node, uint64_t changes)
{
    struct saver *saver = &node->persistence.saver;
    saver->saved_changes = changes;
    saver->saved_at = host_now(node->host);
    saver->saved_at_wall = host_wall_time(node->host);
}

void saver_note_flushed(struct node *node)
{
    node->persistence.saver.is_flushed |=
        node->config->save_points.count > 0 && !node_is_loading(node);
}

static bool open_file(struct node *node, struct error *error)
{
    struct saver *saver = &node->persistence.saver;
    saver->changes_at_start = node->changes;
    return claim_rdb(node, error) && original_keep(node, error) &&
           atomic_file_open(&saver->file, node->host, node->config->directory,
                            node->config->rdb_name, error);
}

static bool finish(struct node *node, bool is_written, struct error *error)
{
    struct saver *saver = &node->persistence.saver;
    bool ok = is_written && atomic_file_commit(&saver->file, error);
    atomic_file_discard(&saver->file);
    snapshot_task_finish(node, &saver->task, "Saving the RDB", ok ? NULL : error);
    if (ok) {
        saver_note_saved(node, saver->changes_at_start);
    }
    return ok;
}

static void on_done(void *context, const struct error *failure)
{
    struct error error = failure == NULL ? (struct error){0} : *failure;
    finish(context, failure == NULL, &error);
}

static struct snapshot_request request_for(struct node *node)
{
    return (struct snapshot_request){write_rdb, node->persistence.saver.file.file, on_done, node};
}

bool saver_save_now(struct node *node, struct error *error)
{
    expiry_reap_for_snapshot(node);
    bool is_open = open_file(node, error);
    struct snapshot_request request = request_for(node);
    return finish(node, is_open && snapshot_task_run_now(&request, error), error);
}

void saver_end_turn(struct node *node)
{
    struct saver *saver = &node->persistence.saver;
    struct error error;
    /* Not sooner: only between units does the data stand at an offset of the stream. */
    if (saver->is_flushed && !node_is_busy(node)) {
        saver_cancel(node);
        saver_save_now(node, &error);
    }
    if (!snapshot_task_may_start(node, &saver->task)) {
        return;
    }
    if (open_file(node, &error)) {
        struct snapshot_request request = request_for(node);
        snapshot_task_start(node, &saver->task, &request);
    } else {
        finish(node, false, &error);
    }
}

void saver_cancel(struct node *node)
{
    node->persistence.saver.is_flushed = false;
    snapshot_task_cancel(node, &node->persistence.saver.task);
    atomic_file_discard(&node->persistence.saver.file);
}

void saver_check_save_points(struct node *node)
{
    struct saver *saver = &node->persistence.saver;
    if (snapshot_task_is_under_way(&saver->task) || !snapshot_task_may_retry(node, &saver->task)) {
        return;
    }
    const struct save_points *points = &node->config->save_points;
    int64_t seconds = mono_elapsed(saver->saved_at, host_now(node->host)) / SECOND;
    uint64_t changes = node->changes - saver->saved_changes;
    for (size_t i = 0; i < points->count; i++) {
        /* After a failure writes are refused, so no more changes would come to reach a point. */
        saver->task.is_wanted |=
            saver->task.has_failed ||
            (seconds >= points->items[i].seconds && changes >= (uint64_t)points->items[i].changes);
    }
}
