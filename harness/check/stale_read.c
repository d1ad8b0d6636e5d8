/* A replica's reads match a growing prefix of the stream. */
#include "harness/check/checkers.h"

static bool hear(struct court *court, const struct surprise *surprise)
{
    const struct access *read = surprise->access;
    const struct access *write = surprise->expected.writer;
    struct finding finding = surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT);
    if (surprise->viewpoint == ON_REPLICA) {
        court_file(court, CHECK_STALE_READ, finding,
                   "%s %s, which fits no point of the stream that it can have been at; %s should "
                   "have held %s",
                   court_node(court, read->node), surprise_reply(court, surprise),
                   court_cell(court, surprise->cell), surprise_expectation(court, surprise));
        return true;
    }
    if (surprise->viewpoint != IN_TRUE_TIME || write == NULL) {
        return false;
    }
    /* The lag of a healthy link is no finding. */
    finding.verdict = VERDICT_ANOMALY;
    finding.size_us = MAX(read->start - write->end, 0);
    finding.cause = surprise_hindrance(court, surprise);
    if (finding.cause != NO_EVENT) {
        court_file(court, CHECK_STALE_READ, finding, "%s was at least %s behind on %s because %s",
                   court_node(court, read->node), court_duration(court, finding.size_us),
                   court_cell(court, surprise->cell), court_event(court, finding.cause));
    }
    return true;
}

const struct checker stale_read_checker = {.hear = hear};
