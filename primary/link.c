#include "primary/link.h"

#include "base/machine.h"
#include "base/number.h"
#include "primary/feed.h"

/* A replica sends nothing but acknowledgements. */
enum {
    READ_SIZE = 1024,
    MAX_ARGUMENTS = 16,
};

static const struct machine_state states[] = {
    [LINK_AWAITING_SNAPSHOT] = {"wait_bgsave",
                                MAY_ENTER(LINK_SENDING_SNAPSHOT) | MAY_ENTER(LINK_ONLINE)},
    [LINK_SENDING_SNAPSHOT] = {"send_bulk", MAY_ENTER(LINK_AWAITING_ACK) | MAY_ENTER(LINK_ONLINE)},
    [LINK_AWAITING_ACK] = {"send_bulk", MAY_ENTER(LINK_ONLINE)},
    [LINK_ONLINE] = {"online", 0},
};

void replica_link_enter(struct replica_link *link, enum link_state state)
{
    link->state = machine_move(states, link->state, state);
    link->last_heard = host_now(link->feed->host);
}

const char *replica_link_state_name(const struct replica_link *link)
{
    return states[link->state].name;
}

int64_t replica_link_unsent(const struct replica_link *link)
{
    return link->state == LINK_AWAITING_SNAPSHOT
               ? 0
               : stream_offset(link->feed->stream) - link->sent_offset;
}

static void go_online(struct replica_link *link)
{
    replica_link_enter(link, LINK_ONLINE);
    log_notice(link->feed->log, "Replica %s is in sync", link->name);
}

/* REPLCONF ACK offset [FACK offset]. Anything else only shows that the replica is alive. */
static void take_acknowledgement(struct replica_link *link, const struct request *request)
{
    const struct slice *args = request->args;
    int64_t offset;
    if (request->count < 3 || !slice_is(args[0], "replconf") || !slice_is(args[1], "ack") ||
        !parse_int64(args[2], &offset) || link->state < LINK_AWAITING_ACK) {
        return;
    }
    link->applied_offset = MAX(link->applied_offset, offset);
    if (request->count >= 5 && slice_is(args[3], "fack") && parse_int64(args[4], &offset)) {
        link->fsynced_offset = offset;
    }
    if (link->state == LINK_AWAITING_ACK) {
        go_online(link);
    }
}

static bool receive(struct replica_link *link, struct error *error)
{
    enum io_status io = socket_receive(link->socket, &link->input, READ_SIZE, error);
    if (io != IO_DONE) {
        return io == IO_WAIT;
    }
    link->last_heard = host_now(link->feed->host);
    struct request request;
    enum parse_status status;
    while ((status = request_parse(&link->parser, buffer_slice(&link->input), &request, error)) ==
           PARSE_DONE) {
        take_acknowledgement(link, &request);
        buffer_consume(&link->input, request.raw.length);
    }
    return status == PARSE_INCOMPLETE;
}

/* Writability needs no handling: it starts a turn, and every turn ends with a flush. */
static void on_ready(void *context, unsigned events)
{
    struct replica_link *link = context;
    struct feed *feed = link->feed;
    struct error error;
    socket_watch(link->socket, SOCKET_READABLE);
    if (!(events & SOCKET_READABLE)) {
        return;
    }
    if (receive(link, &error)) {
        feed->hooks->on_acknowledgement(feed->context);
    } else {
        replica_link_drop(link, error.message);
    }
}

struct replica_link *replica_link_new(struct feed *feed, struct socket *socket,
                                      const struct replica_profile *profile)
{
    struct replica_link *link = NEW(struct replica_link);
    *link = (struct replica_link){
        .feed = feed,
        .socket = socket,
        .profile = *profile,
        .parser = {.max_bulk = READ_SIZE, .max_arguments = MAX_ARGUMENTS},
        .applied_offset = -1,
        .fsynced_offset = -1,
        .attached = host_now(feed->host),
        .last_heard = host_now(feed->host),
    };
    struct address *address = &link->profile.announced;
    if (address->host[0] == '\0') {
        *address = socket_peer(socket);
        address->port = profile->announced.port;
    }
    link->name = text_format("%s:%u", address->host, address->port);
    list_append(&feed->links, &link->in_feed);
    socket->on_ready = on_ready;
    socket->context = link;
    socket_watch(socket, SOCKET_READABLE);
    return link;
}

