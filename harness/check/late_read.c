/* No node returns a value after its deadline. */
#include "harness/check/checks.h"

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    if (surprise->shape != OUTLIVED || surprise->viewpoint == TOO_FAR_BEHIND ||
        surprise->viewpoint == BY_CHANGE_OF_PRIMARY) {
        return false;
    }
    struct finding finding = surprise_finding(checking, surprise);
    const char *node = phrase_node(checking, finding.node);
    const char *key = phrase_key(checking, surprise->key);
    const char *size = phrase_duration(checking, finding.size_us);
    if (!surprise_is_anomaly(surprise)) {
        checking_report(checking, CHECK_LATE_READ, finding,
                        "%s served %s %s after its deadline, by its own clock", node, key, size);
        return true;
    }
    checking_report(checking, CHECK_LATE_READ, finding,
                    "%s served %s for %s after its deadline%s because %s", node, key, size,
                    surprise->viewpoint == BY_LAG ? ": the shorter TTL had not arrived," : "",
                    phrase_event(checking, finding.cause));
    return true;
}

/* A replica that lacks a whole value is behind, whatever that value's deadline. */
static bool hear_unless_behind(struct checking *checking, const struct surprise *surprise)
{
    return (surprise->viewpoint != BY_LAG ||
            unit_only_sets_deadlines(holding_writer(&surprise->expected))) &&
           hear(checking, surprise);
}

const struct check late_read_check = {.hear = hear_unless_behind};
