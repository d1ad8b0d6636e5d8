#include "primary/full_sync.h"

#include <inttypes.h>

#include "proto/psync.h"

#define READ_SIZE (256 * KIB)
/* The snapshot is read no further while a replica has this much of it waiting. */
#define MAX_UNSENT MIB

struct full_sync {
    struct feed *feed;
    struct replica_profile reader; /* every link in this sync reads what this one does */
    struct psync_framing framing;
    struct snapshot *snapshot; /* NULL once it is done */
    struct socket *stream;     /* NULL once it has ended */
    /* What has been read and not handed on. A length can only be announced at the end, so without
     * an end marker this grows to the whole snapshot. */
    struct buffer bytes;
};

static bool is_in_sync(const struct replica_link *link)
{
    return link->state == LINK_SENDING_SNAPSHOT && !link->snapshot_is_whole;
}

void full_sync_cancel(struct feed *feed)
{
    struct full_sync *sync = feed->sync;
    if (sync == NULL) {
        return;
    }
    if (sync->snapshot != NULL) {
        host_cancel_snapshot(feed->host, sync->snapshot);
    }
    socket_close(sync->stream);
    buffer_free(&sync->bytes);
    free(sync);
    feed->sync = NULL;
}

static void fail(struct feed *feed, const struct error *error)
{
    log_warning(feed->log, "The snapshot for a full sync failed: %s", error->message);
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        if (is_in_sync(link)) {
            replica_link_drop(link, "its snapshot failed");
        }
    }
    full_sync_cancel(feed);
}

static void finish_if_whole(struct full_sync *sync)
{
    if (sync->snapshot != NULL || sync->stream != NULL) {
        return;
    }
    sync->framing.length = sync->bytes.length;
    LIST_EACH(link, &sync->feed->links, struct replica_link, in_feed) {
        if (!is_in_sync(link)) {
            continue;
        }
        if (sync->framing.has_marker) {
            buffer_append(&link->preamble,
                          (struct slice){sync->framing.marker, PSYNC_MARKER_LENGTH});
        } else {
            psync_append_framing(&link->preamble, &sync->framing);
            buffer_append(&link->preamble, buffer_slice(&sync->bytes));
        }
        link->snapshot_is_whole = true;
    }
    full_sync_cancel(sync->feed);
}

static void hand_on(struct full_sync *sync)
{
    LIST_EACH(link, &sync->feed->links, struct replica_link, in_feed) {
        if (is_in_sync(link)) {
            buffer_append(&link->preamble, buffer_slice(&sync->bytes));
        }
    }
    buffer_clear(&sync->bytes);
}

static void on_snapshot_bytes(void *context, unsigned events)
{
    (void)events;
    struct full_sync *sync = context;
    struct error error;
    enum io_status status = socket_receive(sync->stream, &sync->bytes, READ_SIZE, &error);
    if (status == IO_FAILED) {
        fail(sync->feed, &error);
    } else if (status == IO_CLOSED) {
        socket_close(sync->stream);
        sync->stream = NULL;
        finish_if_whole(sync);
    } else if (sync->framing.has_marker) {
        hand_on(sync);
    }
}

static void on_snapshot_done(void *context, const struct error *error)
{
    struct full_sync *sync = context;
    sync->snapshot = NULL;
    if (error != NULL) {
        fail(sync->feed, error);
    } else {
        finish_if_whole(sync);
    }
}

static bool write_snapshot(void *context, struct sink *sink, struct error *error)
{
    const struct full_sync *sync = context;
    return sync->feed->hooks->write_snapshot(sync->feed->context, &sync->reader, sink, error);
}

static bool reads_the_same(const struct replica_profile *a, const struct replica_profile *b)
{
    return a->knows_end_marker == b->knows_end_marker &&
           a->knows_rdb_channel == b->knows_rdb_channel && a->valkey_major == b->valkey_major;
}

static void enrol(struct full_sync *sync, struct replica_link *link)
{
    const struct stream *stream = sync->feed->stream;
    link->sent_offset = stream_offset(stream);
    replica_link_enter(link, LINK_SENDING_SNAPSHOT);
    if (link->is_psync) {
        psync_append_answer(&link->preamble,
                            &(struct psync_answer){true, stream->id, stream_offset(stream)});
    }
    if (sync->framing.has_marker) {
        psync_append_framing(&link->preamble, &sync->framing);
    }
    log_notice(sync->feed->log, "Sending replica %s a snapshot at offset %" PRId64, link->name,
               link->sent_offset);
}

static void start(struct feed *feed, const struct replica_profile *reader)
{
    if (!feed->stream->is_recording) {
        struct replication_position position = stream_position(feed->stream);
        stream_adopt(feed->stream, &position);
    }
    feed->stream->must_select = true;

    struct full_sync *sync = feed->sync = NEW(struct full_sync);
    *sync = (struct full_sync){.feed = feed, .reader = *reader};
    sync->framing.has_marker = reader->knows_end_marker;
    memcpy(sync->framing.marker, replication_id_random(feed->host).text, PSYNC_MARKER_LENGTH);
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        if (link->state == LINK_AWAITING_SNAPSHOT && reads_the_same(&link->profile, reader)) {
            enrol(sync, link);
        }
    }

    struct error error;
    struct snapshot_request request = {
        .write = write_snapshot, .done = on_snapshot_done, .context = sync};
    sync->snapshot = host_start_snapshot(feed->host, &request, &error);
    feed->stats.snapshots++;
    if (sync->snapshot == NULL) {
        fail(feed, &error);
        return;
    }
    sync->stream = sync->snapshot->stream;
    sync->stream->on_ready = on_snapshot_bytes;
    sync->stream->context = sync;
    socket_watch(sync->stream, SOCKET_READABLE);
}

/* The delay lets replicas that arrive together share one snapshot. */
static void start_if_due(struct feed *feed)
{
    LIST_EACH(link, &feed->links, struct replica_link, in_feed) {
        if (link->state != LINK_AWAITING_SNAPSHOT) {
            continue;
        }
        int64_t waited_seconds = mono_elapsed(link->attached, host_now(feed->host)) / SECOND;
        if (waited_seconds >= feed->settings->sync_delay_seconds &&
            feed->hooks->ready_for_snapshot(feed->context)) {
            start(feed, &link->profile);
        }
        return;
    }
}

static void pace(struct full_sync *sync)
{
    size_t readers = 0;
    size_t most_unsent = 0;
    LIST_EACH(link, &sync->feed->links, struct replica_link, in_feed) {
        if (is_in_sync(link)) {
            readers++;
            most_unsent = MAX(most_unsent, link->preamble.length);
        }
    }
    if (readers == 0) {
        host_mark(sync->feed->host, "full sync abandoned");
        full_sync_cancel(sync->feed);
    } else if (sync->stream != NULL) {
        socket_watch(sync->stream, most_unsent < MAX_UNSENT ? SOCKET_READABLE : 0);
    }
}

void full_sync_advance(struct feed *feed)
{
    if (feed->sync != NULL) {
        pace(feed->sync);
    }
    if (feed->sync == NULL) {
        start_if_due(feed);
    }
}
