#include "harness/wire/stand_in.h"

#include <ctype.h>

#include "base/number.h"
#include "harness/wire/frames.h"
#include "proto/encode.h"

#define READ_SIZE (64 * KIB)
#define MARKER_PREFIX "$EOF:"

struct coming_snapshot {
    bool is_coming;
    uint64_t bytes_left;  /* if it has a length */
    struct buffer marker; /* or else what ends it */
    struct buffer start;
};

/* What lasts for one connection. */
struct line {
    struct socket *socket;
    struct buffer output;
    struct frames frames;
    struct coming_snapshot snapshot;
    bool is_signing_in;
};

struct stand_in {
    struct listener *listener; /* of a primary */
    struct socket *caller;     /* whose turn comes when the line has closed */
    struct line line;
    struct arena heard;
};

/* Nothing is watched, but a socket that has failed may still say so. */
static void ignore_readiness(void *context, unsigned events)
{
    (void)context, (void)events;
}

struct stand_in *stand_in_replica(struct stage *stage, size_t node, struct error *error)
{
    struct address address = stage->cluster->ops->address(stage->cluster, node);
    struct socket *socket = host_connect(stage->host, &address, stage->cluster->uses_tls, error);
    if (socket == NULL) {
        return NULL;
    }
    struct stand_in *self = NEW(struct stand_in);
    socket->on_ready = ignore_readiness;
    self->line.socket = socket;
    const char *password = stage_password(stage, node);
    if (password != NULL) {
        RESP_APPEND_COMMAND(&self->line.output, SLICE("AUTH"), slice_of(password));
        self->line.is_signing_in = true;
    }
    return self;
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error;
    struct stand_in *self = context;
    if (socket != NULL) {
        socket_close(self->caller);
        socket->on_ready = ignore_readiness;
        self->caller = socket;
    }
}

struct stand_in *stand_in_primary(struct stage *stage, struct error *error)
{
    struct stand_in *self = NEW(struct stand_in);
    struct listen_request request = {{"127.0.0.1", 0}, stage->cluster->uses_tls, on_accept, self};
    self->listener = host_listen(stage->host, &request, error);
    if (self->listener == NULL) {
        free(self);
        return NULL;
    }
    return self;
}

struct address stand_in_address(const struct stand_in *primary)
{
    return (struct address){"127.0.0.1", primary->listener->port};
}

void stand_in_hang_up(struct stand_in *stand_in)
{
    struct line *line = &stand_in->line;
    socket_close(line->socket);
    buffer_free(&line->output);
    frames_free(&line->frames);
    buffer_free(&line->snapshot.marker);
    buffer_free(&line->snapshot.start);
    *line = (struct line){0};
}

void stand_in_free(struct stand_in *stand_in)
{
    if (stand_in == NULL) {
        return;
    }
    stand_in_hang_up(stand_in);
    socket_close(stand_in->caller);
    if (stand_in->listener != NULL) {
        listener_close(stand_in->listener);
    }
    arena_free(&stand_in->heard);
    free(stand_in);
}

static const struct resp_value *keep(struct stand_in *self, struct resp_value value)
{
    return arena_copy_value(&self->heard, &value);
}

static struct resp_value word(struct slice text)
{
    return (struct resp_value){.type = RESP_BULK, .text = text};
}

static const struct resp_value *close_line(struct stand_in *self, const char *cause)
{
    char *text = text_format("CLOSED %s", cause);
    const struct resp_value *end =
        keep(self, (struct resp_value){.type = RESP_ERROR, .text = slice_of(text)});
    free(text);
    stand_in_hang_up(self);
    return end;
}

static void take_snapshot_header(struct line *line)
{
    struct slice unread = buffer_slice(&line->frames.unread);
    const char *end = memchr(unread.data, '\n', unread.length);
    if (end == NULL) {
        line->frames.is_broken = unread.length > REQUEST_MAX_LINE;
        return;
    }
    size_t length = (size_t)(end - unread.data) + 1;
    struct slice header = slice_trim(slice_head(unread, length));
    if (slice_starts_with(header, MARKER_PREFIX)) {
        buffer_append(&line->snapshot.marker, slice_skip(header, strlen(MARKER_PREFIX)));
    } else if (!parse_uint64(slice_skip(header, 1), &line->snapshot.bytes_left)) {
        line->frames.is_broken = true;
        return;
    }
    line->snapshot.is_coming = true;
    frames_skip(&line->frames, length);
}

/* True once it is whole. */
static bool take_snapshot_bytes(struct line *line)
{
    struct coming_snapshot *snapshot = &line->snapshot;
    struct slice unread = buffer_slice(&line->frames.unread);
    struct slice marker = buffer_slice(&snapshot->marker);
    size_t count = (size_t)MIN(snapshot->bytes_left, unread.length);
    snapshot->bytes_left -= count;
    bool is_whole = snapshot->bytes_left == 0;
    if (marker.length > 0) {
        const char *end = memmem(unread.data, unread.length, marker.data, marker.length);
        is_whole = end != NULL;
        count = is_whole ? (size_t)(end - unread.data)
                         : unread.length - MIN(unread.length, marker.length);
    }
    buffer_append(&snapshot->start,
                  slice_head(unread, MIN(count, FRAME_LIMIT - snapshot->start.length)));
    frames_skip(&line->frames, count + (is_whole ? marker.length : 0));
    return is_whole;
}

