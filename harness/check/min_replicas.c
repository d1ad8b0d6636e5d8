/*
 * With min-replicas-to-write, a primary takes no write unless that many replicas have lately
 * acknowledged. Findings count as lost-write.
 */
#include <inttypes.h>

#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"

/* Returns whether it found nothing wrong. */
static bool judge_write(struct checking *checking, const struct unit *write)
{
    const struct stalls *stalls = &checking->stalls;
    int node = write->node;
    struct range during = {write->start, write->end};
    int64_t wanted = stalls_number(stalls, node, "min-replicas-to-write", "0", during);
    if (wanted <= 0) {
        return true;
    }
    int64_t lag = stalls_number(stalls, node, "min-replicas-max-lag", "10", during);
    during.low -= silence_noticed_within(stalls, node, lag, during);
    if (lag <= 0 || checking->facts.nodes[node].clock.steps_back ||
        stalls_touch(stalls, node, STALL_PROCESS, during)) {
        return true;
    }
    int64_t counted = links_maybe_heard(stalls, node, during, write->start, wanted);
    checking_count(checking, CHECK_LOST_WRITE, 1);
    if (counted >= wanted) {
        return true;
    }
    struct finding finding = finding_about(checking, write->keys[0], VERDICT_VIOLATION, node);
    finding_cite(&finding, write);
    finding.topic = "min-replicas";
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "%s took a write to %s under min-replicas-to-write %" PRId64
                    ", but only %" PRId64 " can have acknowledged anything in the last %s",
                    phrase_node(checking, node), phrase_key(checking, write->keys[0]), wanted,
                    counted, phrase_duration(checking, write->start - during.low));
    return false;
}

/* One finding for each node stands for the rest. */
static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (checking->history->links.count == 0 || checking->history->dropped > 0) {
        return;
    }
    bool has_failed[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit_surely_wrote(unit) && unit->tenure != NO_TENURE && !has_failed[unit->node] &&
            tenure_is_primary(&facts->tenures.items[unit->tenure])) {
            has_failed[unit->node] = !judge_write(checking, unit);
        }
    }
}

const struct check min_replicas_check = {.judge = judge};
