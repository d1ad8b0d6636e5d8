/*
 * A primary never leaves a link idle for longer than a given repl-ping-replica-period, or its
 * replicas would take it for dead. Findings count as stuck.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"

/* The period that it had at the end of the silence, if that is sure to have passed; or 0. */
static int64_t period_missed(const struct checking *checking, size_t index, struct range idle)
{
    const struct stalls *stalls = &checking->stalls;
    const struct facts *facts = &checking->facts;
    int node = checking->history->links.items[index].primary;
    struct range during = {idle.high, idle.high};
    int64_t period = stalls_number(stalls, node, "repl-ping-replica-period", "0", during);
    if (period <= 0) {
        return 0;
    }
    during.low -= silence_noticed_within(stalls, node, period, during);
    int tenure = tenures_find(&facts->tenures, node, during.low, during.high);
    bool is_missed = during.low > idle.low && tenure != NO_TENURE &&
                     tenure_is_primary(&facts->tenures.items[tenure]) &&
                     facts->tenures.items[tenure].surely_until > during.high &&
                     stalls_number(stalls, node, "repl-ping-replica-period", "0", during) > 0 &&
                     !stalls_touch(stalls, node, STALL_WRITES, during) &&
                     link_is_sound(stalls, index, during);
    return is_missed ? period : 0;
}

static void judge_link(struct checking *checking, size_t index)
{
    const struct history_link *link = &checking->history->links.items[index];
    struct range idle = {link->start, link->start};
    int64_t end = MIN(MIN(link->closed, link->unrecorded_from), checking->facts.duration);
    for (size_t i = 0; i <= link->commands.count; i++) {
        int64_t next = i < link->commands.count ? link->commands.items[i].seen : end;
        idle = (struct range){idle.high + 1, next - 1};
        int64_t period = idle.high - idle.low > SECOND ? period_missed(checking, index, idle) : 0;
        if (period > 0) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->primary);
            finding.start = idle.low;
            finding.end = idle.high;
            finding.size_us = idle.high - idle.low;
            finding.topic = "PING";
            checking_report(checking, CHECK_STUCK, finding,
                            "%s sent %s nothing for %s, under repl-ping-replica-period %" PRId64,
                            phrase_node(checking, link->primary),
                            phrase_node(checking, link->replica),
                            phrase_duration(checking, finding.size_us), period);
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    for (size_t i = 0; i < checking->history->links.count && checking->history->dropped == 0; i++) {
        judge_link(checking, i);
    }
}

const struct check missed_ping_check = {.judge = judge};
