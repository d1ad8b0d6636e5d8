#include "harness/wire/tap.h"

#include "base/machine.h"
#include "base/number.h"

static const struct machine_state states[] = {
    [TAP_HANDSHAKE] = {"handshake", MAY_ENTER(TAP_AWAITING_POSITION) | MAY_ENTER(TAP_HAS_POSITION) |
                                        MAY_ENTER(TAP_PAYLOAD_HEADER) | MAY_ENTER(TAP_STREAM) |
                                        MAY_ENTER(TAP_OFF)},
    [TAP_AWAITING_POSITION] = {"awaiting position",
                               MAY_ENTER(TAP_HANDSHAKE) | MAY_ENTER(TAP_STREAM)},
    [TAP_HAS_POSITION] = {"has position", MAY_ENTER(TAP_OFF)},
    [TAP_PAYLOAD_HEADER] = {"payload header", MAY_ENTER(TAP_SIZED_PAYLOAD) |
                                                  MAY_ENTER(TAP_MARKED_PAYLOAD) |
                                                  MAY_ENTER(TAP_OFF)},
    [TAP_SIZED_PAYLOAD] = {"sized payload", MAY_ENTER(TAP_STREAM)},
    [TAP_MARKED_PAYLOAD] = {"marked payload", MAY_ENTER(TAP_STREAM)},
    [TAP_STREAM] = {"stream", MAY_ENTER(TAP_OFF)},
    [TAP_OFF] = {"off", 0},
};

struct tap tap_make(struct stage *stage, size_t primary, size_t replica, bool records)
{
    return (struct tap){
        .stage = stage,
        .primary = primary,
        .replica = replica,
        .records = records,
    };
}

static void close_link(struct tap *tap)
{
    if (tap->has_link) {
        history_close_link(tap->stage->history, tap->link_index, stage_time_us(tap->stage));
    }
}

void tap_close(struct tap *tap)
{
    close_link(tap);
    frames_free(&tap->requests);
    frames_free(&tap->replies);
}

static void enter(struct tap *tap, enum tap_state state)
{
    tap->state = machine_move(states, tap->state, state);
    if (state == TAP_STREAM) {
        tap->stream_start = tap->replies.taken;
    }
}

static void set_id(struct tap *tap, struct slice id)
{
    if (id.length == HISTORY_ID_SIZE - 1) {
        memcpy(tap->link.id, id.data, id.length);
    }
}

static void read_option(struct tap *tap, struct slice name, struct slice value)
{
    int64_t number;
    if (!parse_int64(value, &number)) {
        return;
    }
    if (slice_is(name, "listening-port")) {
        tap->announced_port = (uint16_t)number;
    } else if (slice_is(name, "rdb-channel")) {
        tap->is_for_snapshot = number == 1;
    } else if (slice_is(name, "ack") && tap->has_link) {
        history_ack(tap->stage->history, tap->link_index, number, stage_time_us(tap->stage));
    }
}

static void open_link(struct tap *tap, bool is_full)
{
    close_link(tap);
    tap->link.primary = (int)tap->primary;
    tap->link.replica = (int)tap->replica;
    tap->link.full = is_full;
    tap->link.start = stage_time_us(tap->stage);
    tap->link_index = history_add_link(tap->stage->history, &tap->link);
    tap->has_link = true;
    tap->stage->nodes[tap->replica].has_plain_sync = false;
}

/* A replica whose PSYNC is refused may fall back on SYNC, whose stream has no ID and no offset. */
static void begin_unrecorded_link(struct tap *tap)
{
    tap->link = (struct history_link){0};
    open_link(tap, true);
    tap->stage->history->links.items[tap->link_index].unrecorded_from = tap->link.start;
    tap->stage->nodes[tap->replica].has_plain_sync = true;
    enter(tap, TAP_OFF);
}

static void read_request(struct tap *tap, const struct request *request)
{
    const struct slice *args = request->args;
    int64_t next_offset;
    if (request->count >= 3 && slice_is(args[0], "psync") && !tap->has_link &&
        parse_int64(args[2], &next_offset)) {
        set_id(tap, args[1]);
        tap->link.offset = MAX(next_offset, 0) - 1;
    } else if (request->count == 1 && slice_is(args[0], "sync") && tap->state == TAP_HANDSHAKE &&
               !tap->is_for_snapshot && tap->records && tap->replica != NODE_NONE) {
        tap->has_asked_plainly = true;
    }
    for (size_t i = 1; i + 1 < request->count && slice_is(args[0], "replconf"); i += 2) {
        read_option(tap, args[i], args[i + 1]);
    }
}

void tap_from_replica(struct tap *tap, struct slice bytes)
{
    if (tap->requests.is_broken) {
        return;
    }
    frames_feed(&tap->requests, bytes);
    struct request request;
    while (frames_take_command(&tap->requests, &request)) {
        read_request(tap, &request);
    }
}

static bool take_line(struct tap *tap, struct slice *line)
{
    struct slice unread = buffer_slice(&tap->replies.unread);
    const char *end = memchr(unread.data, '\n', unread.length);
    if (end == NULL) {
        if (unread.length > REQUEST_MAX_LINE) {
            enter(tap, TAP_OFF);
        }
        return false;
    }
    size_t length = (size_t)(end - unread.data) + 1;
    *line = slice_trim(slice_head(unread, length));
    frames_skip(&tap->replies, length);
    return true;
}

