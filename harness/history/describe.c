#include "harness/history/describe.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/words.h"

enum {
    MOST_BYTES = 48,
    MOST_WORDS = 10,
};

void describe_duration(struct buffer *out, int64_t duration_us)
{
    static const struct {
        const char *name;
        double us;
        double below; /* where the next unit takes over */
    } units[] = {
        {"us", 1, 999.5},   {"ms", 1e3, 999.5}, {"s", 1e6, 299.5},
        {"min", 60e6, 120}, {"h", 3600e6, 72},  {"days", 86400e6, INFINITY},
    };
    double size = fabs((double)duration_us);
    size_t unit = 0;
    while (size / units[unit].us >= units[unit].below) {
        unit++;
    }
    size /= units[unit].us;
    buffer_printf(out, size < 100 ? "%.3g %s" : "%.0f %s", size, units[unit].name);
}

void describe_time(struct buffer *out, int64_t time)
{
    int decimals = time > 0 && time < 10 * MILLISECOND ? 6 : 3;
    buffer_printf(out, "%.*f s", decimals, (double)time / (double)SECOND);
}

bool describe_cuts(struct slice bytes)
{
    return bytes.length > MOST_BYTES;
}

void describe_bytes(struct buffer *out, struct slice bytes)
{
    if (!describe_cuts(bytes)) {
        append_word(out, bytes);
        return;
    }
    /* Values that grow by APPEND differ at the end. */
    append_word(out, slice_head(bytes, MOST_BYTES / 2));
    buffer_append_text(out, "...");
    append_word(out, slice_skip(bytes, bytes.length - MOST_BYTES / 2));
}

size_t describe_common_length(struct slice a, struct slice b)
{
    size_t length = 0;
    while (length < MIN(a.length, b.length) && a.data[length] == b.data[length]) {
        length++;
    }
    return length;
}

void describe_bytes_unlike(struct buffer *out, struct slice bytes, struct slice other)
{
    if (!describe_cuts(bytes) || slice_equal(bytes, other)) {
        describe_bytes(out, bytes);
        return;
    }
    size_t first = MAX(describe_common_length(bytes, other), MOST_BYTES / 2) - MOST_BYTES / 2;
    buffer_append_text(out, first > 0 ? "..." : "");
    append_word(out, slice_head(slice_skip(bytes, first), MOST_BYTES));
    buffer_append_text(out, first + MOST_BYTES < bytes.length ? "..." : "");
}

void describe_command(struct buffer *out, const struct slice *args, size_t count)
{
    for (size_t i = 0; i < MIN(count, MOST_WORDS); i++) {
        buffer_append_text(out, i > 0 ? " " : "");
        describe_bytes(out, secret_is_argument(args, count, i) ? SLICE(SECRET_MASK) : args[i]);
    }
    buffer_append_text(out, count > MOST_WORDS ? " ..." : "");
}

static void describe_items(struct buffer *out, const struct resp_value *reply)
{
    buffer_append_byte(out, '[');
    for (size_t i = 0; i < MIN(reply->count, MOST_WORDS); i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        if (secret_is_item(reply, i)) {
            buffer_append_text(out, SECRET_MASK);
        } else {
            describe_reply(out, &reply->items[i]);
        }
    }
    buffer_append_text(out, reply->count > MOST_WORDS ? ", ...]" : "]");
}

void describe_reply(struct buffer *out, const struct resp_value *reply)
{
    if (resp_is_aggregate(reply->type)) {
        describe_items(out, reply);
    } else if (reply->type == RESP_NULL) {
        buffer_append_text(out, "nil");
    } else if (reply->type == RESP_INTEGER || reply->type == RESP_BOOLEAN) {
        buffer_printf(out, "%" PRId64, reply->integer);
    } else if (reply->type == RESP_ERROR) {
        buffer_append_text(out, "(error) ");
        append_printable(out, slice_head(reply->text, 2 * MOST_BYTES));
    } else {
        describe_bytes(out, reply->text);
    }
}

static void describe_node(struct buffer *out, const struct history *history, int node)
{
    append_printable(out, slice_of(history_party_name(history, node)));
}

