/*
 * A replica that comes back within its primary's backlog resumes, also from its RDB, from a
 * sibling that was promoted, or from a replica whose primary has changed. So does a primary that
 * swaps roles with its replica. Not every server has a backlog, so this holds only where
 * repl-backlog-size is set. Findings count as stuck.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/reports.h"
#include "harness/check/states/durability.h"

/* The node's last link as a replica before that time, if it surely used it; or NULL. */
static const struct history_link *last_link_of(const struct facts *facts, int node, int64_t before)
{
    const struct history_link *last = link_latest_of(facts->history, node, before);
    return last != NULL && last->id[0] != '\0' && link_acknowledged_by(last, before) >= last->offset
               ? last
               : NULL;
}

/* DEBUG can reload a node or change its ID, and a FAILOVER that fails changes that twice. */
static bool may_forget_history(const struct checking *checking, int node, struct range during)
{
    ARRAY_EACH(operation, &checking->history->operations) {
        if (operation->node == node && operation->start <= during.high &&
            operation->end >= during.low && operation->count > 1 &&
            slice_is(operation->args[0], "debug") &&
            !slice_is(operation->args[1], "set-active-expire")) {
            return true;
        }
    }
    return stalls_touch(&checking->stalls, node, STALL_DISK_FAULT | STALL_FAILOVER, during);
}

/* Whether one process was a replica throughout, with nothing to make it forget its place. */
static bool stays_replica(const struct checking *checking, int node, struct range during)
{
    const struct facts *facts = &checking->facts;
    ARRAY_EACH(tenure, &facts->tenures) {
        if (tenure_overlaps(tenure, node, during.low, during.high) &&
            (tenure_is_primary(tenure) || (tenure->starts_process && tenure->from >= during.low))) {
            return false;
        }
    }
    return !facts_may_have_diverged(facts, node) && !may_forget_history(checking, node, during);
}

/* A stream's commands show how far it went only if no fill's were left out. */
static bool had_all_of(const struct checking *checking, const struct tenure *heir,
                       const struct history_link *old, int64_t kept)
{
    const struct facts *facts = &checking->facts;
    const struct history_link *own = last_link_of(facts, heir->node, heir->from);
    return own != NULL && !heir->starts_process && facts->unrecorded.count == 0 &&
           old->unrecorded_from == TIME_NEVER && strcmp(own->id, old->id) == 0 &&
           own->offset <= kept &&
           link_acknowledged_by(own, heir->from) >= link_delivered_by(old, TIME_NEVER) &&
           stays_replica(checking, heir->node, (struct range){own->start, heir->from - 1});
}

/* Redis counts the time without replicas in whole seconds, on its wall clock. */
static bool keeps_backlog(const struct checking *checking, int node, struct range alone)
{
    int64_t seconds = stalls_number(&checking->stalls, node, "repl-backlog-ttl", "3600",
                                    (struct range){0, alone.high});
    bool is_steady = clock_is_steady(&checking->facts.nodes[node].clock, alone.low, alone.high);
    int64_t alone_us = alone.high - alone.low + (is_steady ? 0 : checking->facts.skew_us);
    return seconds == 0 || (seconds > 0 && alone_us < (seconds - 1) * SECOND);
}

/* A replica that feeds others keeps its backlog for good, and remembers one earlier ID. */
static bool relays_same_history(const struct checking *checking, const struct history_link *old,
                                const struct history_link *link)
{
    const struct history_link *source = last_link_of(&checking->facts, link->primary, old->start);
    if (source == NULL || old->primary != link->primary || strcmp(source->id, old->id) != 0) {
        return false;
    }
    struct range during = {source->start, link->start};
    int changes = 0;
    ARRAY_EACH(own, &checking->history->links) {
        if (own->replica == link->primary && own->start > during.low && own->start <= during.high) {
            changes += own->full ? 2 : strcmp(own->id, source->id) != 0;
            source = own;
        }
    }
    return changes <= 1 && stays_replica(checking, link->primary, during);
}

/* Since when the primary may have had no replica, if it had the old link's history; or -1. */
static int64_t alone_since(const struct checking *checking, const struct history_link *old,
                           const struct history_link *link, int64_t kept)
{
    const struct facts *facts = &checking->facts;
    int index = tenures_find(&facts->tenures, link->primary, link->start, link->start);
    if (index == NO_TENURE || !tenure_is_primary(&facts->tenures.items[index])) {
        return relays_same_history(checking, old, link) ? link->start : -1;
    }
    const struct tenure *tenure = &facts->tenures.items[index];
    if (old->primary != link->primary) {
        return had_all_of(checking, tenure, old, kept) ? tenure->from : -1;
    }
    if (tenures_find(&facts->tenures, link->primary, old->start, link->start) != index) {
        return -1;
    }
    /* A fault can hide the moment at which the primary closed the link. */
    int64_t closed = MIN(old->closed, link->start);
    int64_t open = closed - stalls_patience_us(&checking->stalls);
    return stalls_touch_link(&checking->stalls, old, (struct range){open, closed})
               ? old->start
               : MAX(open, old->start);
}

/* An AOF keeps no offset, and a save point keeps the data but lets pings go unsaved. */
static bool saves_only_when_told(const struct checking *checking, int node, int64_t until)
{
    struct range ever = {0, until};
    return stalls_has_no_save_points(&checking->stalls, node, ever) &&
           slice_is(stalls_setting(&checking->stalls, node, "appendonly", "no", ever), "no");
}

