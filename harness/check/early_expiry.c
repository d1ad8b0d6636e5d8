/* No live key goes missing without a delete or an eviction. */
#include "harness/check/checks.h"

static const char *phrase_earliness(struct checking *checking, const struct surprise *surprise)
{
    if (surprise->deadline.ms.low == NO_DEADLINE) {
        return "though it had no deadline";
    }
    return phrase(checking, "%s before its deadline", phrase_duration(checking, surprise->size_us));
}

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    if (surprise->shape != MISSING) {
        return false;
    }
    struct finding finding = surprise_finding(checking, surprise);
    const char *node = phrase_node(checking, finding.node);
    const char *key = phrase_key(checking, surprise->key);
    switch (surprise->viewpoint) {
    case ON_PRIMARY:
    case ON_REPLICA:
        checking_report(checking, CHECK_EARLY_EXPIRY, finding,
                        "%s had lost %s %s, and nothing had deleted it", node, key,
                        phrase_earliness(checking, surprise));
        return true;
    case BY_WRONG_CLOCK:
        checking_report(checking, CHECK_EARLY_EXPIRY, finding, "%s was gone from %s %s because %s",
                        key, node, phrase_earliness(checking, surprise),
                        phrase_event(checking, finding.cause));
        return true;
    case BY_LAG:
        if (!surprise->was_hidden ||
            !unit_only_sets_deadlines(holding_writer(&surprise->expected))) {
            return false;
        }
        checking_report(checking, CHECK_EARLY_EXPIRY, finding,
                        "%s hid %s at its old deadline: the extension had not arrived, because %s",
                        node, key, phrase_event(checking, finding.cause));
        return true;
    default:
        return false;
    }
}

const struct check early_expiry_check = {.hear = hear};
