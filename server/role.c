#include "server/role.h"

#include "server/acknowledgement.h"
#include "server/dispatch.h"
#include "server/wait.h"

static bool is_author(void *context)
{
    return node_may_write(context);
}

static bool ready_for_snapshot(void *context)
{
    return expiry_ready_for_snapshot(context);
}

static bool write_snapshot(void *context, const struct replica_profile *reader, struct sink *sink,
                           struct error *error)
{
    struct node *node = context;
    struct rdb_save_options options = persistence_save_options(node);
    options.dialect = reader->valkey_major > 0 ? RDB_DIALECT_VALKEY : RDB_DIALECT_REDIS;
    options.shows_stream_counters = node->config->syncs_stream_counters;
    options.is_for_old_redis = reader->valkey_major == 0 && !reader->knows_rdb_channel;
    return rdb_save(node->dataset, &options, sink, error);
}

static void on_acknowledgement(void *context)
{
    acknowledgement_check_waiters(context);
}

static const struct feed_hooks feed_hooks = {
    .is_author = is_author,
    .ready_for_snapshot = ready_for_snapshot,
    .write_snapshot = write_snapshot,
    .on_acknowledgement = on_acknowledgement,
};

static void begin_batch(void *context, const struct request_batch *batch)
{
    struct node *node = context;
    node->stream_time = host_wall_time(node->host);
    dispatch_prefetch(node->stream_client, batch);
}

static void begin_unit(void *context)
{
    struct node *node = context;
    unit_begin_at(node, node->rules->replication_stream, node->stream_time);
}

static bool apply(void *context, const struct request *request, struct error *error)
{
    struct node *node = context;
    node->stream_client->db = node->stream.db;
    bool ok = dispatch_replay(node->stream_client, request, error);
    node->stream.db = node->stream_client->db;
    return ok;
}

static void end_unit(void *context)
{
    unit_end(context);
}

static struct rdb_loader *new_loader(void *context, uint64_t size)
{
    struct node *node = context;
    struct rdb_load_options options = persistence_load_options(node, node->rules->replica_load);
    options.size = size;
    return rdb_loader_new(&options);
}

static void install(void *context, struct dataset *dataset)
{
    node_replace_dataset(context, dataset);
    aof_start_over(context);
}

static bool is_held(void *context)
{
    return node_is_busy(context);
}

static bool is_paused(void *context)
{
    const struct node *node = context;
    return pause_is_on(&node->pause);
}

static int64_t fsynced_offset(void *context)
{
    return aof_synced_offset(context);
}

static void on_new_history(void *context)
{
    struct node *node = context;
    feed_drop_links(&node->feed, "the replication ID is changing");
}

static uint16_t listening_port(void *context)
{
    return listeners_port(context);
}

static const struct upstream_hooks upstream_hooks = {
    .applier = {begin_batch, begin_unit, apply, end_unit},
    .new_loader = new_loader,
    .install = install,
    .on_new_history = on_new_history,
    .is_held = is_held,
    .is_paused = is_paused,
    .listening_port = listening_port,
    .fsynced_offset = fsynced_offset,
};

void role_start(struct node *node)
{
    const struct config *config = node->config;
    node->stream.id = replication_id_random(node->host);
    node->stream_client = client_new_internal(node);
    node->stream_client->id = ++node->clients.last_id;
    node->feed = (struct feed){
        .host = node->host,
        .log = &node->log,
        .stream = &node->stream,
        .settings = &config->feed,
        .timeout_seconds = &config->replication_timeout_seconds,
        .output_limit = &config->output_limits[CLIENT_CLASS_REPLICA],
        .hooks = &feed_hooks,
        .context = node,
    };
    feed_start(&node->feed);
}

static void stop_following(struct node *node)
{
    if (node_is_replica(node)) {
        upstream_stop(node->upstream);
        free(node->upstream);
        node->upstream = NULL;
    }
}

void role_stop(struct node *node)
{
    stop_following(node);
    feed_stop(&node->feed);
    client_free(node->stream_client);
    backlog_reset(&node->stream.backlog, 0);
}

static void follow(struct node *node, const struct address *primary)
{
    node->upstream = NEW(struct upstream);
    *node->upstream = (struct upstream){
        .host = node->host,
        .log = &node->log,
        .stream = &node->stream,
        .primary = *primary,
        .settings = &node->config->upstream,
        .timeout_seconds = &node->config->replication_timeout_seconds,
        .stats = &node->stats.upstream,
        .hooks = &upstream_hooks,
        .context = node,
    };
    upstream_start(node->upstream);
    node->config->primary = node->upstream->primary;
    node->log.role = 'S';
    log_notice(&node->log, "Now a replica of %s:%u", primary->host, primary->port);
    waits_end_for_role_change(node);
}

static void lead(struct node *node)
{
    on_new_history(node);
    stream_branch(&node->stream, replication_id_random(node->host));
    node->config->primary = (struct address){0};
    node->log.role = 'M';
    log_notice(&node->log, "Now a primary, with replication ID %s", node->stream.id.text);
}

void role_change(struct node *node, const struct address *primary)
{
    bool was_in_unit = unit_interrupt(node);
    if (primary == NULL || !node_is_replica(node)) {
        dataset_forget_local(node->dataset); /* a primary answers for every deadline */
    }
    stop_following(node);
    if (primary != NULL) {
        follow(node, primary);
    } else {
        lead(node);
    }
    unit_continue(node, was_in_unit);
}
