#include "server/node.h"

#include "base/version.h"
#include "server/role.h"
#include "server/script/busy.h"
#include "server/watch.h"

/* Nothing leaves the node before the AOF is written, so no peer sees what a crash would undo. */
static void end_turn(void *program)
{
    struct node *node = program;
    busy_end_turn(node);
    failover_end_turn(node);
    blocking_serve(node);
    clients_resume(node);
    memory_end_turn(node);
    expiry_end_turn(node);

    persistence_end_turn(node);
    shutdown_end_turn(node);

    feed_flush(&node->feed);
    /* A full sync may have reaped keys before it began. */
    persistence_flush(node);
    if (node_is_replica(node)) {
        upstream_flush(node->upstream);
    }
    clients_flush(node);
}

static void on_terminate(void *program)
{
    struct node *node = program;
    const struct config *config = node->config;
    shutdown_begin(node, node->host->was_interrupted ? config->sigint_flags : config->sigterm_flags,
                   NULL);
}

static void on_next_turn(void *context)
{
    (void)context;
}

void node_request_turn(struct node *node)
{
    timer_start(node->next_turn, 0);
}

bool node_apply_log_settings(struct node *node, struct error *error)
{
    (void)error;
    node->log.threshold = (enum log_level)node->config->log_level;
    node->log.hides_user_data = node->config->hides_user_data;
    return true;
}

static struct node *node_new(struct host *host, struct config *config,
                             const struct expiry_rules *rules)
{
    struct node *node = NEW(struct node);
    uint64_t hash_seed = host_entropy(host);
    node->host = host;
    node->config = config;
    node->rules = rules;
    node->log = (struct log){host, (enum log_level)config->log_level, 'M', config->hides_user_data};
    node->random = random_stream(host_entropy(host), "commands");
    node->run_id = replication_id_random(host);
    node->started = host_now(host);
    node->next_turn = timer_new(host, on_next_turn, NULL);
    node->dataset = dataset_new((unsigned)config->databases, hash_seed);
    node->usage = (struct usage_meter){.settings = &config->usage,
                                       .epoch = host_wall_time(host),
                                       .random = random_stream(host_entropy(host), "usage")};
    node->watched_keys.names.seed = node->blocking.keys.names.seed = hash_seed;
    node->tracking.keys.names.seed = node->tracking.prefixes.names.seed = hash_seed;
    for (size_t kind = 0; kind < SUBSCRIPTION_KIND_COUNT; kind++) {
        node->subscriptions[kind].names.seed = hash_seed;
    }
    command_index_build(&node->commands);
    clients_start(node);
    pause_start(node);
    expiry_start(node);
    persistence_start(node);
    role_start(node);
    return node;
}

struct node *node_start(struct host *host, struct config *config, const struct expiry_rules *rules,
                        struct error *error)
{
    struct node *node = node_new(host, config, rules);
    log_notice(&node->log, "lapse-server " LAPSE_VERSION " is starting");
    ARRAY_EACH(name, &config->ignored) {
        log_warning(&node->log, "The directive '%s' has no effect in lapse-server", *name);
    }
    /* The role decides what happens to the expired keys in a file, so it comes first. */
    if (config->primary.host[0] != '\0') {
        role_change(node, &config->primary);
    }
    if (!memory_apply_settings(node, error) || !persistence_check_directory(node, error) ||
        !listeners_apply_tls(node, error) || !listeners_open(node, error) ||
        !claim_at_start(node, error) || !loader_begin(node, error)) {
        node_destroy(node);
        return NULL;
    }
    host->program = node;
    host->end_turn = end_turn;
    host->on_terminate = on_terminate;
    node_request_turn(node);
    return node;
}

void node_destroy(struct node *node)
{
    if (node == NULL) {
        return;
    }
    node->host->end_turn = NULL;
    node->host->on_terminate = NULL;
    persistence_stop(node);
    host_finish_jobs(node->host);
    listeners_close(&node->listeners);
    failover_stop(&node->failover);
    role_stop(node);
    expiry_stop(node);
    pause_stop(node);
    script_stop(node);
    clients_stop(node);
    blocking_stop(&node->blocking);
    registry_free(&node->watched_keys);
    registry_free(&node->tracking.keys);
    registry_free(&node->tracking.prefixes);
    for (size_t kind = 0; kind < SUBSCRIPTION_KIND_COUNT; kind++) {
        registry_free(&node->subscriptions[kind]);
    }
    for (size_t event = 0; event < LATENCY_EVENT_COUNT; event++) {
        latency_forget(&node->latency[event]);
    }
    slowlog_trim(&node->slowlog, 0);
    timer_free(node->shutdown.timer);
    timer_free(node->next_turn);
    command_index_free(&node->commands);
    effects_free(&node->unit.effects);
    disposal_free_batch(&node->disposal);
    dataset_free(node->dataset);
    config_free(node->config);
    free(node);
}

void node_replace_dataset(struct node *node, struct dataset *dataset)
{
    for (unsigned db = 0; db < node->dataset->count; db++) {
        node_flush_database(node, db, node->config->lazy_replica_flush);
        watch_database_changing(node, db, dataset->databases[db]);
        blocking_database_changed(node, db);
    }
    tracking_everything_changed(node);
    dataset_free(node->dataset);
    node->dataset = node->unit.access.dataset = dataset;
    node->changes += dataset_key_count(dataset);
    node->usage.epoch = host_wall_time(node->host);
}

void node_flush_database(struct node *node, unsigned db, bool lazily)
{
    size_t count = database_count(node->dataset->databases[db]);
    if (count > 0) {
        node->changes += count;
        node->stats.flushed_keys += count;
        watch_database_changing(node, db, node->dataset->databases[db]);
        blocking_database_changed(node, db);
        dispose_database(node, dataset_detach(node->dataset, db), lazily);
    }
}

void node_swap_databases(struct node *node, unsigned a, unsigned b)
{
    struct database **databases = node->dataset->databases;
    const unsigned pair[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(pair) && a != b; i++) {
        watch_database_changing(node, pair[i], databases[a]);
        watch_database_changing(node, pair[i], databases[b]);
        blocking_database_changed(node, pair[i]);
    }
    struct database *first = databases[a];
    databases[a] = databases[b];
    databases[b] = first;
    node->changes++;
}
