/* On one primary during one tenure, keys behave as if commands ran one at a time. */
#include "harness/check/checks.h"

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    const struct unit *unit = surprise->unit;
    if (surprise->viewpoint != ON_PRIMARY) {
        return false;
    }
    struct finding finding = surprise_finding(checking, surprise);
    if (surprise->key == NO_KEY) {
        checking_report(checking, CHECK_NOT_LINEARIZABLE, finding,
                        "%s %s at %s, which it cannot have run to",
                        phrase_node(checking, unit->node), phrase_reply(checking, unit),
                        phrase_time(checking, unit->end));
        return true;
    }
    checking_report(
        checking, CHECK_NOT_LINEARIZABLE, finding,
        "No order of the operations on %s explains why %s %s at %s; it should have held %s%s%s",
        phrase_key(checking, surprise->key), phrase_node(checking, unit->node),
        phrase_reply(checking, unit), phrase_time(checking, unit->end),
        surprise_expectation(checking, surprise),
        surprise->shape == OUTLIVED ? ", by then expired" : "",
        surprise_consequence(checking, surprise));
    return false;
}

void linearizability_give_up(struct checking *checking, const struct search_failure *failure)
{
    static const char *const reasons[] = {
        [SEARCH_OUT_OF_STEPS] = "ran out of steps",
        [SEARCH_OUT_OF_MEMORY] = "ran out of memory",
        [SEARCH_LOST_KEYS] = "could not find all the keys that scripts reach",
    };
    const struct unit *unit = failure->unit;
    int key = unit->key_count > 0 ? unit->keys[0] : NO_KEY;
    struct finding finding = finding_about(checking, key, VERDICT_INCONCLUSIVE, unit->node);
    finding_cite(&finding, unit);
    checking_report(checking, CHECK_NOT_LINEARIZABLE, finding,
                    "The search for an order of the operations on %s at %s %s",
                    key != NO_KEY ? phrase_key(checking, key) : "keys",
                    phrase_node(checking, unit->node), reasons[failure->trouble]);
}

const struct check not_linearizable_check = {.hear = hear};
