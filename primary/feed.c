#include "primary/feed.h"

#include <inttypes.h>

#include "primary/full_sync.h"
#include "proto/psync.h"

static bool is_author(const struct feed *feed)
{
    return feed->hooks->is_author(feed->context);
}

static void ping_if_due(struct feed *feed)
{
    if (++feed->seconds_since_ping >= feed->settings->ping_period_seconds) {
        feed->seconds_since_ping = 0;
        if (feed->links.count > 0 && feed->stream->is_recording && is_author(feed)) {
            backlog_append(&feed->stream->backlog, SLICE("*1\r\n$4\r\nPING\r\n"));
        }
    }
}

/* A replica keeps its backlog for good, since it may be promoted. */
static void release_unused_backlog(struct feed *feed, struct mono_time now)
{
    int64_t ttl_seconds = feed->settings->backlog_ttl_seconds;
    if (feed->links.count > 0 || !feed->stream->is_recording || !is_author(feed)) {
        feed->last_needed = now;
    } else if (ttl_seconds > 0 && mono_elapsed(feed->last_needed, now) / SECOND > ttl_seconds) {
        log_notice(feed->log, "Freed the backlog after %" PRId64 " s without replicas",
                   ttl_seconds);
        host_mark(feed->host, "backlog timed out");
        stream_abandon(feed->stream, replication_id_random(feed->host));
    }
}

static void on_heartbeat(void *context)
{
    struct feed *feed = context;
    struct mono_time now = host_now(feed->host);
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        replica_link_heartbeat(link, now);
    }
    ping_if_due(feed);
    release_unused_backlog(feed, now);
    timer_start(feed->heartbeat, SECOND);
}

void feed_start(struct feed *feed)
{
    feed->last_needed = host_now(feed->host);
    feed->heartbeat = timer_new(feed->host, on_heartbeat, feed);
    timer_start(feed->heartbeat, SECOND);
}

void feed_stop(struct feed *feed)
{
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        replica_link_free(link);
    }
    full_sync_cancel(feed);
    timer_free(feed->heartbeat);
}

void feed_drop_links(struct feed *feed, const char *reason)
{
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        replica_link_drop(link, reason);
    }
    full_sync_cancel(feed);
}

static void resume(struct replica_link *link, int64_t offset)
{
    struct feed *feed = link->feed;
    struct psync_answer answer = {0};
    if (link->profile.knows_psync2) {
        answer.id = feed->stream->id;
    }
    psync_append_answer(&link->preamble, &answer);
    link->sent_offset = link->applied_offset = offset;
    replica_link_enter(link, LINK_ONLINE);
    feed->stats.partial_syncs++;
    log_notice(feed->log, "Replica %s resumes at offset %" PRId64 ", %" PRId64 " bytes behind",
               link->name, offset, stream_offset(feed->stream) - offset);
}

void feed_attach(struct feed *feed, struct socket *socket, const struct sync_request *request,
                 struct slice unsent_replies)
{
    static const char *const outcomes[] = {
        [RESUME_BY_ID] = "partial resync",
        [RESUME_BY_PREVIOUS_ID] = "partial resync by the second ID",
        [RESUME_UNKNOWN_HISTORY] = "full sync for an unknown history",
        [RESUME_DIVERGED] = "full sync for a diverged history",
        [RESUME_PAST_BACKLOG] = "full sync after a backlog overflow",
    };
    struct replica_link *link = replica_link_new(feed, socket, &request->profile);
    link->is_psync = request->is_psync;
    link->profile.knows_end_marker &= feed->settings->streams_snapshots;
    buffer_append(&link->preamble, unsent_replies);
    feed->last_needed = host_now(feed->host); /* the link may be gone by the next heartbeat */

    enum resume_verdict verdict = stream_can_resume(feed->stream, &request->id, request->offset);
    host_mark(feed->host, outcomes[verdict]);
    if (verdict == RESUME_BY_ID || verdict == RESUME_BY_PREVIOUS_ID) {
        resume(link, request->offset);
        return;
    }
    feed->stats.full_syncs++;
    feed->stats.refused_partial_syncs += request->id.text[0] != '\0';
    log_notice(feed->log, "Replica %s needs a %s", link->name, outcomes[verdict]);
}

static void trim_backlog(struct feed *feed)
{
    int64_t keep_from = stream_offset(feed->stream) - feed->settings->backlog_bytes;
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        keep_from = MIN(keep_from, stream_offset(feed->stream) - replica_link_unsent(link));
    }
    backlog_trim(&feed->stream->backlog, keep_from);
}

void feed_ask_for_offsets(struct feed *feed)
{
    feed->wants_acknowledgements = false;
    if (feed->links.count > 0 && feed->stream->is_recording && is_author(feed)) {
        backlog_append(&feed->stream->backlog,
                       SLICE("*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n"));
    }
}

void feed_flush(struct feed *feed)
{
    if (feed->wants_acknowledgements && is_author(feed)) {
        feed_ask_for_offsets(feed);
    }
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        replica_link_flush(link);
    }
    full_sync_advance(feed);
    trim_backlog(feed);
}

void feed_request_acknowledgements(struct feed *feed)
{
    feed->wants_acknowledgements = true;
}

size_t feed_count_applied(const struct feed *feed, int64_t offset)
{
    size_t count = 0;
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        count += link->state == LINK_ONLINE && link->applied_offset >= offset;
    }
    return count;
}

size_t feed_count_fsynced(const struct feed *feed, int64_t offset)
{
    size_t count = 0;
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        count += link->state == LINK_ONLINE && link->fsynced_offset >= offset;
    }
    return count;
}

size_t feed_count_healthy(const struct feed *feed, int64_t max_lag_seconds)
{
    struct mono_time now = host_now(feed->host);
    size_t count = 0;
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        count += link->state == LINK_ONLINE && link->applied_offset >= 0 &&
                 mono_elapsed(link->last_heard, now) / SECOND <= max_lag_seconds;
    }
    return count;
}
