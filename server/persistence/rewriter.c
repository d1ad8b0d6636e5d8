#include "server/persistence/rewriter.h"

#include "persist/aof_save.h"
#include "server/node.h"

static bool write_base(void *context, struct sink *sink, struct error *error)
{
    const struct node *node = context;
    struct rdb_save_options options = persistence_save_options(node);
    /* The increments go on from here with no offsets, so a position would soon be wrong. */
    options.position = (struct replication_position){0};
    options.is_aof_base = true;
    options.shows_stream_counters = true; /* Redis 6.2 cannot load this layout of AOF anyway */
    return (node->persistence.rewriter.writes_rdb ? rdb_save : aof_save)(node->dataset, &options,
                                                                         sink, error);
}

static bool open_files(struct node *node, struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    struct rewriter *rewriter = &node->persistence.rewriter;
    rewriter->writes_rdb = node->config->has_rdb_preamble;
    if (aof_is_whole(aof) && !aof_sync_now(node, error)) {
        return false;
    }
    if (!aof_open_directory(node, error) || !original_keep(node, error) ||
        !aof_rewrite_begin(&aof->directory, &rewriter->files, rewriter->writes_rdb, error)) {
        return false;
    }
    if (!node->config->appends) {
        return true;
    }
    struct file *increment =
        aof_rewrite_open_increment(&aof->directory, &rewriter->files, aof_is_whole(aof), error);
    if (increment != NULL) {
        aof_switch_file(node, increment);
    }
    return increment != NULL;
}

static bool finish(struct node *node, bool is_written, struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    struct rewriter *rewriter = &node->persistence.rewriter;
    bool ok = is_written && aof_rewrite_commit(&aof->directory, &rewriter->files, error);
    snapshot_task_finish(node, &rewriter->task, "Rewriting the AOF", ok ? NULL : error);
    if (ok) {
        host_mark(node->host, "AOF rewritten");
        aof_note_base(node);
    } else if (!aof_is_whole(aof)) {
        aof_start_over(node);
    }
    aof_rewrite_abandon(&aof->directory, &rewriter->files);
    if (!node->config->appends) {
        aof_close(node);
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
    return (struct snapshot_request){write_base, node->persistence.rewriter.files.base.file,
                                     on_done, node};
}

bool rewriter_rewrite_now(struct node *node, struct error *error)
{
    rewriter_cancel(node);
    expiry_reap_for_snapshot(node);
    bool is_open = open_files(node, error);
    struct snapshot_request request = request_for(node);
    return finish(node, is_open && snapshot_task_run_now(&request, error), error);
}

void rewriter_end_turn(struct node *node)
{
    struct snapshot_task *task = &node->persistence.rewriter.task;
    struct error error;
    if (!task->is_wanted || !snapshot_task_may_retry(node, task) ||
        !snapshot_task_may_start(node, task)) {
        return;
    }
    if (open_files(node, &error)) {
        struct snapshot_request request = request_for(node);
        snapshot_task_start(node, task, &request);
    } else {
        finish(node, false, &error);
    }
}

void rewriter_cancel(struct node *node)
{
    struct rewriter *rewriter = &node->persistence.rewriter;
    snapshot_task_cancel(node, &rewriter->task);
    aof_rewrite_abandon(&node->persistence.aof.directory, &rewriter->files);
}

bool rewriter_sees_growth(const struct node *node)
{
    const struct aof *aof = &node->persistence.aof;
    const struct config *config = node->config;
    return aof_is_whole(aof) && config->rewrite_growth_percent > 0 &&
           aof->size > (uint64_t)config->rewrite_min_bytes &&
           aof->size * 100 / MAX(aof->base_size, 1) >=
               100 + (uint64_t)config->rewrite_growth_percent;
}

void rewriter_check_growth(struct node *node)
{
    struct snapshot_task *task = &node->persistence.rewriter.task;
    task->is_wanted |= task->snapshot == NULL && rewriter_sees_growth(node);
}
