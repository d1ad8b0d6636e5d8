/*
 * A node lists as online each replica whose link is sound, and none that has been silent for a
 * given repl-timeout. Sentinel and operators go by that list. Findings count as stuck.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"

/* A replica that is sent its snapshot with an end marker is online from its next acknowledgement.
 */
#define LISTED_WITHIN_US (2 * SECOND)

static bool lists_too_few(const struct stalls *stalls, const struct history_sample *sample)
{
    int64_t patience_us = stalls_patience_us(stalls);
    struct range during = {sample->start - LISTED_WITHIN_US - patience_us,
                           sample->end + patience_us};
    /* Counting the open links spares most samples a search through the faults. */
    int64_t open = 0;
    ARRAY_EACH(link, &stalls->facts->history->links) {
        open +=
            link->primary == sample->node && link->start < during.low && link->closed > during.high;
    }
    return sample->replicas < open &&
           sample->replicas < links_surely_heard(stalls, sample->node, during);
}

/* Redis never gives up a replica that has only SYNC, and so sends no acknowledgements. */
static bool sees_every_replica(const struct checking *checking, int node)
{
    ARRAY_EACH(link, &checking->history->links) {
        if (link->primary == node && link->unrecorded_from != TIME_NEVER) {
            return false;
        }
    }
    return !facts_has_command(&checking->facts, "sync psync");
}

static bool lists_too_many(const struct checking *checking, const struct history_sample *sample)
{
    const struct stalls *stalls = &checking->stalls;
    int node = sample->node;
    struct range during = {0, sample->end};
    int64_t timeout = stalls_number(stalls, node, "repl-timeout", "0", during);
    if (timeout <= 0) {
        return false;
    }
    during.low = sample->start - silence_noticed_within(stalls, node, timeout, during);
    return links_maybe_heard(stalls, node, during, sample->start, sample->replicas) <
               sample->replicas &&
           clock_is_steady(&checking->facts.nodes[node].clock, during.low, during.high) &&
           !stalls_touch(stalls, node, STALL_PROCESS | STALL_SNAPSHOTS, during) &&
           sees_every_replica(checking, node);
}

/* One finding for each node stands for the rest. */
static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (history->links.count == 0 || history->dropped > 0) {
        return;
    }
    bool has_failed[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(sample, &history->samples) {
        if (sample->replicas < 0 || has_failed[sample->node]) {
            continue;
        }
        const char *truth = NULL;
        if (lists_too_few(&checking->stalls, sample)) {
            truth = "more had sound links";
        } else if (lists_too_many(checking, sample)) {
            truth = "it had heard from fewer within repl-timeout";
        } else {
            continue;
        }
        has_failed[sample->node] = true;
        struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, sample->node);
        finding.start = sample->start;
        finding.end = sample->end;
        finding.topic = "list of replicas";
        checking_report(checking, CHECK_STUCK, finding,
                        "At %s, %s listed %" PRId64 " of its replicas as online, though %s",
                        phrase_time(checking, sample->start), phrase_node(checking, sample->node),
                        sample->replicas, truth);
    }
}

const struct check replica_count_check = {.judge = judge};
