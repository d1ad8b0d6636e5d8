#include "server/persistence/aof.h"

#include "persist/files.h"
#include "server/acknowledgement.h"

struct sync_job {
    struct job job;
    struct node *node; /* NULL once the file is no longer the AOF's */
    struct file *file;
    uint64_t position;
    int64_t offset;
    bool ok;
    struct error error;
};

static void refuse_writes(struct node *node, const struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    if (aof->refusal == NULL) {
        log_warning(&node->log, "Refusing writes, as the AOF is failing: %s", error->message);
        aof->refusal =
            text_format("MISCONF Errors writing to the AOF file: %s", strerror(error->system_code));
    }
}

static void accept_writes(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    if (aof->refusal != NULL) {
        log_notice(&node->log, "Accepting writes again");
        free(aof->refusal);
        aof->refusal = NULL;
    }
}

/* Leaves `bytes` as what was not written. */
static bool write_bytes(struct node *node, struct slice *bytes, struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    size_t length = bytes->length;
    if (length == 0) {
        return true;
    }
    struct mono_time start = host_now(node->host);
    bool ok = file_write(aof->file, bytes, error);
    latency_record_since(node, LATENCY_AOF_WRITE, start);
    aof->size += length - bytes->length;
    if (!ok) {
        host_mark(node->host, "AOF write failed");
        refuse_writes(node, error);
    }
    return ok;
}

static bool write_out(struct node *node, struct error *error)
{
    struct buffer *unwritten = &node->persistence.aof.unwritten;
    struct slice rest = buffer_slice(unwritten);
    bool ok = write_bytes(node, &rest, error);
    buffer_consume(unwritten, unwritten->length - rest.length);
    buffer_shrink(unwritten, MIB);
    return ok;
}

void aof_append(struct node *node, const struct effects *effects)
{
    struct aof *aof = &node->persistence.aof;
    if (!aof_is_open(aof)) {
        return;
    }
    size_t before = aof->unwritten.length;
    if (aof->must_select || aof->db != effects->first_db) {
        effects_append_select(&aof->unwritten, effects->first_db);
    }
    struct slice commands = buffer_slice(&effects->commands);
    aof->db = effects->last_db;
    aof->must_select = false;
    aof->appended += aof->unwritten.length - before + commands.length;

    /* Large ones are not worth a copy. What the disk refuses is tried again with the rest. */
    struct error error;
    if (commands.length >= MIB && write_out(node, &error)) {
        write_bytes(node, &commands, &error);
    }
    buffer_append(&aof->unwritten, commands);
}

static void note_synced(struct node *node, uint64_t position, int64_t offset)
{
    struct aof *aof = &node->persistence.aof;
    if (position >= aof->synced) {
        aof->synced = position;
        aof->synced_offset = offset;
    }
    if (node_is_replica(node) && upstream_is_up(node->upstream)) {
        node->upstream->owes_acknowledgement = true;
    }
    acknowledgement_check_waiters(node);
}

static void note_failed_sync(struct node *node, const struct error *error)
{
    host_mark(node->host, "AOF sync failed");
    refuse_writes(node, error);
    aof_start_over(node);
}

static void sync_off_loop(struct job *job)
{
    struct sync_job *sync = CONTAINER_OF(job, struct sync_job, job);
    sync->ok = file_sync(sync->file, &sync->error);
}

static void on_synced(struct job *job)
{
    struct sync_job *sync = CONTAINER_OF(job, struct sync_job, job);
    if (sync->node != NULL) {
        sync->node->persistence.aof.sync_job = NULL;
        if (sync->ok) {
            note_synced(sync->node, sync->position, sync->offset);
        } else {
            note_failed_sync(sync->node, &sync->error);
        }
    }
    free(sync);
}

static void sync_later_if_due(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    struct mono_time now = host_now(node->host);
    bool is_due = aof->is_sync_wanted || (node->config->fsync_policy == FSYNC_EVERY_SECOND &&
                                          mono_elapsed(aof->last_sync, now) >= SECOND);
    if (!is_due || aof->sync_job != NULL) {
        return;
    }
    aof->is_sync_wanted = false;
    aof->last_sync = now;
    aof->sync_job = NEW(struct sync_job);
    *aof->sync_job = (struct sync_job){.job = {.work = sync_off_loop, .done = on_synced},
                                       .node = node,
                                       .file = aof->file,
                                       .position = aof->appended,
                                       .offset = stream_offset(&node->stream)};
    host_submit_job(node->host, JOB_QUEUE_DISK, &aof->sync_job->job);
}

