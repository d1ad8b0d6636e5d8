/* WAIT returns once enough replicas have acknowledged. Findings count as stuck. */
#include <inttypes.h>

#include "base/bisect.h"
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"

/* When the replica acknowledged all that came before the next request for its offset. */
static int64_t time_answered(const struct history_link *link, int64_t asked)
{
    size_t i;
    BISECT(i, link->commands.count, link->commands.items[i].seen < asked);
    for (; i < link->commands.count; i++) {
        if (slice_is(link->commands.items[i].args[0], "replconf")) {
            int64_t offset = i == 0 ? link->offset : link->commands.items[i - 1].offset;
            return MAX(link_time_acknowledged(link, offset), link->commands.items[i].seen);
        }
    }
    return TIME_NEVER;
}

static int64_t count_answers(const struct checking *checking, int node, struct range during,
                             int64_t by)
{
    int64_t count = 0;
    ARRAY_EACH(link, &checking->history->links) {
        count += link->primary == node && link->start < during.low && link->closed > during.high &&
                 time_answered(link, during.low) < by &&
                 !stalls_touch_link(&checking->stalls, link, during);
    }
    return count;
}

/* A full sync replaces the stream that the connection's earlier writes are in, so no replica will
 * acknowledge them. */
static bool outlived_its_stream(const struct facts *facts, size_t index)
{
    const struct history *history = facts->history;
    const struct history_operation *wait = &history->operations.items[index];
    int64_t synced = INT64_MIN;
    ARRAY_EACH(link, &history->links) {
        if (link->replica == wait->node && link->full && link->start < wait->start) {
            synced = MAX(synced, link->start);
        }
    }
    for (size_t i = 0; i < index; i++) {
        if (facts->places[i].session == facts->places[index].session &&
            history->operations.items[i].start < synced) {
            return true;
        }
    }
    return false;
}

static void judge_wait(struct checking *checking, size_t index)
{
    const struct history_operation *wait = &checking->history->operations.items[index];
    int64_t by = wait->end - stalls_patience_us(&checking->stalls);
    int64_t wanted;
    if (wait->start >= by || !parse_int64(wait->args[1], &wanted) || wanted <= 0) {
        return;
    }
    struct range during = {sessions_time_read(&checking->facts, index), wait->end};
    if (count_answers(checking, wait->node, during, by) < wanted ||
        stalls_touch(&checking->stalls, wait->node, STALL_WRITES | STALL_CLIENTS, during) ||
        outlived_its_stream(&checking->facts, index)) {
        return;
    }
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, wait->node);
    finding_cite_operation(&finding, index);
    finding.start = during.low;
    finding.end = during.high;
    finding.size_us = during.high - during.low;
    finding.topic = "WAIT";
    checking_report(
        checking, CHECK_STUCK, finding,
        "%s kept a client in WAIT %" PRId64 " for %s, long after that many had acknowledged",
        phrase_node(checking, wait->node), wanted, phrase_duration(checking, finding.size_us));
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    for (size_t i = 0; i < history->operations.count && history->links.count > 0; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        if (operation->count == 3 && slice_is(operation->args[0], "wait") &&
            operation->reply != NULL && operation->reply->type == RESP_INTEGER) {
            judge_wait(checking, i);
        }
    }
}

const struct check slow_wait_check = {.judge = judge};
