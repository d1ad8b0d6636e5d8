/* Once faults stop, every replica catches up. */
#include "harness/check/checks.h"

static bool is_excused(const struct facts *facts, const struct history_event *wait)
{
    int64_t end = MIN(wait->end, facts->duration);
    struct hindrance hindrance = facts_hindrance(facts, wait->node, wait->start + 1, end);
    return hindrance.until != INT64_MIN ||
           (hindrance.slowness_us > 0 && hindrance.slowness_us >= end - wait->start);
}

static void judge(struct checking *checking)
{
    ARRAY_EACH(wait, &checking->history->events) {
        checking_count(checking, CHECK_STUCK, wait->kind == EVENT_CAUGHT_UP);
        if (wait->kind != EVENT_NOT_CAUGHT_UP || is_excused(&checking->facts, wait)) {
            continue;
        }
        struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, wait->node);
        finding.start = wait->start;
        finding.end = MIN(wait->end, checking->facts.duration);
        finding.size_us = finding.end - finding.start;
        checking_report(checking, CHECK_STUCK, finding,
                        "%s did not catch up in %s, though no fault stood in its way",
                        phrase_node(checking, wait->node),
                        phrase_duration(checking, finding.size_us));
    }
}

const struct check stuck_check = {.judge = judge};