void describe_outcome(struct buffer *out, const struct history_operation *operation)
{
    if (operation->reply != NULL) {
        describe_reply(out, operation->reply);
    } else {
        buffer_append_text(out, operation->end == TIME_NEVER ? "(no reply)" : "(done)");
    }
}

void describe_operation(struct buffer *out, const struct history *history, size_t operation)
{
    const struct history_operation *record = &history->operations.items[operation];
    append_printable(out, slice_of(history->clients.items[record->client].name));
    buffer_append_text(out, " at ");
    describe_node(out, history, record->node);
    buffer_append_text(out, ": ");
    describe_command(out, record->args, record->count);
    buffer_append_text(out, " -> ");
    describe_outcome(out, record);
}

static void describe_clock(struct buffer *out, const struct history_event *event)
{
    if (event->offset_us == 0) {
        buffer_append_text(out, "right");
    } else {
        describe_duration(out, event->offset_us);
        buffer_append_text(out, event->offset_us > 0 ? " fast" : " slow");
    }
    if (event->drift_ppm != 0) {
        buffer_printf(out, ", %s %g%%", event->drift_ppm > 0 ? "gaining" : "losing",
                      fabs((double)event->drift_ppm) / 1e4);
    }
}

/* N stands for the node, P for its peer, B for who did it, C for the clock's setting and K for the
 * keys. */
static const char *event_phrase(const struct history *history, const struct history_event *event)
{
    static const char *const phrases[EVENT_KIND_COUNT] = {
        [EVENT_START] = "N started as a replica of P",
        [EVENT_KILL] = "N was killed",
        [EVENT_STOP] = "N was shut down",
        [EVENT_CRASH] = "N crashed",
        [EVENT_POWER_LOSS] = "N lost power",
        [EVENT_PAUSE] = "N was frozen",
        [EVENT_RESUME] = "N was thawed",
        [EVENT_PROMOTE] = "N was promoted",
        [EVENT_FOLLOW] = "N was told to follow P",
        [EVENT_CLOCK] = "N's clock was set C",
        [EVENT_PARTITION] = "N and P were partitioned",
        [EVENT_LINK] = "the link from N to P was impaired",
        [EVENT_RESET] = "the link between N and P was reset",
        [EVENT_HEAL] = "the link between N and P was healed",
        [EVENT_DISK_FAULT] = "N's disk failed",
        [EVENT_DISK_REPAIR] = "N's disk was left in working order",
        [EVENT_UNRECORDED] = "keys K were written unrecorded",
        [EVENT_CAUGHT_UP] = "N caught up",
        [EVENT_NOT_CAUGHT_UP] = "N did not catch up",
        [EVENT_DIVERGED] = "N reported that it had diverged",
        [EVENT_MOVE_SLOT] = "a slot was moved from N to P",
        [EVENT_STAND_IN] = "the scenario took one end of a link to N",
        [EVENT_BAD_REPLY] = "N broke the protocol",
    };
    if (event->kind == EVENT_START && event->peer == NO_NODE) {
        return history->nodes.items[event->node].is_sentinel ? "N started"
                                                             : "N started as a primary";
    }
    if (event->kind == EVENT_PROMOTE && event->by.length > 0) {
        return "B promoted N";
    }
    if (event->kind == EVENT_CLOCK && event->node == NODE_CLIENTS) {
        return "the application's clock was set C";
    }
    if (event->kind == EVENT_HEAL && event->node == NO_NODE) {
        return "every link was healed";
    }
    return phrases[event->kind];
}

void describe_event(struct buffer *out, const struct history *history, size_t event)
{
    const struct history_event *record = &history->events.items[event];
    for (const char *next = event_phrase(history, record); *next != '\0'; next++) {
        if (*next == 'N' || *next == 'P') {
            describe_node(out, history, *next == 'N' ? record->node : record->peer);
        } else if (*next == 'B') {
            append_printable(out, record->by);
        } else if (*next == 'C') {
            describe_clock(out, record);
        } else if (*next == 'K') {
            append_printable(out, record->text);
            buffer_append_byte(out, '*');
        } else {
            buffer_append_byte(out, *next);
        }
    }
    if (record->text.length > 0 && record->kind != EVENT_UNRECORDED) {
        buffer_append_text(out, " (");
        append_printable(out, record->text);
        buffer_append_byte(out, ')');
    }
}
