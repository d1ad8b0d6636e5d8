#include "server/persistence/persistence.h"

#include "server/node.h"

#define TICK_US (100 * MILLISECOND)

static void on_tick(void *context)
{
    struct node *node = context;
    node->persistence.is_ticking = false;
    saver_check_save_points(node);
    rewriter_check_growth(node);
}

void persistence_start(struct node *node)
{
    node->persistence.tick = timer_new(node->host, on_tick, node);
    saver_note_saved(node, node->changes);
}

void persistence_stop(struct node *node)
{
    loader_stop(node);
    saver_cancel(node);
    rewriter_cancel(node);
    aof_close(node);
    claim_release(&node->persistence.rdb_claim);
    free(node->persistence.original);
    timer_free(node->persistence.tick);
}

static bool has_timed_work(const struct node *node)
{
    const struct persistence *persistence = &node->persistence;
    const struct aof *aof = &persistence->aof;
    bool is_unsaved =
        node->changes > persistence->saver.saved_changes || persistence->saver.task.has_failed;
    return (node->config->save_points.count > 0 && is_unsaved) ||
           persistence->rewriter.task.is_wanted ||
           (aof_is_open(aof) && (aof->synced < aof->appended || rewriter_sees_growth(node)));
}

void persistence_flush(struct node *node)
{
    if (aof_is_open(&node->persistence.aof)) {
        aof_flush(node);
    }
}

void persistence_end_turn(struct node *node)
{
    struct persistence *persistence = &node->persistence;
    if (node_is_loading(node)) {
        loader_end_turn(node);
        return;
    }
    saver_end_turn(node);
    rewriter_end_turn(node);
    persistence_flush(node);
    if (!persistence->is_ticking && has_timed_work(node)) {
        persistence->is_ticking = true;
        timer_start(persistence->tick, TICK_US);
    }
}

const char *persistence_refusal(const struct node *node)
{
    const struct persistence *persistence = &node->persistence;
    if (persistence->aof.refusal != NULL) {
        return persistence->aof.refusal;
    }
    if (persistence->saver.task.has_failed && node->config->stops_on_save_error &&
        node->config->save_points.count > 0) {
        return "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to "
               "persist to disk. Commands that may modify the data set are disabled, because this "
               "instance is configured to report errors during writes if RDB snapshotting fails "
               "(stop-writes-on-bgsave-error option). Please check the Redis logs for details "
               "about "
               "the RDB error.";
    }
    return NULL;
}

bool persistence_saves_at_shutdown(const struct node *node, unsigned flags)
{
    return !(flags & SHUTDOWN_NO_SAVE) &&
           ((flags & SHUTDOWN_SAVE) || node->config->save_points.count > 0);
}

bool persistence_shut_down(struct node *node, unsigned flags, struct error *error)
{
    /* Half-loaded data must not replace the files that it comes from. */
    if (node_is_loading(node)) {
        return true;
    }
    saver_cancel(node);
    bool needs_base = node->config->appends && !aof_is_whole(&node->persistence.aof);
    if (!needs_base) {
        rewriter_cancel(node); /* so that it leaves no unfinished file */
    }
    if (needs_base && !script_is_running(node) ? !rewriter_rewrite_now(node, error)
                                               : !aof_sync_now(node, error)) {
        return false;
    }
    return !persistence_saves_at_shutdown(node, flags) || saver_save_now(node, error);
}

struct rdb_save_options persistence_save_options(const struct node *node)
{
    struct rdb_save_options options = {.host = node->host,
                                       .policy = node->rules->snapshot,
                                       .now = node->expiry.snapshot_time,
                                       .compresses = node->config->compresses,
                                       .omits_checksum = !node->config->has_checksums};
    if (node->stream.is_recording) {
        options.position = stream_position(&node->stream);
    }
    return options;
}

struct rdb_load_options persistence_load_options(struct node *node,
                                                 const struct expiry_policy *policy)
{
    return (struct rdb_load_options){.host = node->host,
                                     .log = &node->log,
                                     .database_count = node->dataset->count,
                                     .hash_seed = host_entropy(node->host),
                                     .limits = &node->config->encoding,
                                     .skips_unsupported = node->config->skips_unsupported,
                                     .policy = policy,
                                     .now = host_wall_time(node->host)};
}

bool persistence_check_directory(struct node *node, struct error *error)
{
    enum path_kind kind;
    const char *path = node->config->directory;
    return disk_probe(node->host, path, &kind, error) &&
           (kind == PATH_DIRECTORY || error_set(error, "dir '%s' is not a folder", path));
}
