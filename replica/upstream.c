#include "replica/upstream.h"

#include <errno.h>
#include <inttypes.h>

#include "base/machine.h"
#include "proto/encode.h"

#define READ_SIZE (128 * KIB)
#define FIRST_RETRY_US (50 * MILLISECOND)
#define LONGEST_RETRY_US SECOND

#define FAILS_OR_ENTERS(state) (MAY_ENTER(UPSTREAM_WAITING) | MAY_ENTER(state))

static const struct machine_state states[] = {
    [UPSTREAM_WAITING] = {"connect",
                          FAILS_OR_ENTERS(UPSTREAM_GREETING) | MAY_ENTER(UPSTREAM_STOPPED)},
    [UPSTREAM_GREETING] = {"connecting", FAILS_OR_ENTERS(UPSTREAM_INTRODUCING)},
    [UPSTREAM_INTRODUCING] = {"handshake", FAILS_OR_ENTERS(UPSTREAM_REQUESTING)},
    [UPSTREAM_REQUESTING] = {"handshake", FAILS_OR_ENTERS(UPSTREAM_AWAITING_SNAPSHOT) |
                                              MAY_ENTER(UPSTREAM_STREAMING)},
    [UPSTREAM_AWAITING_SNAPSHOT] = {"sync", FAILS_OR_ENTERS(UPSTREAM_LOADING)},
    [UPSTREAM_LOADING] = {"sync", FAILS_OR_ENTERS(UPSTREAM_STREAMING)},
    [UPSTREAM_STREAMING] = {"connected", MAY_ENTER(UPSTREAM_WAITING)},
    [UPSTREAM_STOPPED] = {"none", 0},
};

static void enter(struct upstream *upstream, enum upstream_state state)
{
    upstream->state = machine_move(states, upstream->state, state);
}

const char *upstream_state_name(const struct upstream *upstream)
{
    return states[upstream->state].name;
}

static void release_connection(struct upstream *upstream)
{
    socket_close(upstream->socket);
    upstream->socket = NULL;
    buffer_free(&upstream->input);
    buffer_free(&upstream->output);
    transfer_reset(&upstream->transfer);
    applier_reset(&upstream->applier);
    upstream->owes_acknowledgement = false;
}

void upstream_drop(struct upstream *upstream, const char *reason)
{
    log_warning(upstream->log, "No link to the primary at %s:%u: %s", upstream->primary.host,
                upstream->primary.port, reason);
    upstream->failures++;
    if (upstream_is_up(upstream)) {
        upstream->down_since = host_now(upstream->host);
        upstream->retry_delay_us = FIRST_RETRY_US;
    }
    if (upstream->applier.looked_ahead > 0) {
        host_mark(upstream->host, "link cut inside a transaction");
    } else if (upstream->state == UPSTREAM_LOADING) {
        host_mark(upstream->host, "link cut inside a snapshot");
    }
    release_connection(upstream);
    enter(upstream, UPSTREAM_WAITING);
    timer_start(upstream->timer, upstream->retry_delay_us);
    upstream->retry_delay_us = MIN(2 * upstream->retry_delay_us, LONGEST_RETRY_US);
}

/* For input that could not be used. */
static void refuse(struct upstream *upstream, const struct error *error)
{
    bool has_data = upstream->state == UPSTREAM_LOADING || upstream->state == UPSTREAM_STREAMING;
    upstream_drop(upstream, error->message);
    if (has_data && error->system_code == ENOTSUP) {
        log_warning(upstream->log, "Replication has stopped. REPLICAOF starts it again");
        upstream->stop_reason = *error;
        enter(upstream, UPSTREAM_STOPPED);
        timer_stop(upstream->timer);
    }
}

static void begin_streaming(struct upstream *upstream, const char *how)
{
    enter(upstream, UPSTREAM_STREAMING);
    upstream->was_ever_up = true;
    upstream->owes_acknowledgement = true;
    log_notice(upstream->log, "In sync with the primary by a %s, at offset %" PRId64 " of %s", how,
               stream_offset(upstream->stream), upstream->stream->id.text);
}

static bool on_greeting_reply(struct upstream *upstream, struct slice line, struct error *error)
{
    if (!handshake_check_greeting(line, upstream->settings, error)) {
        return false;
    }
    upstream->introductions_answered = 0;
    upstream->introductions_sent = handshake_append_introduction(
        &upstream->output, upstream->settings, upstream->hooks->listening_port(upstream->context));
    enter(upstream, UPSTREAM_INTRODUCING);
    return true;
}

