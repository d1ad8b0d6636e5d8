/* A replica's reads match a growing prefix of the stream, which is never far behind. */
#include "harness/check/checks.h"

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    const struct unit *read = surprise->unit;
    struct finding finding = surprise_finding(checking, surprise);
    const char *node = phrase_node(checking, read->node);
    const char *key = surprise->key != NO_KEY ? phrase_key(checking, surprise->key) : "its keys";
    finding.size_us = surprise->lag_us;
    if (surprise->viewpoint == ON_REPLICA) {
        checking_report(checking, CHECK_STALE_READ, finding,
                        "%s %s, which fits no point of the stream that it can have been at; %s "
                        "should have held %s",
                        node, phrase_reply(checking, read), key,
                        surprise_expectation(checking, surprise));
    } else if (surprise->viewpoint == TOO_FAR_BEHIND) {
        checking_report(checking, CHECK_STALE_READ, finding,
                        "%s was at least %s behind on %s, and no fault accounts for so much", node,
                        phrase_duration(checking, finding.size_us), key);
    } else if (surprise->viewpoint == BY_LAG) {
        checking_report(
            checking, CHECK_STALE_READ, finding, "%s was at least %s behind on %s because %s", node,
            phrase_duration(checking, finding.size_us), key, phrase_event(checking, finding.cause));
    }
    return true;
}

const struct check stale_read_check = {.hear = hear, .hears_last = true};
