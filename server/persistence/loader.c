#include "server/persistence/loader.h"

#include <inttypes.h>

#include "persist/files.h"
#include "proto/encode.h"
#include "server/dispatch.h"

#define SLICE_US (20 * MILLISECOND)
#define REPORT_PERIOD_US SECOND

static struct loader *loader_of(struct playback_consumer *consumer)
{
    return CONTAINER_OF(consumer, struct loader, consumer);
}

static void on_dropped(void *context, unsigned db, struct slice key, const struct slice *field)
{
    struct loader *loader = context;
    if (!rdb_position_is_known(&rdb_loader_summary(loader->rdb)->position)) {
        return;
    }
    struct buffer *out = effects_add(&loader->deletions, db);
    if (field != NULL) {
        RESP_APPEND_COMMAND(out, SLICE("HDEL"), key, *field);
    } else {
        RESP_APPEND_COMMAND(out, slice_of(loader->node->config->lazy_expire ? "UNLINK" : "DEL"),
                            key);
    }
}

static enum parse_status feed_rdb(struct playback_consumer *consumer, uint64_t file_size,
                                  struct buffer *input, struct error *error)
{
    struct loader *loader = loader_of(consumer);
    struct node *node = loader->node;
    if (loader->rdb == NULL) {
        struct rdb_load_options options = persistence_load_options(node, loader->policy);
        options.size = file_size;
        options.dropped = on_dropped;
        options.context = loader;
        loader->rdb = rdb_loader_new(&options);
    }
    enum parse_status status = rdb_loader_feed(loader->rdb, input, error);
    if (status == PARSE_DONE) {
        node->persistence.last_load = *rdb_loader_summary(loader->rdb);
        node_replace_dataset(node, rdb_loader_take_dataset(loader->rdb));
        if (node->persistence.last_load.skipped > 0) {
            free(node->persistence.original);
            node->persistence.original = text_copy(loader->playback.files.items[0].path);
        }
    }
    return status;
}

static void begin_commands(struct playback_consumer *consumer)
{
    loader_of(consumer)->client->db = 0;
}

static bool replay(struct playback_consumer *consumer, const struct request *request,
                   struct error *error)
{
    struct loader *loader = loader_of(consumer);
    unit_begin(loader->node, loader->policy);
    bool ok = dispatch_replay(loader->client, request, error);
    unit_end(loader->node);
    return ok;
}

static struct loader *loader_new(struct node *node, const struct expiry_policy *policy, bool is_aof)
{
    struct loader *loader = NEW(struct loader);
    *loader = (struct loader){
        .node = node,
        .playback = {.host = node->host, .consumer = &loader->consumer, .is_aof = is_aof},
        .consumer = {feed_rdb, begin_commands, replay},
        .policy = policy,
        .client = client_new_internal(node),
        .began = host_now(node->host),
        .last_report = host_now(node->host),
    };
    node->persistence.loader = loader;
    return loader;
}

void loader_stop(struct node *node)
{
    struct loader *loader = node->persistence.loader;
    if (loader != NULL) {
        playback_free(&loader->playback);
        rdb_loader_free(loader->rdb);
        client_free(loader->client);
        effects_free(&loader->deletions);
        free(loader);
        node->persistence.loader = NULL;
    }
}

/* Adds the file in `dir` that has this name, if there is one. */
static bool add_if_present(struct loader *loader, const char *name, struct error *error)
{
    struct node *node = loader->node;
    char *path = path_join(node->config->directory, name);
    enum path_kind kind;
    bool ok = disk_probe(node->host, path, &kind, error) &&
              (kind == PATH_MISSING || playback_add_file(&loader->playback, path, error));
    free(path);
    return ok;
}

static bool add_aof(struct loader *loader, struct error *error)
{
    struct node *node = loader->node;
    const struct aof_directory *directory = &node->persistence.aof.directory;
    if (!aof_open_directory(node, error)) {
        return false;
    }
    return aof_directory_has_manifest(directory)
               ? playback_add_directory(&loader->playback, directory, error)
               : add_if_present(loader, node->config->aof_name, error);
}

static bool cut_torn_tail(struct node *node, const struct torn_tail *torn, struct error *error)
{
    if (!node->config->loads_truncated_aof) {
        return error_set(error,
                         "%s: at offset %" PRIu64 ": it ends inside a command or a transaction; "
                         "set aof-load-truncated yes to cut off those %" PRIu64 " bytes",
                         torn->path, torn->offset, torn->length);
    }
    host_mark(node->host, "torn AOF tail");
    log_warning(&node->log,
                "%s ends inside a command or a transaction: truncating the last %" PRIu64
                " bytes, from offset %" PRIu64,
                torn->path, torn->length, torn->offset);
    struct file *file = disk_open(node->host, torn->path, FILE_APPEND, error);
    bool ok = file != NULL && file_truncate(file, torn->offset, error) && file_sync(file, error);
    file_close(file);
    return ok;
}

