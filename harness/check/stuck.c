/* Once faults stop, every replica catches up. */
#include "harness/check/checkers.h"

static void judge_history(struct court *court)
{
    ARRAY_EACH(wait, &court->history->events) {
        court_count_evidence(court, CHECK_STUCK, wait->kind == EVENT_CAUGHT_UP);
        if (wait->kind != EVENT_NOT_CAUGHT_UP ||
            facts_find_hindrance(&court->facts, wait->node, wait->start + 1, wait->end) !=
                NO_EVENT) {
            continue;
        }
        struct finding finding = finding_about(NULL, VERDICT_VIOLATION, wait->node);
        finding.start = wait->start;
        finding.end = MIN(wait->end, court->facts.duration);
        finding.size_us = finding.end - finding.start;
        court_file(court, CHECK_STUCK, finding,
                   "%s did not catch up in %s, though no fault stood in its way",
                   court_node(court, wait->node), court_duration(court, finding.size_us));
    }
}

const struct checker stuck_checker = {.judge_history = judge_history};