static void note_stored(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    if (aof->has_base) {
        aof->stored = aof->appended;
        accept_writes(node);
    }
}

bool aof_sync_now(struct node *node, struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    /* A failure is reported to one of two syncs that overlap, and the other seems to succeed. */
    if (aof->sync_job != NULL) {
        host_finish_jobs(node->host);
    }
    if (!aof_is_open(aof)) {
        return aof->refusal == NULL || error_set(error, "%s", aof->refusal);
    }
    if (!write_out(node, error)) {
        return false;
    }
    if (aof->synced < aof->appended) {
        struct mono_time start = host_now(node->host);
        if (!file_sync(aof->file, error)) {
            note_failed_sync(node, error);
            return false;
        }
        latency_record_since(node, LATENCY_AOF_FSYNC, start);
        note_synced(node, aof->appended, stream_offset(&node->stream));
    }
    note_stored(node);
    return true;
}

void aof_flush(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    struct error error; /* is logged, and lives on in `refusal` */
    if (aof->synced == aof->appended) {
        return;
    }
    if (node->config->fsync_policy == FSYNC_ALWAYS) {
        aof_sync_now(node, &error);
    } else if (write_out(node, &error)) {
        note_stored(node);
        sync_later_if_due(node);
    }
}

int64_t aof_synced_offset(const struct node *node)
{
    const struct aof *aof = &node->persistence.aof;
    if (!aof_is_whole(aof)) {
        return -1;
    }
    return aof->synced == aof->appended ? stream_offset(&node->stream) : aof->synced_offset;
}

bool aof_open_directory(struct node *node, struct error *error)
{
    const struct config *config = node->config;
    struct aof_directory *directory = &node->persistence.aof.directory;
    if (directory->host != NULL ||
        (claim_aof(node, error) &&
         aof_directory_open(directory, node->host, config->directory, config->aof_directory_name,
                            config->aof_name, error))) {
        return true;
    }
    aof_directory_close(directory);
    return false;
}

void aof_switch_file(struct node *node, struct file *file)
{
    struct aof *aof = &node->persistence.aof;
    if (aof->sync_job != NULL) {
        aof->sync_job->node = NULL;
        aof->sync_job = NULL;
    }
    file_close_later(node->host, aof->file);
    buffer_free(&aof->unwritten);
    aof->file = file;
    aof->must_select = true;
    aof->has_base &= file != NULL;
    /* The new file has nothing to sync. What came before it is, or will be, in the base. */
    aof->synced = aof->appended;
    aof->synced_offset = stream_offset(&node->stream);
}

void aof_note_base(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    struct error ignored; /* the sizes only time the next rewrite */
    aof_directory_size(&aof->directory, &aof->size, &ignored);
    aof->base_size = aof->size;
    aof->has_base = aof_is_open(aof);
    if (aof->has_base && aof->unwritten.length == 0) {
        note_stored(node);
        note_synced(node, aof->synced, aof->synced_offset);
    }
}

void aof_start_over(struct node *node)
{
    rewriter_cancel(node);
    aof_switch_file(node, NULL);
    node->persistence.rewriter.task.is_wanted = node->config->appends;
}

void aof_close(struct node *node)
{
    struct aof *aof = &node->persistence.aof;
    aof_switch_file(node, NULL);
    aof_directory_close(&aof->directory);
    claim_release(&node->persistence.aof_claim);
    free(aof->refusal);
    aof->refusal = NULL;
}

bool aof_apply_switch(struct node *node, struct error *error)
{
    if (node_is_loading(node)) {
        return error_set(error, "it cannot be changed while loading");
    }
    if (node->config->appends && !aof_open_directory(node, error)) {
        return false;
    }
    bool was_in_unit = unit_interrupt(node);
    if (node->config->appends) {
        aof_start_over(node);
    } else {
        struct error ignored; /* turning it off is how an operator gets out of a full disk */
        aof_sync_now(node, &ignored);
        rewriter_cancel(node);
        aof_close(node);
    }
    unit_continue(node, was_in_unit);
    return true;
}
