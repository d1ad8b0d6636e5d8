#include "server/info/info.h"

#include <inttypes.h>

#include "base/version.h"

void info_number(struct buffer *out, const char *name, int64_t value)
{
    buffer_printf(out, "%s:%" PRId64 "\r\n", name, value);
}

void info_count(struct buffer *out, const char *name, uint64_t value)
{
    buffer_printf(out, "%s:%" PRIu64 "\r\n", name, value);
}

void info_text(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, "%s:", name);
    append_printable(out, slice_of(value));
    buffer_append(out, SLICE("\r\n"));
}

static void write_server(struct node *node, struct buffer *out)
{
    int64_t uptime_seconds = mono_elapsed(node->started, host_now(node->host)) / SECOND;
    info_text(out, "redis_version", REDIS_COMPATIBLE_VERSION);
    info_text(out, "lapse_version", LAPSE_VERSION);
    info_text(out, "server_name", "lapse");
    info_text(out, "redis_mode", "standalone");
    info_count(out, "arch_bits", 8 * sizeof(void *));
    info_number(out, "process_id", host_usage(node->host).process_id);
    info_text(out, "run_id", node->run_id.text);
    info_number(out, "tcp_port", listeners_port(node));
    info_number(out, "server_time_usec", host_wall_micros(node->host));
    info_number(out, "uptime_in_seconds", uptime_seconds);
    info_number(out, "uptime_in_days", uptime_seconds / (24 * 3600));
    info_text(out, "config_file", node->config->path != NULL ? node->config->path : "");
}

static void write_clients(struct node *node, struct buffer *out)
{
    info_count(out, "connected_clients", node->clients.all.count);
    info_number(out, "maxclients", node->config->max_clients);
    info_count(out, "blocked_clients", node->clients.waits.count);
}

static void write_memory(struct node *node, struct buffer *out)
{
    info_count(out, "used_memory", dataset_footprint(node->dataset));
    info_count(out, "used_memory_rss", host_usage(node->host).resident_bytes);
}

static void write_stats(struct node *node, struct buffer *out)
{
    const struct node_stats *stats = &node->stats;
    const struct feed_stats *feed = &node->feed.stats;
    info_count(out, "total_connections_received", stats->connections);
    info_count(out, "total_commands_processed", stats->commands);
    info_count(out, "total_net_input_bytes", stats->bytes_received + stats->upstream.bytes_received);
    info_count(out, "total_net_output_bytes", stats->bytes_sent + feed->bytes_sent);
    info_count(out, "total_net_repl_input_bytes", stats->upstream.bytes_received);
    info_count(out, "total_net_repl_output_bytes", feed->bytes_sent);
    info_count(out, "rejected_connections", stats->rejected_connections);
    info_count(out, "sync_full", feed->full_syncs);
    info_count(out, "sync_partial_ok", feed->partial_syncs);
    info_count(out, "sync_partial_err", feed->refused_partial_syncs);
    info_count(out, "expired_keys", stats->expired_keys);
    info_count(out, "keyspace_hits", stats->lookups.hits);
    info_count(out, "keyspace_misses", stats->lookups.misses);
    info_count(out, "unexpected_error_replies", stats->upstream.divergences);
    info_count(out, "total_error_replies", stats->error_replies);
    info_count(out, "client_query_buffer_limit_disconnections", stats->query_overflows);
    info_count(out, "client_output_buffer_limit_disconnections",
               stats->output_overflows + feed->overflows);
}

static void write_cpu(struct node *node, struct buffer *out)
{
    struct host_usage usage = host_usage(node->host);
    buffer_printf(out, "used_cpu_sys:%.6f\r\nused_cpu_user:%.6f\r\n",
                  (double)usage.system_cpu_us / SECOND, (double)usage.user_cpu_us / SECOND);
}

static void write_cluster(struct node *node, struct buffer *out)
{
    (void)node;
    info_number(out, "cluster_enabled", 0);
}

static void write_keyspace(struct node *node, struct buffer *out)
{
    for (unsigned db = 0; db < node->dataset->count; db++) {
        const struct database *database = node->dataset->databases[db];
        if (database_count(database) > 0) {
            buffer_printf(out, "db%u:keys=%zu,expires=%zu,avg_ttl=0\r\n", db,
                          database_count(database), database->deadlines.count);
        }
    }
}

static const struct section {
    const char *title;
    void (*write)(struct node *node, struct buffer *out);
    bool is_default;
} sections[] = {
    {"Server", write_server, true},
    {"Clients", write_clients, true},
    {"Memory", write_memory, true},
    {"Stats", write_stats, true},
    {"Replication", info_write_replication, true},
    {"CPU", write_cpu, true},
    {"Cluster", write_cluster, true},
    {"Keyspace", write_keyspace, true},
};

static bool is_wanted(const struct call *call, const struct section *section)
{
    for (size_t i = 1; i < call->count; i++) {
        struct slice name = call->args[i];
        if (slice_is(name, section->title) || slice_is(name, "all") ||
            slice_is(name, "everything") || (section->is_default && slice_is(name, "default"))) {
            return true;
        }
    }
    return call->count == 1 && section->is_default;
}

void command_info(struct call *call)
{
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (is_wanted(call, &sections[i])) {
            buffer_printf(&text, "%s# %s\r\n", text.length > 0 ? "\r\n" : "", sections[i].title);
            sections[i].write(call->node, &text);
        }
    }
    reply_verbatim(call, buffer_slice(&text));
    buffer_free(&text);
}
