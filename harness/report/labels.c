/* The words on the spans of a story. */
#include "harness/history/describe.h"
#include "harness/report/story.h"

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

const char *story_strip_name(enum strip strip)
{
    return strips[strip].name;
}

const char *story_class(enum strip strip, const struct span *span)
{
    return strip == STRIP_ROLE ? role_names[span->role] : strips[strip].name;
}

void story_label(struct buffer *out, const struct story *story, enum strip strip,
                 const struct span *span)
{
    strips[strip].label(out, story->history, span);
}