static void begin_full_sync(struct tap *tap, struct slice id, struct slice offset)
{
    set_id(tap, id);
    if (!parse_int64(offset, &tap->link.offset)) {
        enter(tap, TAP_OFF);
    } else if (tap->is_for_snapshot) {
        enter(tap, TAP_HAS_POSITION);
    } else {
        open_link(tap, true);
        enter(tap, TAP_PAYLOAD_HEADER);
    }
}

static bool read_handshake(struct tap *tap)
{
    struct slice line;
    if (!take_line(tap, &line)) {
        return false;
    }
    if (tap->replica == NODE_NONE) {
        return true;
    }
    struct slice word = slice_take_until(&line, ' ');
    struct slice next = slice_take_until(&line, ' ');
    if (tap->has_asked_plainly && (word.length == 0 || word.data[0] == '$')) {
        begin_unrecorded_link(tap); /* not sooner, as it may be refused too */
    } else if (slice_is(word, "+continue")) {
        if (!tap->has_link) {
            set_id(tap, next);
            open_link(tap, false);
        }
        enter(tap, TAP_STREAM);
    } else if (slice_is(word, "+fullresync")) {
        begin_full_sync(tap, next, line);
    } else if (slice_starts_with(word, "$ENDOFF:")) {
        begin_full_sync(tap, next, slice_skip(word, strlen("$ENDOFF:")));
    } else if (slice_is_among(word, "+rdbchannelsync +dualchannelsync")) {
        tap->asks_again = slice_is(word, "+dualchannelsync");
        enter(tap, TAP_AWAITING_POSITION);
    }
    return true;
}

static bool read_payload_header(struct tap *tap)
{
    struct slice line;
    if (!take_line(tap, &line)) {
        return false;
    }
    size_t prefix = strlen("$EOF:");
    if (slice_starts_with(line, "$EOF:") && line.length == prefix + TAP_MARKER_SIZE) {
        memcpy(tap->marker, line.data + prefix, TAP_MARKER_SIZE);
        enter(tap, TAP_MARKED_PAYLOAD);
    } else if (slice_starts_with(line, "$") &&
               parse_uint64(slice_skip(line, 1), &tap->payload_left)) {
        enter(tap, TAP_SIZED_PAYLOAD);
    } else if (line.length > 0) {
        enter(tap, TAP_OFF);
    }
    return true;
}

static bool read_sized_payload(struct tap *tap)
{
    size_t count = (size_t)MIN(tap->payload_left, tap->replies.unread.length);
    frames_skip(&tap->replies, count);
    tap->payload_left -= count;
    if (tap->payload_left == 0) {
        enter(tap, TAP_STREAM);
    }
    return tap->payload_left == 0;
}

static bool read_marked_payload(struct tap *tap)
{
    struct slice unread = buffer_slice(&tap->replies.unread);
    const char *marker = memmem(unread.data, unread.length, tap->marker, TAP_MARKER_SIZE);
    if (marker == NULL) {
        frames_skip(&tap->replies, unread.length - MIN(unread.length, (size_t)TAP_MARKER_SIZE));
        return false;
    }
    frames_skip(&tap->replies, (size_t)(marker - unread.data) + TAP_MARKER_SIZE);
    enter(tap, TAP_STREAM);
    return true;
}

static int64_t offset_at(const struct tap *tap, int64_t total)
{
    return tap->link.offset + total - tap->stream_start;
}

static bool read_command(struct tap *tap)
{
    struct request request;
    if (!frames_take_command(&tap->replies, &request)) {
        if (tap->replies.is_broken) {
            enter(tap, TAP_OFF);
        }
        return false;
    }
    struct history_command command = {
        .args = request.args,
        .count = request.count,
        .offset = offset_at(tap, tap->replies.taken),
        .seen = stage_time_us(tap->stage),
    };
    history_stream(tap->stage->history, tap->link_index, &command);
    return true;
}

static void read_replies(struct tap *tap)
{
    /* Each is true if there may be more to read. */
    static bool (*const readers[COUNT_OF(states)])(struct tap *) = {
        [TAP_HANDSHAKE] = read_handshake,
        [TAP_PAYLOAD_HEADER] = read_payload_header,
        [TAP_SIZED_PAYLOAD] = read_sized_payload,
        [TAP_MARKED_PAYLOAD] = read_marked_payload,
        [TAP_STREAM] = read_command,
    };
    while (readers[tap->state] != NULL && readers[tap->state](tap)) {
    }
}

void tap_from_primary(struct tap *tap, struct slice bytes)
{
    if (tap->records && tap->state != TAP_OFF && tap->state != TAP_HAS_POSITION) {
        frames_feed(&tap->replies, bytes);
        read_replies(tap);
    }
}

void tap_take_position(struct tap *tap, struct tap *snapshot)
{
    memcpy(tap->link.id, snapshot->link.id, sizeof tap->link.id);
    tap->link.offset = snapshot->link.offset;
    enter(snapshot, TAP_OFF);
    open_link(tap, true);
    enter(tap, tap->asks_again ? TAP_HANDSHAKE : TAP_STREAM);
    read_replies(tap);
}

int64_t tap_deliver(struct tap *tap, int64_t total)
{
    if (tap->state == TAP_AWAITING_POSITION) {
        return MIN(total, tap->replies.taken);
    }
    if (tap->stream_start > 0) {
        history_deliver(tap->stage->history, tap->link_index, offset_at(tap, total),
                        stage_time_us(tap->stage));
    }
    return total;
}
