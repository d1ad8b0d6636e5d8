/* A replica removes keys only because of the stream or a resync. */
#include <inttypes.h>

#include "harness/check/checkers.h"

static bool has_resynced(const struct history *history, const struct history_sample *before,
                         const struct history_sample *after)
{
    ARRAY_EACH(link, &history->links) {
        if (link->replica == after->node && link->full && link->start <= after->end &&
            link->closed >= before->start && link_acknowledged_by(link, before->start) < 0) {
            return true;
        }
    }
    return !before->link_up != !after->link_up;
}

static void compare(struct court *court, const struct history_sample *before,
                    const struct history_sample *after)
{
    int spell = spells_find(&court->facts.spells, after->node, before->start, after->end);
    if (spell == NO_SPELL || !before->is_replica || !after->is_replica) {
        return;
    }
    struct finding finding = finding_about(NULL, VERDICT_VIOLATION, after->node);
    finding.start = before->start;
    finding.end = after->end;
    court_count_evidence(court, CHECK_REPLICA_EXPIRY, 1);
    if (before->expired_keys >= 0 && after->expired_keys > before->expired_keys) {
        court_file(court, CHECK_REPLICA_EXPIRY, finding,
                   "While %s was a replica, its expired_keys rose by %" PRId64 " at about %s",
                   court_node(court, after->node), after->expired_keys - before->expired_keys,
                   court_time(court, after->end));
    } else if (after->keys >= 0 && after->keys < before->keys && after->offset >= 0 &&
               after->offset == before->offset && strcmp(after->id, before->id) == 0 &&
               !has_resynced(court->history, before, after)) {
        court_file(court, CHECK_REPLICA_EXPIRY, finding,
                   "The keys stored on %s fell from %" PRId64 " to %" PRId64
                   " while its offset stood at %" PRId64,
                   court_node(court, after->node), before->keys, after->keys, after->offset);
    }
}

static void judge_history(struct court *court)
{
    const struct history_sample *latest[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(sample, &court->history->samples) {
        if (latest[sample->node] != NULL && latest[sample->node]->end <= sample->start) {
            compare(court, latest[sample->node], sample);
        }
        latest[sample->node] = sample;
    }
}

const struct checker replica_expiry_checker = {.judge_history = judge_history};
