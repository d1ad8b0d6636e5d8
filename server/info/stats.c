/* INFO's Stats and Commandstats sections. */
#include <inttypes.h>

#include "server/info/info.h"

void info_write_stats(struct node *node, struct buffer *out)
{
    const struct node_stats *stats = &node->stats;
    const struct feed_stats *feed = &node->feed.stats;
    info_count(out, "total_connections_received", stats->connections);
    info_count(out, "total_commands_processed", stats->commands);
    info_count(out, "total_net_input_bytes",
               stats->bytes_received + stats->upstream.bytes_received);
    info_count(out, "total_net_output_bytes", stats->bytes_sent + feed->bytes_sent);
    info_count(out, "total_net_repl_input_bytes", stats->upstream.bytes_received);
    info_count(out, "total_net_repl_output_bytes", feed->bytes_sent);
    info_count(out, "rejected_connections", stats->rejected_connections);
    info_count(out, "sync_full", feed->full_syncs);
    info_count(out, "sync_partial_ok", feed->partial_syncs);
    info_count(out, "sync_partial_err", feed->refused_partial_syncs);
    info_count(out, "expired_keys", stats->expired_keys);
    info_count(out, "expired_keys_active", stats->expired_by_engine);
    info_count(out, "expired_subkeys", stats->expired_fields);
    buffer_printf(out, "expired_stale_perc:%.2f\r\n", 100 * node->expiry.sampling.dead_fraction);
    info_count(out, "expired_time_cap_reached_count", node->expiry.sampling.timeouts);
    info_number(out, "expire_cycle_cpu_milliseconds", stats->expiry_cycle_us / MILLISECOND);
    info_count(out, "evicted_keys", stats->evicted_keys);
    info_count(out, "evicted_scripts", stats->evicted_scripts);
    info_count(out, "keyspace_hits", stats->lookups.hits);
    info_count(out, "keyspace_misses", stats->lookups.misses);
    info_count(out, "pubsub_channels", node->subscriptions[SUBSCRIPTION_CHANNEL].names.count);
    info_count(out, "pubsub_patterns", node->subscriptions[SUBSCRIPTION_PATTERN].names.count);
    info_count(out, "pubsubshard_channels", node->subscriptions[SUBSCRIPTION_SHARD].names.count);
    info_count(out, "tracking_total_keys", node->tracking.keys.names.count);
    info_count(out, "tracking_total_prefixes", node->tracking.prefixes.names.count);
    info_count(out, "slave_expires_tracked_keys", dataset_local_count(node->dataset));
    info_count(out, "total_forks", stats->forks + feed->snapshots);
    info_count(out, "unexpected_error_replies", stats->upstream.divergences);
    info_count(out, "total_error_replies", stats->error_replies);
    info_count(out, "client_query_buffer_limit_disconnections", stats->query_overflows);
    info_count(out, "client_output_buffer_limit_disconnections",
               stats->output_overflows + feed->overflows);
}

void info_write_command_stats(struct node *node, struct buffer *out)
{
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        struct command_stats stats = command_find(&node->commands, slice_of(command->name))->stats;
        if (stats.calls + stats.rejections > 0) {
            buffer_printf(out,
                          "cmdstat_%s:calls=%" PRIu64 ",usec=%" PRId64 ",usec_per_call=%.2f"
                          ",rejected_calls=%" PRIu64 ",failed_calls=%" PRIu64 "\r\n",
                          command->name, stats.calls, stats.total_us,
                          (double)stats.total_us / (double)MAX(stats.calls, 1), stats.rejections,
                          stats.failures);
        }
    }
}
