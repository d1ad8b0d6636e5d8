/* INFO's Replication section. */
#include <inttypes.h>

#include "server/info/info.h"

static int64_t seconds_since(struct node *node, struct mono_time then)
{
    return mono_elapsed(then, host_now(node->host)) / SECOND;
}

static void write_upstream(struct node *node, struct buffer *out)
{
    const struct upstream *upstream = node->upstream;
    bool is_up = upstream_is_up(upstream);
    int64_t silence_seconds = seconds_since(node, upstream->last_heard);
    int64_t offset = stream_offset(&node->stream);

    info_text(out, "master_host", upstream->primary.host);
    info_number(out, "master_port", upstream->primary.port);
    info_text(out, "master_link_status", is_up ? "up" : "down");
    info_number(out, "master_last_io_seconds_ago", is_up ? silence_seconds : -1);
    info_number(out, "master_sync_in_progress", upstream_is_syncing(upstream));
    info_number(out, "slave_read_repl_offset",
                offset + (is_up ? (int64_t)upstream->input.length : 0));
    info_number(out, "slave_repl_offset", offset);
    if (upstream_is_syncing(upstream)) {
        const struct transfer *transfer = &upstream->transfer;
        info_number(out, "master_sync_total_bytes",
                    transfer->framing.length > 0 ? (int64_t)transfer->framing.length : -1);
        info_count(out, "master_sync_read_bytes", transfer->consumed);
        info_number(out, "master_sync_last_io_seconds_ago", silence_seconds);
    }
    if (!is_up) {
        info_number(out, "master_link_down_since_seconds",
                    upstream->was_ever_up ? seconds_since(node, upstream->down_since) : -1);
    }
    if (upstream->state == UPSTREAM_STOPPED) {
        buffer_append_text(out, "master_link_stop_reason:");
        append_printable(out, slice_of(upstream->stop_reason.message));
        buffer_append_text(out, "\r\n");
    }
    info_number(out, "slave_priority", node->config->replica_priority);
    info_number(out, "slave_read_only", node->config->is_read_only);
    info_number(out, "replica_announced", 1);
}

static void write_links(struct node *node, struct buffer *out)
{
    const struct config *config = node->config;
    info_count(out, "connected_slaves", node->feed.links.count);
    if (config->min_replicas > 0 && config->min_replicas_max_lag_seconds > 0) {
        info_count(out, "min_slaves_good_slaves",
                   feed_count_healthy(&node->feed, config->min_replicas_max_lag_seconds));
    }
    size_t number = 0;
    LIST_EACH(link, &node->feed.links, struct replica_link, in_feed) {
        buffer_printf(out, "slave%zu:ip=", number++);
        append_printable(out, slice_of(link->profile.announced.host));
        buffer_printf(out, ",port=%u,state=%s,offset=%" PRId64 ",lag=%" PRId64 "\r\n",
                      link->profile.announced.port, replica_link_state_name(link),
                      MAX(link->applied_offset, 0),
                      link->state == LINK_ONLINE ? seconds_since(node, link->last_heard) : 0);
    }
}

/* Redis numbers the stream's bytes from 1. */
static void write_stream(struct node *node, struct buffer *out)
{
    const struct stream *stream = &node->stream;
    bool has_branched = stream->previous_id.text[0] != '\0';
    info_text(out, "master_replid", stream->id.text);
    info_text(out, "master_replid2",
              has_branched ? stream->previous_id.text : "0000000000000000000000000000000000000000");
    info_number(out, "master_repl_offset", stream_offset(stream));
    info_number(out, "second_repl_offset", has_branched ? stream->branch_offset + 1 : -1);
    info_number(out, "repl_backlog_active", stream->is_recording);
    info_number(out, "repl_backlog_size", node->config->feed.backlog_bytes);
    info_number(out, "repl_backlog_first_byte_offset",
                stream->is_recording ? stream->backlog.start + 1 : 0);
    info_number(out, "repl_backlog_histlen", stream->backlog.end - stream->backlog.start);
}

void info_write_replication(struct node *node, struct buffer *out)
{
    info_text(out, "role", node_is_replica(node) ? "slave" : "master");
    if (node_is_replica(node)) {
        write_upstream(node, out);
    }
    write_links(node, out);
    info_text(out, "master_failover_state", failover_state_name(&node->failover));
    write_stream(node, out);
}