void replica_link_free(struct replica_link *link)
{
    list_remove(&link->feed->links, &link->in_feed);
    socket_close(link->socket);
    buffer_free(&link->preamble);
    buffer_free(&link->input);
    request_parser_reset(&link->parser);
    free(link->name);
    free(link);
}

void replica_link_drop(struct replica_link *link, const char *reason)
{
    log_notice(link->feed->log, "Dropped replica %s: %s", link->name, reason);
    replica_link_free(link);
}

static bool send_preamble(struct replica_link *link, struct error *error)
{
    size_t before = link->preamble.length;
    if (!socket_send(link->socket, &link->preamble, error)) {
        return false;
    }
    link->feed->stats.bytes_sent += before - link->preamble.length;
    if (link->state != LINK_SENDING_SNAPSHOT) {
        return true;
    }
    /* Taking a snapshot's bytes is the only sign of life that some replicas give meanwhile. */
    if (link->preamble.length < before || before == 0) {
        link->last_heard = host_now(link->feed->host);
    }
    if (link->preamble.length > 0 || !link->snapshot_is_whole) {
        return true;
    }
    buffer_free(&link->preamble);
    if (link->profile.wants_only_snapshot) {
        return error_set(error, "it wanted only the snapshot");
    }
    if (link->profile.knows_end_marker) {
        replica_link_enter(link, LINK_AWAITING_ACK);
    } else {
        go_online(link);
    }
    return true;
}

static bool has_stream_to_send(const struct replica_link *link)
{
    return link->state == LINK_ONLINE && link->preamble.length == 0 &&
           replica_link_unsent(link) > 0;
}

static bool send_stream(struct replica_link *link, struct error *error)
{
    while (has_stream_to_send(link)) {
        struct slice bytes = backlog_read(&link->feed->stream->backlog, link->sent_offset);
        struct io_result result = socket_write(link->socket, bytes, error);
        link->sent_offset += (int64_t)result.count;
        link->feed->stats.bytes_sent += result.count;
        if (result.count < bytes.length) {
            return result.status != IO_FAILED;
        }
    }
    return true;
}

static bool is_within_limit(struct replica_link *link, struct error *error)
{
    struct feed *feed = link->feed;
    /* What the backlog holds anyway costs nothing, and a partial resync may start that far back. */
    struct output_limit limit = *feed->output_limit;
    if (limit.hard_bytes > 0) {
        limit.hard_bytes = MAX(limit.hard_bytes, feed->settings->backlog_bytes);
    }
    if (!output_limit_exceeded(&limit, &link->output_watch, replica_link_unsent(link),
                               feed->host)) {
        return true;
    }
    feed->stats.overflows++;
    host_mark(feed->host, "replica output buffer overflow");
    return error_set(error, "it overran client-output-buffer-limit");
}

void replica_link_flush(struct replica_link *link)
{
    struct error error;
    if (!send_preamble(link, &error) || !send_stream(link, &error) ||
        !is_within_limit(link, &error)) {
        replica_link_drop(link, error.message);
        return;
    }
    bool has_more = link->preamble.length > 0 || has_stream_to_send(link);
    socket_watch(link->socket, SOCKET_READABLE | (has_more ? SOCKET_WRITABLE : 0U));
}

void replica_link_heartbeat(struct replica_link *link, struct mono_time now)
{
    bool awaits_framing = link->state == LINK_SENDING_SNAPSHOT && !link->snapshot_is_whole &&
                          !link->profile.knows_end_marker;
    if (link->state == LINK_AWAITING_SNAPSHOT || awaits_framing) {
        buffer_append_byte(&link->preamble, '\n');
        return;
    }
    bool is_expected_to_speak = link->is_psync || link->state != LINK_ONLINE;
    if (is_expected_to_speak &&
        mono_elapsed(link->last_heard, now) / SECOND > *link->feed->timeout_seconds) {
        host_mark(link->feed->host, "replica timed out");
        replica_link_drop(link, "it was silent for longer than repl-timeout");
    }
}
