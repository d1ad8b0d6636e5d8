/*
 * A replica reports an offset no lower than it has acknowledged, also once its link is down.
 * Sentinel and operators promote the replica with the highest. Findings count as stale-read.
 */
#include <inttypes.h>

#include "harness/check/checks.h"

/* It may have given its history up after a command from the stream failed, or under DEBUG. */
static bool keeps_its_place(const struct checking *checking, int node, struct range during)
{
    ARRAY_EACH(event, &checking->history->events) {
        if (event->kind == EVENT_DIVERGED && event->node == node) {
            return false;
        }
    }
    return !checking->facts.nodes[node].has_local_keys &&
           tenures_find(&checking->facts.tenures, node, during.low, during.high) != NO_TENURE &&
           !stalls_touch(&checking->stalls, node, STALL_PROCESS, during);
}

static bool understates(const struct checking *checking, const struct history_sample *sample,
                        int64_t *acknowledged)
{
    const struct history_link *link =
        link_latest_of(checking->history, sample->node, sample->end + 1);
    *acknowledged = link != NULL ? link_acknowledged_by(link, sample->start) : -1;
    return sample->offset < *acknowledged &&
           keeps_its_place(checking, sample->node, (struct range){link->start, sample->end});
}

/* One finding stands for the rest. */
static void judge(struct checking *checking)
{
    ARRAY_EACH(sample, &checking->history->samples) {
        int64_t acknowledged;
        if (sample->is_replica && sample->offset >= 0 &&
            understates(checking, sample, &acknowledged)) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, sample->node);
            finding.start = sample->start;
            finding.end = sample->end;
            finding.topic = "offset";
            checking_report(checking, CHECK_STALE_READ, finding,
                            "At %s, %s gave its offset as %" PRId64
                            ", though it had acknowledged %" PRId64,
                            phrase_time(checking, sample->start),
                            phrase_node(checking, sample->node), sample->offset, acknowledged);
            return;
        }
    }
}

const struct check replica_offset_check = {.judge = judge};
