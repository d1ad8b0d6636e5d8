#include "server/info/info.h"

#include "base/number.h"
#include "base/version.h"

void info_number(struct buffer *out, const char *name, int64_t value)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_append_text(out, name);
    buffer_append_byte(out, ':');
    buffer_append(out, format_int64(text, value));
    buffer_append(out, SLICE("\r\n"));
}

void info_count(struct buffer *out, const char *name, uint64_t value)
{
    info_number(out, name, (int64_t)value);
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
    info_number(out, "hz", expiry_hz(node));
    info_number(out, "configured_hz", node->config->hz);
    info_text(out, "config_file", node->config->path != NULL ? node->config->path : "");
}

static void write_clients(struct node *node, struct buffer *out)
{
    info_count(out, "connected_clients", node->clients.all.count);
    info_number(out, "maxclients", node->config->max_clients);
    info_count(out, "blocked_clients", node->clients.waits.count);
    info_count(out, "tracking_clients", node->tracking.trackers.count);
    info_count(out, "total_watched_keys", node->watched_keys.names.count);
    info_count(out, "total_blocking_keys", node->blocking.keys.names.count);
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

static const struct section {
    const char *title;
    void (*write)(struct node *node, struct buffer *out);
    bool is_default;
} sections[] = {
    {"Server", write_server, true},
    {"Clients", write_clients, true},
    {"Memory", info_write_memory, true},
    {"Persistence", info_write_persistence, true},
    {"Stats", info_write_stats, true},
    {"Replication", info_write_replication, true},
    {"CPU", write_cpu, true},
    {"Cluster", write_cluster, true},
    {"Commandstats", info_write_command_stats, false},
    {"Expiry", info_write_expiry, true},
    {"Keyspace", info_write_keyspace, true},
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
