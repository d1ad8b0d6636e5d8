/* Replicas acknowledge only what they have, and WAIT counts only those that have a write. */
#include <inttypes.h>

#include "harness/check/checks.h"
#include "harness/check/facts/waits.h"

static bool may_append(const struct checking *checking, int node, struct range during)
{
    return !slice_is(stalls_setting(&checking->stalls, node, "appendonly", "no", during), "no");
}

/* Whether the replica may by then have told its primary of an offset past that one. One that
 * reconnects names its offset in PSYNC, before its new link is recorded. */
static bool may_have_told(const struct history *history, const struct history_link *link,
                          int64_t offset, int64_t time)
{
    bool may_have_reconnected = link->closed <= time;
    ARRAY_EACH(next, &history->links) {
        may_have_reconnected &= next->primary != link->primary || next->replica != link->replica ||
                                next->start <= link->start || next->start > time;
    }
    return may_have_reconnected || link->offset > offset ||
           link_acknowledged_by(link, time + 1) > offset;
}

/* Offsets cannot show this: they stand still on a primary that has no backlog. */
static bool is_in_snapshot(const struct history_link *link, const struct unit *write)
{
    return link->full && link->start >= write->start;
}

static int64_t count_possible_holders(const struct checking *checking, const struct unit *write,
                                      const struct history_operation *wait)
{
    bool needs_aof = slice_is(wait->args[0], "waitaof");
    int64_t time = wait->end;
    int64_t before = links_offset_seen(checking->history,
                                       &checking->facts.tenures.items[write->tenure], write->start);
    int64_t holders = 0;
    ARRAY_EACH(link, &checking->history->links) {
        holders +=
            link->primary == write->node && link->start <= time && link->closed >= write->start &&
            (!needs_aof ||
             may_append(checking, link->replica, (struct range){write->start, time})) &&
            (is_in_snapshot(link, write) || may_have_told(checking->history, link, before, time));
    }
    return holders;
}

static const char *name_of(const struct history_operation *wait)
{
    if (slice_is(wait->args[0], "waitaof")) {
        return "WAITAOF";
    }
    return slice_is(wait->args[0], "wait") ? "WAIT" : "WAIT in a script";
}

static void judge_wait(struct checking *checking, const struct wait *wait)
{
    const struct unit *write = wait->write;
    const struct history_operation *operation =
        &checking->history->operations.items[wait->operation];
    int64_t holders = count_possible_holders(checking, write, operation);
    checking_count(checking, CHECK_LOST_WRITE, 1);
    if (wait->replicas <= holders) {
        return;
    }
    struct finding finding =
        finding_about(checking, write->keys[0], VERDICT_VIOLATION, write->node);
    finding_cite(&finding, write);
    finding_cite_operation(&finding, wait->operation);
    finding.end = operation->end;
    finding.topic = name_of(operation);
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "%s on %s counted %" PRId64 " for the write to %s, but only %" PRId64
                    " can have acknowledged it",
                    finding.topic, phrase_node(checking, write->node), wait->replicas,
                    phrase_key(checking, write->keys[0]), holders);
}

static void judge_waits(struct checking *checking, wait_array waits)
{
    ARRAY_EACH(wait, &waits) {
        judge_wait(checking, wait);
    }
    ARRAY_FREE(&waits);
}

static void judge_acknowledgements(struct checking *checking, const struct history_link *link)
{
    ARRAY_EACH(command, &link->commands) {
        int64_t acknowledged = link_time_acknowledged(link, command->offset);
        if (acknowledged < command->delivered) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->replica);
            finding.start = finding.end = acknowledged;
            checking_report(checking, CHECK_LOST_WRITE, finding,
                            "%s acknowledged offset %" PRId64
                            " at %s, before those bytes had reached it",
                            phrase_node(checking, link->replica), command->offset,
                            phrase_time(checking, acknowledged));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    if (checking->history->links.count == 0) {
        return;
    }
    judge_waits(checking, waits_of(&checking->facts));
    judge_waits(checking, waits_in_scripts(&checking->facts));
    ARRAY_EACH(link, &checking->history->links) {
        judge_acknowledgements(checking, link);
    }
}

const struct check acknowledgement_check = {.judge = judge};
