/* No node returns a value whose deadline, as it knows it, has passed on its own clock. */
#include "harness/check/checkers.h"

static bool hear(struct court *court, const struct surprise *surprise)
{
    if (surprise->shape != OUTLIVED) {
        return false;
    }
    const struct access *read = surprise->access;
    struct finding finding = surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT);
    finding.size_us = microseconds_between(surprise->expected.deadline.high, read->wall.low);
    if (surprise->viewpoint != IN_TRUE_TIME) {
        court_file(court, CHECK_LATE_READ, finding,
                   "%s served %s %s after its deadline, by its own clock",
                   court_node(court, read->node), court_cell(court, surprise->cell),
                   court_duration(court, finding.size_us));
        return true;
    }
    finding.verdict = VERDICT_ANOMALY;
    finding.cause = surprise_wrong_clock(court, surprise);
    bool is_in_flight = finding.cause == NO_EVENT && surprise_was_redated(surprise);
    finding.cause = is_in_flight ? surprise_hindrance(court, surprise) : finding.cause;
    if (finding.cause == NO_EVENT) {
        return false;
    }
    court_file(court, CHECK_LATE_READ, finding,
               "%s served %s for %s after its deadline%s because %s", court_node(court, read->node),
               court_cell(court, surprise->cell), court_duration(court, finding.size_us),
               is_in_flight ? ": the shorter TTL had not arrived," : "",
               court_event(court, finding.cause));
    return true;
}

const struct checker late_read_checker = {.hear = hear};
