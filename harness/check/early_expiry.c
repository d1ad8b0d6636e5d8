/* No live key goes missing without a delete or an eviction. */
#include "harness/check/checkers.h"

static void accuse(struct court *court, const struct surprise *surprise, struct finding finding)
{
    struct buffer when = {0};
    if (state_has_deadline(&surprise->expected)) {
        buffer_printf(&when, "%s before its deadline", court_duration(court, finding.size_us));
    } else {
        buffer_append_text(&when, "though it had no deadline");
    }
    court_file(court, CHECK_EARLY_EXPIRY, finding, "%s had lost %s %s, and nothing had deleted it",
               court_node(court, finding.node), court_cell(court, surprise->cell),
               court_keep(court, &when));
}

static bool hear(struct court *court, const struct surprise *surprise)
{
    if (surprise->shape != MISSING || surprise->viewpoint == ACROSS_TENURES) {
        return false;
    }
    const struct access *read = surprise->access;
    struct finding finding = surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT);
    if (state_has_deadline(&surprise->expected)) {
        finding.size_us = microseconds_between(read->wall.high, surprise->expected.deadline.low);
    }
    if (surprise->viewpoint != IN_TRUE_TIME) {
        accuse(court, surprise, finding);
        return true;
    }
    finding.verdict = VERDICT_ANOMALY;
    finding.cause = surprise_wrong_clock(court, surprise);
    if (finding.cause != NO_EVENT) {
        court_file(court, CHECK_EARLY_EXPIRY, finding,
                   "%s was gone from %s %s before its deadline because %s",
                   court_cell(court, surprise->cell), court_node(court, read->node),
                   court_duration(court, finding.size_us), court_event(court, finding.cause));
        return true;
    }
    /* The sighting is this read itself, if an earlier deadline of the value had passed. */
    finding.cause = surprise_was_redated(surprise) && surprise->sighting != NULL
                        ? surprise_hindrance(court, surprise)
                        : NO_EVENT;
    if (finding.cause != NO_EVENT) {
        court_file(court, CHECK_EARLY_EXPIRY, finding,
                   "%s hid %s at its old deadline: the extension had not arrived, because %s",
                   court_node(court, read->node), court_cell(court, surprise->cell),
                   court_event(court, finding.cause));
    }
    return finding.cause != NO_EVENT;
}

const struct checker early_expiry_checker = {.hear = hear};
