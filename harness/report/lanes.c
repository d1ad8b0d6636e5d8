#include "harness/report/lanes.h"

#include <math.h>

#include "harness/history/describe.h"
#include "harness/report/markup.h"

#define THINNEST_PERCENT 0.4
#define BADGE_PERCENT 3.0

enum {
    TIME_MARKS = 8
};

void lanes_open(const struct lanes *lanes)
{
    buffer_append_text(lanes->out,
                       "<div class=\"lanes\"><svg class=\"backdrop\" aria-hidden=\"true\">");
    axis_draw(lanes->out, &lanes->axis, TIME_MARKS);
    buffer_append_text(lanes->out, "</svg>\n");
}

void lanes_close(const struct lanes *lanes)
{
    buffer_append_text(lanes->out, "</div>\n");
}

void lane_open(const struct lanes *lanes, const char *class, const char *name)
{
    buffer_printf(lanes->out, "<div class=\"lane %s\">", class);
    markup_element(lanes->out, "span class=\"name\"", name);
}

void lane_close(const struct lanes *lanes)
{
    buffer_append_text(lanes->out, "</div>\n");
}

void lane_place(const struct lanes *lanes, int64_t start, int64_t end)
{
    double left = fmin(axis_percent(&lanes->axis, start), 100 - THINNEST_PERCENT);
    double width = fmax(axis_percent(&lanes->axis, end) - left, THINNEST_PERCENT);
    buffer_printf(lanes->out, " x=\"%.2f%%\" width=\"%.2f%%\"", left, width);
}

static void append_event(struct buffer *out, const struct history *history, size_t event)
{
    size_t mark = out->length;
    describe_event(out, history, event);
    markup_escape_from(out, mark);
}

void lanes_mention_fault(struct buffer *out, const struct story *story, size_t event)
{
    size_t number = story_number(story, event);
    if (number > 0) {
        buffer_printf(out, "<span class=\"badge\">%zu</span> ", number);
    }
    append_event(out, story->history, event);
}

static const char *const role_names[] = {
    [ROLE_DOWN] = "down",
    [ROLE_PRIMARY] = "primary",
    [ROLE_REPLICA] = "replica",
    [ROLE_FROZEN] = "frozen",
};

static void label_role(struct buffer *out, const struct history *history, const struct span *span)
{
    buffer_append_text(out, role_names[span->role]);
    if (span->role == ROLE_REPLICA) {
        buffer_printf(out, " of %s", history_party_name(history, span->upstream));
    }
}

static void label_clock(struct buffer *out, const struct history *history, const struct span *span)
{
    (void)history;
    const struct history_event *event = span->event;
    if (event->offset_us != 0) {
        describe_duration(out, event->offset_us);
        buffer_append_text(out, event->offset_us > 0 ? " fast" : " slow");
    }
    if (event->drift_ppm != 0) {
        buffer_printf(out, "%sdrifts %+g%%", event->offset_us != 0 ? ", " : "",
                      (double)event->drift_ppm / 1e4);
    }
}

static void label_link(struct buffer *out, const struct history *history, const struct span *span)
{
    const struct history_event *event = span->event;
    bool is_partition = event->kind == EVENT_PARTITION;
    buffer_printf(out, is_partition ? "%s and %s partitioned" : "%s → %s ",
                  history_party_name(history, event->node),
                  history_party_name(history, event->peer));
    buffer_append(out, event->text);
}

static void label_disk(struct buffer *out, const struct history *history, const struct span *span)
{
    (void)history;
    buffer_append(out, span->event->text.length > 0 ? span->event->text : SLICE("faulty"));
}

static const struct {
    const char *name;
    void (*label)(struct buffer *out, const struct history *history, const struct span *span);
} strips[STRIP_COUNT] = {
    [STRIP_ROLE] = {"role", label_role},
    [STRIP_CLOCK] = {"clock", label_clock},
    [STRIP_LINK] = {"link", label_link},
    [STRIP_DISK] = {"disk", label_disk},
};

static void append_label(const struct lanes *lanes, enum strip strip, const struct span *span)
{
    size_t mark = lanes->out->length;
    strips[strip].label(lanes->out, lanes->story->history, span);
    markup_escape_from(lanes->out, mark);
}

