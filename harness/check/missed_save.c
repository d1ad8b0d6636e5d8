/*
 * A primary saves its RDB at its save points, whether or not it keeps an AOF. Only LASTSAVE shows
 * that while it runs. Findings count as lost-write.
 */
#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/states/durability.h"

/* The time in which any one change must be saved, or FAR_AWAY. */
static int64_t allowance_us(const struct checking *checking, int node, struct range during)
{
    struct slice points = stalls_setting(&checking->stalls, node, "save", "", during);
    int64_t least_us = FAR_AWAY;
    for (struct save_point point; save_point_take(&points, &point);) {
        least_us = point.changes <= 1 ? MIN(least_us, point.within_us) : least_us;
    }
    /* A rewrite of the AOF may come first. */
    return least_us + 2 * MIN(stalls_snapshot_us(&checking->stalls, node), FAR_AWAY / 4);
}

static void judge_between(struct checking *checking, size_t first, size_t last)
{
    const struct facts *facts = &checking->facts;
    const struct history_operation *operations = checking->history->operations.items;
    int node = operations[first].node;
    struct range during = {operations[first].start, operations[last].end};
    int tenure = tenures_find(&facts->tenures, node, during.low, during.high);
    if (tenure == NO_TENURE || facts->nodes[node].clock.steps_back ||
        stalls_touch(&checking->stalls, node, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS,
                     during)) {
        return;
    }
    int64_t by = operations[last].start - allowance_us(checking, node, during);
    ARRAY_EACH(each, &facts->units) {
        const struct unit *write = *each;
        /* LASTSAVE counts whole seconds, so it need not move for a save in the same one. */
        if (write->tenure == tenure && write->start > operations[first].end + SECOND &&
            write->end < by && unit_surely_wrote(write)) {
            struct finding finding =
                finding_about(checking, write->keys[0], VERDICT_VIOLATION, node);
            finding_cite(&finding, write);
            finding_cite_operation(&finding, last);
            finding.topic = "save point";
            checking_report(
                checking, CHECK_LOST_WRITE, finding,
                "%s had still not saved %s after a write to %s, despite its save points",
                phrase_node(checking, node),
                phrase_duration(checking, operations[last].start - write->end),
                phrase_key(checking, write->keys[0]));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    const struct history_operation *latest[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(operation, &history->operations) {
        if (!slice_is(operation->args[0], "lastsave") || operation->reply == NULL ||
            operation->reply->type != RESP_INTEGER) {
            continue;
        }
        const struct history_operation *before = latest[operation->node];
        if (before != NULL && before->reply->integer == operation->reply->integer) {
            judge_between(checking, (size_t)(before - history->operations.items),
                          (size_t)(operation - history->operations.items));
        }
        latest[operation->node] = operation;
    }
}

const struct check missed_save_check = {.only_with = "lastsave", .judge = judge};