static const struct resp_value *keep_snapshot(struct stand_in *self)
{
    struct coming_snapshot *snapshot = &self->line.snapshot;
    struct resp_value words[] = {
        word(SLICE("SNAPSHOT")),
        word(snapshot->marker.length > 0 ? SLICE("marker") : SLICE("length")),
        word(buffer_slice(&snapshot->start))};
    const struct resp_value *kept = keep(
        self, (struct resp_value){.type = RESP_ARRAY, .items = words, .count = COUNT_OF(words)});
    snapshot->is_coming = false;
    buffer_clear(&snapshot->marker);
    buffer_clear(&snapshot->start);
    return kept;
}

static const struct resp_value *take_value(struct stand_in *self)
{
    struct resp_value value;
    if (!frames_take_reply(&self->line.frames, &value, &(struct error){0})) {
        return NULL;
    }
    char *name = slice_to_text(value.count > 0 ? value.items[0].text : SLICE(""));
    for (char *letter = name; *letter != '\0'; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    if (value.count > 0) {
        value.items[0].text = slice_of(name);
    }
    const struct resp_value *kept = keep(self, value);
    free(name);
    resp_value_free(&value);
    return kept;
}

static const struct resp_value *take_frame(struct stand_in *self)
{
    struct line *line = &self->line;
    const struct buffer *unread = &line->frames.unread;
    bool is_between = !line->snapshot.is_coming && !frames_is_skimming(&line->frames);
    /* Either end may send line feeds, to show that it is alive. */
    while (is_between && unread->length > 0 && unread->data[0] == '\n') {
        frames_skip(&line->frames, 1);
    }
    if (unread->length == 0) {
        return NULL;
    }
    if (is_between && unread->data[0] == '$') {
        take_snapshot_header(line);
        return line->snapshot.is_coming ? take_frame(self) : NULL;
    }
    if (line->snapshot.is_coming) {
        return take_snapshot_bytes(line) ? keep_snapshot(self) : NULL;
    }
    return take_value(self);
}

/* Like an old server, it refuses the options that came later, and a replica must carry on. */
static void answer_handshake(struct line *line, const struct resp_value *command)
{
    struct slice name = command->items[0].text;
    struct slice option = command->count > 1 ? command->items[1].text : SLICE("");
    if (slice_is(name, "ping")) {
        buffer_append_text(&line->output, "+PONG\r\n");
    } else if (slice_is(name, "auth") ||
               (slice_is(name, "replconf") &&
                slice_is_among(option, "listening-port ip-address capa"))) {
        buffer_append_text(&line->output, "+OK\r\n");
    } else if (slice_is(name, "replconf") && !slice_is(option, "ack")) {
        buffer_append_text(&line->output, "-ERR Unrecognized REPLCONF option\r\n");
    }
    /* A failure shows at the next read. */
    socket_send(line->socket, &line->output, &(struct error){0});
}

/* NULL if no whole frame has come. */
static const struct resp_value *read_frame(struct stand_in *self)
{
    struct line *line = &self->line;
    const struct resp_value *frame;
    while ((frame = take_frame(self)) == NULL) {
        struct error error;
        if (line->frames.is_broken) {
            return close_line(self, "by Lapse, as the node sent something that is not RESP");
        }
        enum io_status status =
            socket_receive(line->socket, &line->frames.unread, READ_SIZE, &error);
        if (status != IO_DONE) {
            return status == IO_WAIT ? NULL : close_line(self, "by the node");
        }
    }
    return frame;
}

const struct resp_value *stand_in_hear(struct stand_in *stand_in)
{
    struct line *line = &stand_in->line;
    if (line->socket == NULL) {
        line->socket = stand_in->caller;
        stand_in->caller = NULL;
    }
    while (line->socket != NULL) {
        arena_clear(&stand_in->heard);
        const struct resp_value *frame = read_frame(stand_in);
        if (frame == NULL || frame->count == 0) {
            return frame;
        }
        if (stand_in->listener != NULL) {
            answer_handshake(line, frame);
            return frame;
        }
        if (!slice_is_among(frame->items[0].text, "ping select")) {
            return frame;
        }
    }
    return NULL;
}

bool stand_in_is_ready(struct stand_in *stand_in)
{
    struct line *line = &stand_in->line;
    if (line->is_signing_in) {
        socket_send(line->socket, &line->output, &(struct error){0});
        line->is_signing_in = read_frame(stand_in) == NULL;
    }
    return !line->is_signing_in;
}

void stand_in_queue(struct stand_in *stand_in, struct slice bytes)
{
    buffer_append(&stand_in->line.output, bytes);
}

enum io_status stand_in_flush(struct stand_in *stand_in, struct error *error)
{
    struct line *line = &stand_in->line;
    if (line->socket == NULL) {
        buffer_clear(&line->output);
        error_format(error, 0, "there is no connection");
        return IO_FAILED;
    }
    if (!socket_send(line->socket, &line->output, error)) {
        return IO_FAILED;
    }
    return line->output.length == 0 ? IO_DONE : IO_WAIT;
}