/* An SVG of its own cuts the label off where the span ends. */
static void draw_span(const struct lanes *lanes, enum strip strip, const struct span *span)
{
    struct buffer *out = lanes->out;
    buffer_printf(out, "<svg class=\"%s\"",
                  strip == STRIP_ROLE ? role_names[span->role] : strips[strip].name);
    lane_place(lanes, span->start, span->end);
    buffer_append_text(out, "><title>");
    append_label(lanes, strip, span);
    buffer_append_text(out, "</title><rect/>");
    if (axis_percent(&lanes->axis, span->end) - axis_percent(&lanes->axis, span->start) > 5) {
        buffer_append_text(out, "<text x=\"6\" y=\"50%\">");
        append_label(lanes, strip, span);
        buffer_append_text(out, "</text>");
    }
    buffer_append_text(out, "</svg>");
}

static bool has_span_in_view(const struct lanes *lanes, const struct spans *spans)
{
    ARRAY_EACH(span, &spans->list) {
        if (axis_meets(&lanes->axis, span->start, span->end)) {
            return true;
        }
    }
    return false;
}

static void draw_strip(const struct lanes *lanes, int node, enum strip strip)
{
    const struct spans *spans = &lanes->story->strips[node][strip];
    if (strip == STRIP_ROLE) {
        lane_open(lanes, "node", history_party_name(lanes->story->history, node));
    } else if (has_span_in_view(lanes, spans)) {
        lane_open(lanes, "trouble", strips[strip].name);
    } else {
        return;
    }
    buffer_append_text(lanes->out, "<svg>");
    int drawn_to = -1;
    ARRAY_EACH(span, &spans->list) {
        int column = axis_column(&lanes->axis, span->end);
        if (axis_meets(&lanes->axis, span->start, span->end) &&
            (column > drawn_to || span->end == TIME_NEVER)) {
            draw_span(lanes, strip, span);
            drawn_to = column;
        }
    }
    buffer_append_text(lanes->out, "</svg>");
    lane_close(lanes);
}

/* Faults too close together to be told apart share a badge. */
struct badge {
    size_t first; /* indexes of the story's faults */
    size_t count;
    double percent;
};

static void draw_badge(const struct lanes *lanes, const struct badge *badge)
{
    struct buffer *out = lanes->out;
    size_t event = lanes->story->faults.items[badge->first];
    buffer_printf(out, "<span class=\"badge\" style=\"left:%.2f%%\" title=\"", badge->percent);
    append_event(out, lanes->story->history, event);
    if (badge->count > 1) {
        buffer_printf(out, ", and %zu more", badge->count - 1);
    }
    buffer_printf(out, "\">%zu%s</span>", badge->first + 1, badge->count > 1 ? "+" : "");
}

static void draw_badges(const struct lanes *lanes, int node)
{
    const struct story *story = lanes->story;
    ARRAY(struct badge) badges = {0};
    for (size_t i = 0; i < story->faults.count; i++) {
        const struct history_event *event = &story->history->events.items[story->faults.items[i]];
        double percent = axis_percent(&lanes->axis, event->start);
        if (event->node != node || !axis_meets(&lanes->axis, event->start, event->start)) {
            continue;
        }
        if (badges.count > 0 && percent - ARRAY_LAST(&badges)->percent < BADGE_PERCENT) {
            ARRAY_LAST(&badges)->count++;
        } else {
            ARRAY_PUSH(&badges, (struct badge){i, 1, percent});
        }
    }
    if (badges.count > 0) {
        lane_open(lanes, node == NO_NODE ? "faults all" : "faults", node == NO_NODE ? "all" : "");
        buffer_append_text(lanes->out, "<div>");
        ARRAY_EACH(badge, &badges) {
            draw_badge(lanes, badge);
        }
        buffer_append_text(lanes->out, "</div>");
        lane_close(lanes);
    }
    ARRAY_FREE(&badges);
}

void lanes_draw_node(const struct lanes *lanes, int node)
{
    draw_badges(lanes, node);
    for (enum strip strip = 0; node != NO_NODE && strip < STRIP_COUNT; strip++) {
        draw_strip(lanes, node, strip);
    }
}