static bool on_introduction_reply(struct upstream *upstream, struct slice line, struct error *error)
{
    bool is_first = upstream->introductions_answered++ == 0;
    if (!handshake_check_introduction(line, is_first, upstream->settings, error)) {
        return false;
    }
    /* Redis refuses a PSYNC that is pipelined behind other commands. */
    if (upstream->introductions_answered == upstream->introductions_sent) {
        handshake_append_psync(&upstream->output, upstream->stream, upstream->hands_over);
        enter(upstream, UPSTREAM_REQUESTING);
    }
    return true;
}

static bool on_psync_answer(struct upstream *upstream, struct slice line, struct error *error)
{
    struct psync_answer *answer = &upstream->answer;
    if (!psync_parse_answer(line, answer) || !(answer->is_full || upstream->stream->is_recording)) {
        return error_set(error, "it answered PSYNC with %.*s", SLICE_ARGS(line));
    }
    upstream->hands_over = false;
    if (answer->is_full) {
        enter(upstream, UPSTREAM_AWAITING_SNAPSHOT);
        return true;
    }
    if (answer->id.text[0] != '\0' && !replication_id_equal(&answer->id, &upstream->stream->id)) {
        upstream->hooks->on_new_history(upstream->context);
        stream_branch(upstream->stream, answer->id);
    }
    begin_streaming(upstream, "partial resync");
    return true;
}

static bool on_framing(struct upstream *upstream, struct slice line, struct error *error)
{
    struct transfer *transfer = &upstream->transfer;
    if (!psync_parse_framing(line, &transfer->framing)) {
        return error_set(error, "it sent %.*s in place of a snapshot", SLICE_ARGS(line));
    }
    transfer->loader = upstream->hooks->new_loader(upstream->context, transfer->framing.length);
    enter(upstream, UPSTREAM_LOADING);
    return true;
}

static enum parse_status take_line(struct upstream *upstream, struct error *error)
{
    static bool (*const handlers[])(struct upstream *, struct slice, struct error *) = {
        [UPSTREAM_GREETING] = on_greeting_reply,
        [UPSTREAM_INTRODUCING] = on_introduction_reply,
        [UPSTREAM_REQUESTING] = on_psync_answer,
        [UPSTREAM_AWAITING_SNAPSHOT] = on_framing,
    };
    struct slice line;
    enum parse_status status = psync_take_line(&upstream->input, &line, error);
    if (status == PARSE_DONE && !handlers[upstream->state](upstream, line, error)) {
        return PARSE_INVALID;
    }
    return status;
}

static enum parse_status take_snapshot(struct upstream *upstream, struct error *error)
{
    struct transfer *transfer = &upstream->transfer;
    enum parse_status status = transfer_feed(transfer, &upstream->input, error);
    if (status == PARSE_INVALID) {
        error_prepend(error, "its snapshot was refused, and the old data kept");
    }
    if (status != PARSE_DONE) {
        return status;
    }
    struct replication_position position = {upstream->answer.id, upstream->answer.offset,
                                            rdb_loader_summary(transfer->loader)->position.at.db};
    upstream->hooks->on_new_history(upstream->context);
    stream_adopt(upstream->stream, &position);
    upstream->hooks->install(upstream->context, rdb_loader_take_dataset(transfer->loader));
    transfer_reset(transfer);
    begin_streaming(upstream, "full sync");
    return PARSE_DONE;
}

static bool is_paused(const struct upstream *upstream)
{
    return upstream_is_up(upstream) && upstream->hooks->is_paused(upstream->context);
}

static enum parse_status take_stream(struct upstream *upstream, struct error *error)
{
    if (is_paused(upstream)) {
        return PARSE_INCOMPLETE;
    }
    if (applier_apply(&upstream->applier, &upstream->input, error)) {
        buffer_shrink(&upstream->input, MIB);
        return PARSE_INCOMPLETE;
    }
    error_prepend(error, "DIVERGED at offset %" PRId64 "%s", stream_offset(upstream->stream),
                  error->system_code == ENOTSUP ? "" : ", so a full sync must follow");
    upstream->stats->divergences++;
    host_mark(upstream->host, "replica diverged");
    upstream->hooks->on_new_history(upstream->context);
    stream_abandon(upstream->stream, replication_id_random(upstream->host));
    return PARSE_INVALID;
}

static bool receive(struct upstream *upstream, struct error *error)
{
    size_t before = upstream->input.length;
    enum io_status io = socket_receive(upstream->socket, &upstream->input, READ_SIZE, error);
    if (io != IO_DONE) {
        return io == IO_WAIT;
    }
    upstream->stats->bytes_received += upstream->input.length - before;
    enum parse_status status = PARSE_DONE;
    while (status == PARSE_DONE) {
        status = upstream->state == UPSTREAM_STREAMING ? take_stream(upstream, error)
                 : upstream->state == UPSTREAM_LOADING ? take_snapshot(upstream, error)
                                                       : take_line(upstream, error);
    }
    upstream->last_heard = host_now(upstream->host);
    return status == PARSE_INCOMPLETE;
}

