/* A value that was deleted, or was seen to have expired, stays gone. */
#include "harness/check/checkers.h"

/* The node hid it by its deadline, and now shows it again. */
static size_t explain_unmasking(const struct court *court, const struct surprise *surprise)
{
    const struct access *read = surprise->access;
    const struct clock *clock = &court->facts.nodes[read->node].clock;
    if (clock_offset_at(clock, read->end) < clock_offset_at(clock, surprise->sighting->start) &&
        clock_setting_at(clock, read->end) != clock_setting_at(clock, surprise->sighting->start)) {
        return clock_setting_at(clock, read->end);
    }
    if (!surprise_was_redated(surprise)) {
        return NO_EVENT;
    }
    size_t cause = surprise_hindrance(court, surprise);
    return cause != NO_EVENT ? cause : clock_setting_at(clock, surprise->sighting->end);
}

static bool hear(struct court *court, const struct surprise *surprise)
{
    const struct access *read = surprise->access;
    const struct access *gone =
        surprise->sighting != NULL ? surprise->sighting : surprise->expected.writer;
    if (surprise->shape != RETURNED || gone == NULL) {
        return false;
    }
    struct finding finding = surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT);
    finding.size_us = MAX(read->start - gone->end, 0);
    if (surprise->viewpoint != IN_TRUE_TIME) {
        court_file(court, CHECK_RESURRECTION, finding, "%s %s, though %s had gone from it at %s",
                   court_node(court, read->node), surprise_reply(court, surprise),
                   court_cell(court, surprise->cell), court_time(court, gone->end));
        return true;
    }
    finding.verdict = VERDICT_ANOMALY;
    finding.cause = surprise->sighting != NULL ? explain_unmasking(court, surprise)
                                               : surprise_change_of_primary(court, surprise);
    if (finding.cause != NO_EVENT) {
        court_file(court, CHECK_RESURRECTION, finding,
                   "%s was back on %s %s after it %s, because %s",
                   court_cell(court, surprise->cell), court_node(court, read->node),
                   court_duration(court, finding.size_us),
                   surprise->sighting != NULL ? "was seen to be gone" : "was deleted",
                   court_event(court, finding.cause));
    }
    /* A delete that was undone is a lost write too. */
    return surprise->sighting != NULL;
}

const struct checker resurrection_checker = {.hear = hear};
