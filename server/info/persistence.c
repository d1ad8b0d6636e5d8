/* INFO's Persistence section. */
#include "server/info/info.h"

static int64_t last_seconds(const struct snapshot_task *task)
{
    return task->has_ever_finished ? task->last_duration_us / SECOND : -1;
}

static int64_t current_seconds(struct node *node, const struct snapshot_task *task)
{
    return task->snapshot != NULL ? mono_elapsed(task->began, host_now(node->host)) / SECOND : -1;
}

static void write_rdb(struct node *node, struct buffer *out)
{
    const struct saver *saver = &node->persistence.saver;
    info_count(out, "rdb_changes_since_last_save", node->changes - saver->saved_changes);
    info_number(out, "rdb_bgsave_in_progress", snapshot_task_is_under_way(&saver->task));
    info_number(out, "rdb_last_save_time", saver->saved_at_wall.ms / 1000);
    info_text(out, "rdb_last_bgsave_status", saver->task.has_failed ? "err" : "ok");
    info_number(out, "rdb_last_bgsave_time_sec", last_seconds(&saver->task));
    info_number(out, "rdb_current_bgsave_time_sec", current_seconds(node, &saver->task));
    info_count(out, "rdb_saves", saver->task.count);
    info_count(out, "rdb_last_load_keys_expired", node->persistence.last_load.keys_expired);
    info_count(out, "rdb_last_load_keys_loaded", node->persistence.last_load.keys_loaded);
}

static void write_aof(struct node *node, struct buffer *out)
{
    const struct aof *aof = &node->persistence.aof;
    const struct snapshot_task *task = &node->persistence.rewriter.task;
    bool is_held_up =
        task->is_wanted &&
        (task->has_failed || snapshot_task_is_under_way(&node->persistence.saver.task));
    info_number(out, "aof_enabled", node->config->appends);
    info_number(out, "aof_rewrite_in_progress", snapshot_task_is_under_way(task) && !is_held_up);
    info_number(out, "aof_rewrite_scheduled", is_held_up);
    info_number(out, "aof_last_rewrite_time_sec", last_seconds(task));
    info_number(out, "aof_current_rewrite_time_sec", current_seconds(node, task));
    info_text(out, "aof_last_bgrewrite_status", task->has_failed ? "err" : "ok");
    info_count(out, "aof_rewrites", task->count);
    info_text(out, "aof_last_write_status", aof->refusal != NULL ? "err" : "ok");
    if (node->config->appends) {
        info_count(out, "aof_current_size", aof->size);
        info_count(out, "aof_base_size", aof->base_size);
        info_number(out, "aof_pending_rewrite", task->is_wanted);
        info_count(out, "aof_buffer_length", aof->unwritten.length);
        info_number(out, "aof_pending_bio_fsync", aof->sync_job != NULL);
    }
}

void info_write_persistence(struct node *node, struct buffer *out)
{
    const struct loader *loader = node->persistence.loader;
    info_number(out, "loading", loader != NULL);
    info_number(out, "async_loading",
                node_is_replica(node) && node->upstream->state == UPSTREAM_LOADING);
    write_rdb(node, out);
    write_aof(node, out);
    if (loader != NULL) {
        const struct playback *playback = &loader->playback;
        info_count(out, "loading_total_bytes", playback->total_bytes);
        info_count(out, "loading_loaded_bytes", playback->read_bytes);
        buffer_printf(out, "loading_loaded_perc:%.2f\r\n",
                      100 * (double)playback->read_bytes / (double)MAX(playback->total_bytes, 1));
    }
}