static bool is_held(const struct upstream *upstream)
{
    return upstream->hooks->is_held(upstream->context);
}

/* Writability needs no handling: it starts a turn, and every turn ends with a flush. */
static void on_ready(void *context, unsigned events)
{
    struct upstream *upstream = context;
    struct error error;
    if ((events & SOCKET_READABLE) && !is_held(upstream) && !receive(upstream, &error)) {
        refuse(upstream, &error);
    }
}

static void dial(struct upstream *upstream)
{
    struct error error;
    upstream->socket =
        host_connect(upstream->host, &upstream->primary, upstream->settings->uses_tls, &error);
    if (upstream->socket == NULL) {
        upstream_drop(upstream, error.message);
        return;
    }
    upstream->socket->on_ready = on_ready;
    upstream->socket->context = upstream;
    upstream->last_heard = host_now(upstream->host);
    handshake_append_greeting(&upstream->output);
    enter(upstream, UPSTREAM_GREETING);
}

/* What was read during a pause is followed by no event of the socket. */
static void take_what_waited(struct upstream *upstream)
{
    struct error error;
    if (take_stream(upstream, &error) == PARSE_INVALID) {
        refuse(upstream, &error);
    }
}

static void on_timer(void *context)
{
    struct upstream *upstream = context;
    int64_t silence_us = mono_elapsed(upstream->last_heard, host_now(upstream->host));
    timer_start(upstream->timer, SECOND);
    if (is_held(upstream)) {
        upstream->last_heard = host_now(upstream->host);
        timer_start(upstream->timer, FIRST_RETRY_US);
    } else if (is_paused(upstream)) {
        upstream->last_heard = host_now(upstream->host);
        upstream->owes_acknowledgement = true;
    } else if (upstream->state == UPSTREAM_WAITING) {
        dial(upstream);
    } else if (silence_us / SECOND > *upstream->timeout_seconds) {
        host_mark(upstream->host, "primary timed out");
        upstream_drop(upstream, "it was silent for longer than repl-timeout");
    } else if (upstream->state == UPSTREAM_STREAMING) {
        upstream->owes_acknowledgement = true;
        take_what_waited(upstream);
    } else if (upstream->state == UPSTREAM_LOADING) {
        /* Keeps a primary that has sent everything from giving up on us. */
        buffer_append_byte(&upstream->output, '\n');
    }
}

void upstream_start(struct upstream *upstream)
{
    upstream->applier = (struct applier){.stream = upstream->stream,
                                         .hooks = &upstream->hooks->applier,
                                         .context = upstream->context};
    applier_reset(&upstream->applier);
    upstream->retry_delay_us = FIRST_RETRY_US;
    upstream->timer = timer_new(upstream->host, on_timer, upstream);
    timer_start(upstream->timer, 0);
}

void upstream_end_pause(struct upstream *upstream)
{
    if (upstream_is_up(upstream)) {
        timer_start(upstream->timer, 0);
    }
}

void upstream_stop(struct upstream *upstream)
{
    release_connection(upstream);
    timer_free(upstream->timer);
}

static void append_acknowledgement(struct upstream *upstream)
{
    char applied[NUMBER_TEXT_SIZE];
    char fsynced[NUMBER_TEXT_SIZE];
    const struct upstream_hooks *hooks = upstream->hooks;
    int64_t safe = hooks->fsynced_offset == NULL ? -1 : hooks->fsynced_offset(upstream->context);
    const struct slice args[] = {SLICE("REPLCONF"), SLICE("ACK"),
                                 format_int64(applied, stream_offset(upstream->stream)),
                                 SLICE("FACK"), format_int64(fsynced, safe)};
    resp_append_command(&upstream->output, args, COUNT_OF(args) - (safe < 0 ? 2 : 0));
}

void upstream_flush(struct upstream *upstream)
{
    if (upstream->socket == NULL) {
        return;
    }
    if (upstream->owes_acknowledgement || upstream->applier.was_asked_for_offset) {
        upstream->owes_acknowledgement = upstream->applier.was_asked_for_offset = false;
        append_acknowledgement(upstream);
    }
    struct error error;
    if (!socket_send(upstream->socket, &upstream->output, &error)) {
        upstream_drop(upstream, error.message);
        return;
    }
    bool reads = !is_held(upstream) && !is_paused(upstream);
    socket_watch(upstream->socket, (reads ? SOCKET_READABLE : 0U) |
                                       (upstream->output.length > 0 ? SOCKET_WRITABLE : 0U));
}
