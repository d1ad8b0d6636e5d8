/*
 * With min-replicas-to-write, a primary takes no write unless that many replicas have lately
 * acknowledged. Findings count as lost-write.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "harness/check/checks.h"

enum {
    ROUNDING_SECONDS = 2 /* a lag is counted in whole seconds, and once a second */
};

/* The end of a fault is only known to lie before a time, so some margin is left. */
static bool covers(const struct history *history, const struct history_event *fault,
                   struct range during)
{
    return fault->end < during.low && fault_end(history, fault) > during.high + SECOND;
}

/*
 * A history leaves out acknowledgements that repeat an offset, so only a fault or a closed link
 * shows that there were none. A fault on the link may also hand over an old one late.
 */
static bool may_count(const struct checking *checking, const struct history_link *link,
                      struct range during)
{
    const struct history *history = checking->history;
    bool is_silent = link->closed < during.low;
    bool may_be_late = false;
    ARRAY_EACH(event, &history->events) {
        bool is_on_link = fault_is_on_link(event, link);
        if (is_on_link && event->kind == EVENT_PARTITION && covers(history, event, during)) {
            return false;
        }
        may_be_late |=
            is_on_link && event->start <= during.high && fault_end(history, event) >= during.low;
        is_silent |= event->kind == EVENT_PAUSE && event->node == link->replica &&
                     covers(history, event, during);
    }
    /* The primary counts a link from its own answer, which the proxy reads a little later. */
    return link->start - stalls_patience_us(&checking->stalls) <= during.high &&
           (!is_silent || may_be_late);
}

/* Returns whether it found nothing wrong. */
static bool judge_write(struct checking *checking, const struct unit *write)
{
    const struct stalls *stalls = &checking->stalls;
    const struct history *history = checking->history;
    int node = write->node;
    struct range during = {write->start, write->end};
    int64_t wanted = stalls_number(stalls, node, "min-replicas-to-write", "0", during);
    if (wanted <= 0) {
        return true;
    }
    int64_t lag = stalls_number(stalls, node, "min-replicas-max-lag", "10", during);
    during.low -= (lag + ROUNDING_SECONDS) * SECOND + stalls_tick_us(stalls, node, during) +
                  stalls_patience_us(stalls);
    if (lag <= 0 || checking->facts.nodes[node].clock.steps_back ||
        stalls_touch(stalls, node, STALL_PROCESS, during)) {
        return true;
    }
    int64_t counted = 0;
    ARRAY_EACH(link, &history->links) {
        counted +=
            counted < wanted && link->primary == node &&
            tenures_process_end(&checking->facts.tenures, node, link->start) >= write->start &&
            may_count(checking, link, during);
    }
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