/* The offset that the replica could surely have resumed from, or -1. */
static int64_t offset_kept(struct checking *checking, const struct history_link *old,
                           const struct history_link *link)
{
    const struct facts *facts = &checking->facts;
    int node = link->replica;
    if (stays_replica(checking, node, (struct range){old->start, link->start})) {
        return link_acknowledged_by(old, link->start);
    }
    int index = tenures_find(&facts->tenures, node, link->start, link->start);
    const struct tenure *tenure = index != NO_TENURE ? &facts->tenures.items[index] : NULL;
    if (tenure == NULL || !tenure->starts_process || tenure->previous == NO_TENURE ||
        tenure->previous != facts->links.items[old - facts->history->links.items].tenure ||
        !saves_only_when_told(checking, node, link->start) ||
        !stays_replica(checking, node, (struct range){old->start, tenure->from - 1}) ||
        !stays_replica(checking, node, (struct range){tenure->from + 1, link->start})) {
        return -1;
    }
    return link_acknowledged_by(old, saving_before(checking, tenure)->since);
}

/* What a node's INFO gave as its offset in that stretch, or -1. */
static int64_t offset_reported(const struct history *history, int node, struct range during)
{
    ARRAY_EACH(operation, &history->operations) {
        if (operation->node == node && operation->start > during.low &&
            operation->end < during.high && report_number(operation, "master_repl_offset") >= 0) {
            return report_number(operation, "master_repl_offset");
        }
    }
    return -1;
}

/* Where a replica could have resumed. */
struct chance {
    const struct history_link *old; /* on which that history was last seen; NULL if there is none */
    int64_t kept;                   /* the offset that it surely had, or -1 */
    int64_t alone_since;            /* its primary may have had no replica, or -1 */
};

/* A primary that now follows its own replica, and wrote nothing that the replica lacked. */
static struct chance chance_after_switch(const struct checking *checking,
                                         const struct history_link *link)
{
    const struct facts *facts = &checking->facts;
    const struct history_link *old = last_link_of(facts, link->primary, link->start);
    int heir = tenures_find(&facts->tenures, link->primary, link->start, link->start);
    int demoted = tenures_find(&facts->tenures, link->replica, link->start, link->start);
    if (old == NULL || old->primary != link->replica || heir == NO_TENURE || demoted == NO_TENURE) {
        return (struct chance){0};
    }
    const struct tenure *tenure = &facts->tenures.items[demoted];
    const struct tenure *heirs = &facts->tenures.items[heir];
    const struct history_link *since = link_latest_of(facts->history, link->replica, link->start);
    int64_t kept = link_acknowledged_by(old, heirs->from);
    bool is_switch =
        tenure_is_primary(heirs) && !tenure->starts_process && tenure->previous != NO_TENURE &&
        tenure_is_primary(&facts->tenures.items[tenure->previous]) &&
        tenures_find(&facts->tenures, link->replica, old->start, old->start) == tenure->previous &&
        (since == NULL || since->start < old->start) &&
        offset_reported(facts->history, link->replica, (struct range){tenure->from, link->start}) ==
            kept &&
        !heirs->starts_process &&
        stays_replica(checking, link->primary, (struct range){old->start, heirs->from - 1}) &&
        !may_forget_history(checking, link->replica, (struct range){old->start, link->start}) &&
        keeps_backlog(checking, link->replica, (struct range){old->start, link->start});
    return (struct chance){is_switch ? old : NULL, kept, heirs->from};
}

static struct chance chance_of(struct checking *checking, const struct history_link *link)
{
    struct chance chance = chance_after_switch(checking, link);
    if (chance.old == NULL &&
        (chance.old = last_link_of(&checking->facts, link->replica, link->start)) != NULL) {
        chance.kept = offset_kept(checking, chance.old, link);
        chance.alone_since = alone_since(checking, chance.old, link, chance.kept);
    }
    return chance;
}

static void judge_link(struct checking *checking, const struct history_link *link)
{
    struct chance chance = chance_of(checking, link);
    if (chance.old == NULL || chance.kept < 0 || chance.alone_since < 0) {
        return;
    }
    struct range during = {chance.old->start, link->start};
    struct slice size = stalls_setting(&checking->stalls, link->primary, "repl-backlog-size", "",
                                       (struct range){0, link->start});
    int64_t backlog;
    int64_t behind = link->offset - chance.kept;
    if (size.data == NULL || !parse_bytes(size, &backlog) || behind > backlog ||
        !keeps_backlog(checking, link->primary, (struct range){chance.alone_since, link->start}) ||
        may_forget_history(checking, link->primary, during)) {
        return;
    }
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->primary);
    finding.start = finding.end = link->start;
    finding.topic = "needless full sync";
    checking_report(checking, CHECK_STUCK, finding,
                    "At %s, %s gave %s a full sync, though it was at most %" PRId64
                    " bytes behind, in a backlog of %" PRId64,
                    phrase_time(checking, link->start), phrase_node(checking, link->primary),
                    phrase_node(checking, link->replica), MAX(behind, 0), backlog);
}

static void judge(struct checking *checking)
{
    if (!facts_knows_every_role(&checking->facts)) {
        return;
    }
    ARRAY_EACH(link, &checking->history->links) {
        if (link->full && link->acks.count > 0) {
            judge_link(checking, link);
        }
    }
}

const struct check needless_sync_check = {.judge = judge};
