#include "server/node.h"

#include "base/disk.h"
#include "base/version.h"
#include "server/disposal.h"
#include "server/role.h"
#include "server/shutdown.h"

/* Nothing leaves the node before this, so no peer ever sees half a turn. */
static void end_turn(void *program)
{
    struct node *node = program;
    clients_resume(node);
    expiry_end_turn(node);

    feed_flush(&node->feed);
    if (node_is_replica(node)) {
        upstream_flush(node->upstream);
    }
    clients_flush(node);
}

static void on_terminate(void *program)
{
    struct node *node = program;
    struct error error;
    if (!shutdown_begin(node, 0, &error)) {
        log_warning(&node->log, "Not shutting down: %s", error.message);
    }
}

bool node_check_directory(struct node *node, struct error *error)
{
    enum path_kind kind;
    const char *path = node->config->directory;
    return disk_probe(node->host, path, &kind, error) &&
           (kind == PATH_DIRECTORY || error_set(error, "dir '%s' is not a folder", path));
}

bool node_apply_log_level(struct node *node, struct error *error)
{
    (void)error;
    node->log.threshold = (enum log_level)node->config->log_level;
    return true;
}

static struct node *node_new(struct host *host, struct config *config,
                             const struct expiry_rules *rules)
{
    struct node *node = NEW(struct node);
    node->host = host;
    node->config = config;
    node->rules = rules;
    node->log = (struct log){host, (enum log_level)config->log_level, 'M'};
    node->random = random_stream(host_entropy(host), "commands");
    node->run_id = replication_id_random(host);
    node->started = host_now(host);
    node->dataset = dataset_new((unsigned)config->databases, host_entropy(host));
    command_index_build(&node->commands);
    clients_start(node);
    expiry_start(node);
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
    if (!node_check_directory(node, error) || !listeners_open(node, error)) {
        node_destroy(node);
        return NULL;
    }
    if (config->primary.host[0] != '\0') {
        role_change(node, &config->primary);
    }
    host->program = node;
    host->end_turn = end_turn;
    host->on_terminate = on_terminate;
    log_notice(&node->log, "Ready to accept connections on port %u", listeners_port(node));
    return node;
}

void node_destroy(struct node *node)
{
    if (node == NULL) {
        return;
    }
    node->host->end_turn = NULL;
    node->host->on_terminate = NULL;
    host_finish_jobs(node->host);
    listeners_close(&node->listeners);
    role_stop(node);
    expiry_stop(node);
    clients_stop(node);
    command_index_free(&node->commands);
    buffer_free(&node->unit.effects.commands);
    dataset_free(node->dataset);
    config_free(node->config);
    free(node);
}

const struct expiry_policy *node_client_policy(const struct node *node)
{
    return node_is_replica(node) ? node->rules->replica_client : node->rules->primary_client;
}

void node_replace_dataset(struct node *node, struct dataset *dataset)
{
    for (unsigned db = 0; db < node->dataset->count; db++) {
        node_flush_database(node, db, true);
    }
    dataset_free(node->dataset);
    node->dataset = node->unit.access.dataset = dataset;
}

void node_flush_database(struct node *node, unsigned db, bool lazily)
{
    size_t count = database_count(node->dataset->databases[db]);
    if (count > 0) {
        node->changes += count;
        dispose_database(node, dataset_detach(node->dataset, db), lazily);
    }
}
