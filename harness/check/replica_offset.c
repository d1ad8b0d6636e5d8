/*
 * A replica reports an offset no lower than it has acknowledged, also once its link is down.
 * Its primary lists it with none higher. Sentinel and operators choose whom to promote by these.
 * Findings count as stale-read.
 */
#include <inttypes.h>

#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/reports.h"

/* It may have given its history up after a command from the stream failed, or under DEBUG. */
static bool keeps_its_place(const struct checking *checking, int node, struct range during)
{
    return !facts_may_have_diverged(&checking->facts, node) &&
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

static struct finding finding_at(struct checking *checking, int node, int64_t start, int64_t end)
{
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, node);
    finding.start = start;
    finding.end = end;
    finding.topic = "offset";
    return finding;
}

/* Here and below, one finding stands for the rest. */
static void judge_replicas(struct checking *checking)
{
    ARRAY_EACH(sample, &checking->history->samples) {
        int64_t acknowledged;
        if (sample->is_replica && sample->offset >= 0 &&
            understates(checking, sample, &acknowledged)) {
            checking_report(checking, CHECK_STALE_READ,
                            finding_at(checking, sample->node, sample->start, sample->end),
                            "At %s, %s gave its offset as %" PRId64
                            ", though it had acknowledged %" PRId64,
                            phrase_time(checking, sample->start),
                            phrase_node(checking, sample->node), sample->offset, acknowledged);
            return;
        }
    }
}

/* That of the first replica in a primary's INFO, or -1. */
static int64_t listed_offset(const struct history_operation *report)
{
    int64_t offset = -1;
    for (struct slice rest = report_field(report, "slave0"); rest.length > 0;) {
        struct slice value = slice_take_until(&rest, ',');
        if (slice_is(slice_take_until(&value, '='), "offset") && !parse_int64(value, &offset)) {
            return -1;
        }
    }
    return offset;
}

/* FAR_AWAY if the node has no recorded link. */
static int64_t highest_heard(const struct history *history, const struct history_operation *report)
{
    int64_t highest = -1;
    ARRAY_EACH(link, &history->links) {
        if (link->primary == report->node && link->start <= report->end) {
            highest = MAX(highest, MAX(link->offset, link_acknowledged_by(link, report->end + 1)));
        }
    }
    return highest < 0 ? FAR_AWAY : highest;
}

static void judge_lists(struct checking *checking)
{
    const struct history *history = checking->history;
    ARRAY_EACH(report, &history->operations) {
        int64_t listed = listed_offset(report);
        if (listed > 0 && listed > highest_heard(history, report)) {
            struct finding finding = finding_at(checking, report->node, report->start, report->end);
            finding_cite_operation(&finding, (size_t)(report - history->operations.items));
            checking_report(
                checking, CHECK_STALE_READ, finding,
                "At %s, %s listed a replica at offset %" PRId64 ", which none had acknowledged",
                phrase_time(checking, report->start), phrase_node(checking, report->node), listed);
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    if (checking->history->dropped > 0) {
        return;
    }
    judge_replicas(checking);
    /* A client may be a replica itself, on a link that is not recorded. */
    if (facts_has_command(&checking->facts, "info") &&
        !facts_has_command(&checking->facts, "sync psync")) {
        judge_lists(checking);
    }
}

const struct check replica_offset_check = {.judge = judge};