/* A primary goes on under a new ID: it may have sent more than it saved. */
static void resume_stream(struct loader *loader)
{
    struct node *node = loader->node;
    const struct rdb_position *position = &node->persistence.last_load.position;
    if (loader->playback.is_aof || !rdb_position_is_known(position)) {
        return;
    }
    stream_adopt(&node->stream, &position->at);
    if (!node_is_replica(node)) {
        stream_branch(&node->stream, replication_id_random(node->host));
    }
    if (loader->deletions.count > 0) {
        host_mark(node->host, "keys dropped at load");
        effects_propagate(&loader->deletions, &node->stream);
    }
}

static bool begin_appending(struct node *node, struct error *error)
{
    struct aof *aof = &node->persistence.aof;
    if (!aof_directory_has_manifest(&aof->directory)) {
        return rewriter_rewrite_now(node, error);
    }
    struct file *file = aof_directory_resume(&aof->directory, error);
    if (file != NULL) {
        aof_directory_tidy(&aof->directory);
        aof_switch_file(node, file);
        aof_note_base(node);
    }
    return file != NULL;
}

static bool finish_starting(struct loader *loader, struct error *error)
{
    struct node *node = loader->node;
    const struct playback *playback = &loader->playback;
    if (playback->torn.path != NULL && !cut_torn_tail(node, &playback->torn, error)) {
        return false;
    }
    resume_stream(loader);
    if (playback->files.count > 0) {
        log_notice(&node->log,
                   "Loaded %zu keys from the %s in %.3f s, and dropped %" PRIu64
                   " that had expired",
                   dataset_key_count(node->dataset), playback->is_aof ? "AOF" : "RDB",
                   (double)mono_elapsed(loader->began, host_now(node->host)) / SECOND,
                   node->persistence.last_load.keys_expired);
    }
    loader_stop(node);
    node->stats.flushed_keys = 0;
    saver_note_saved(node, node->changes);
    if (node->config->appends && !begin_appending(node, error)) {
        return false;
    }
    log_notice(&node->log, "Ready to accept connections on port %u", listeners_port(node));
    return true;
}

static bool load_slice(struct loader *loader, struct error *error)
{
    struct node *node = loader->node;
    struct mono_time now = host_now(node->host);
    if (mono_elapsed(loader->last_report, now) >= REPORT_PERIOD_US) {
        loader->last_report = now;
        log_notice(&node->log, "Loading: %" PRIu64 " of %" PRIu64 " bytes",
                   loader->playback.read_bytes, loader->playback.total_bytes);
    }
    enum parse_status status;
    do {
        status = playback_step(&loader->playback, error);
    } while (status == PARSE_INCOMPLETE && mono_elapsed(now, host_now(node->host)) < SLICE_US);
    node_request_turn(node);
    return status == PARSE_INCOMPLETE || (status == PARSE_DONE && finish_starting(loader, error));
}

bool loader_begin(struct node *node, struct error *error)
{
    const struct expiry_rules *rules = node->rules;
    struct loader *loader = loader_new(node, rules->aof_replay, true);
    if (node->config->appends && !add_aof(loader, error)) {
        return false;
    }
    /* Unlike Redis, it does not start empty beside an RDB just because the AOF is new. */
    if (loader->playback.files.count == 0) {
        loader->playback.is_aof = false;
        loader->policy = node_is_replica(node) ? rules->replica_load : rules->primary_load;
        if (!add_if_present(loader, node->config->rdb_name, error)) {
            return false;
        }
    }
    return load_slice(loader, error);
}

void loader_end_turn(struct node *node)
{
    struct error error;
    if (!load_slice(node->persistence.loader, &error)) {
        log_warning(&node->log, "Cannot start: %s", error.message);
        clients_close_all(node);
        host_stop(node->host, 1);
    }
}

static bool load_back(struct node *node, bool from_aof, struct error *error)
{
    /* Nothing is dropped on the way in: replicas and the AOF would not hear of it. */
    const struct expiry_rules *rules = node->rules;
    struct loader *loader =
        loader_new(node, from_aof ? rules->aof_replay : rules->replica_load, from_aof);
    enum parse_status status = PARSE_INVALID;
    if (from_aof ? add_aof(loader, error) : add_if_present(loader, node->config->rdb_name, error)) {
        do {
            status = playback_step(&loader->playback, error);
        } while (status == PARSE_INCOMPLETE);
    }
    loader_stop(node);
    return status == PARSE_DONE;
}

bool loader_reload(struct node *node, bool from_aof, struct error *error)
{
    if (from_aof && !aof_is_whole(&node->persistence.aof)) {
        return error_set(error, "there is no whole AOF");
    }
    bool was_in_unit = unit_interrupt(node);
    saver_cancel(node);
    bool ok = from_aof ? aof_sync_now(node, error) : saver_save_now(node, error);
    if (ok) {
        struct dataset *old = node->dataset;
        node->dataset = dataset_new(old->count, old->hash_seed);
        ok = load_back(node, from_aof, error);
        struct dataset *loaded = node->dataset;
        node->dataset = old;
        if (ok) {
            node_replace_dataset(node, loaded);
        } else {
            dataset_free(loaded);
        }
    }
    if (ok && !from_aof && node_may_write(node)) {
        expiry_reap_all(node);
        saver_note_saved(node, node->changes);
    }
    unit_continue(node, was_in_unit);
    return ok;
}
