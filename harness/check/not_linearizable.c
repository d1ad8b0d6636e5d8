/* On one primary during one tenure, each key behaves as if commands ran one at a time. */
#include "harness/check/checkers.h"

static bool hear(struct court *court, const struct surprise *surprise)
{
    if (surprise->viewpoint == ON_PRIMARY) {
        court_file(
            court, CHECK_NOT_LINEARIZABLE, surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT),
            "No order of the operations on %s explains why %s %s at %s; it should have held %s%s",
            court_cell(court, surprise->cell), court_node(court, surprise->access->node),
            surprise_reply(court, surprise), court_time(court, surprise->access->end),
            surprise_expectation(court, surprise),
            surprise->shape == OUTLIVED ? ", by then expired" : "");
    }
    return false;
}

void linearizability_give_up(struct court *court, const struct cell *cell, int node,
                             bool for_memory)
{
    struct finding finding = finding_about(cell, VERDICT_INCONCLUSIVE, node);
    finding.start = cell->clients.items[0].start;
    finding.end = ARRAY_LAST(&cell->clients)->end;
    court_file(court, CHECK_NOT_LINEARIZABLE, finding,
               "The search for an order of the operations on %s at %s ran out of %s",
               court_cell(court, cell), court_node(court, node), for_memory ? "memory" : "steps");
}

const struct checker linearizability_checker = {.hear = hear};
