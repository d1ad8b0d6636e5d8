/*
 * Holds each reply against one faultless server with a true clock. Where they differ, the cause is
 * the first thing that, put back as it really was, makes them agree: the clocks, then the change of
 * primary, then the replica's lag.
 */
#include "harness/check/facts/causes.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/facts/migrations.h"
#include "harness/check/states/follow.h"

#define FIRST_LOOK_BACK_US INT64_C(1000)

struct inquiry {
    struct checking *checking;
    struct unit *unit;
    struct candidates candidates;
    int64_t last_true; /* when the unit's reply was last true of its primary */
};

static struct attempt attempt_of(const struct inquiry *inquiry, enum time_view view)
{
    return (struct attempt){.checking = inquiry->checking,
                            .unit = inquiry->unit,
                            .view = view,
                            .ignores_ttl_replies = true};
}

static bool may_fit(struct inquiry *inquiry, enum time_view view)
{
    struct attempt attempt = attempt_of(inquiry, view);
    return attempt_fit(&attempt, &inquiry->candidates, NULL, NULL) != FITS_NOTHING;
}

/* From the tenure since that time; with NO_TENURE, from every primary. */
static void gather(struct inquiry *inquiry, int tenure, int64_t since)
{
    const struct unit *unit = inquiry->unit;
    struct candidates *candidates = &inquiry->candidates;
    candidates_clear(candidates);
    for (size_t i = 0; i < unit->key_count; i++) {
        if (tenure == NO_TENURE) {
            holdings_acknowledged(inquiry->checking, unit, unit->keys[i], &candidates->all);
        } else {
            holdings_of_tenure(inquiry->checking, tenure, unit->keys[i],
                               (struct range){since, unit->end}, &candidates->all);
        }
        candidates_end_key(candidates);
    }
}

static void blame_clock(struct inquiry *inquiry)
{
    struct surprise surprise = surprise_of(attempt_of(inquiry, BY_TRUE_TIME), &inquiry->candidates);
    surprise.viewpoint = BY_WRONG_CLOCK;
    if (surprise.deadline.ms.low != NO_DEADLINE) {
        surprise.cause = cause_in_clocks(&inquiry->checking->facts, inquiry->unit,
                                         &surprise.deadline, surprise.shape == OUTLIVED);
    }
    if (surprise.cause != NO_EVENT) {
        surprise_report(inquiry->checking, &surprise);
    }
}

/* A replica of Redis answers for keys that have left its primary. One of Valkey sends the client
 * on, also for keys that it merely lacks or hides. */
static void blame_move(struct inquiry *inquiry, struct surprise *surprise, int writer)
{
    struct checking *checking = inquiry->checking;
    const struct unit *unit = inquiry->unit;
    surprise->cause = migrations_last_move(&checking->facts, writer, unit->node, unit->end);
    if (surprise->cause == NO_EVENT || surprise->key == NO_KEY) {
        return;
    }
    bool is_on_primary = tenure_is_primary(&checking->facts.tenures.items[unit->tenure]) &&
                         !migrations_replica_referred(&checking->facts, unit, surprise->key);
    struct finding finding = surprise_finding(checking, surprise);
    finding.verdict = is_on_primary ? VERDICT_VIOLATION : VERDICT_ANOMALY;
    finding.size_us = 0;
    checking_report(checking, is_on_primary ? CHECK_LOST_WRITE : CHECK_STALE_READ, finding,
                    "%s %s, though %s should have held %s, %s %s",
                    phrase_node(checking, unit->node), phrase_reply(checking, unit),
                    phrase_key(checking, surprise->key), surprise_expectation(checking, surprise),
                    is_on_primary ? "after" : "because", phrase_event(checking, surprise->cause));
}

static void blame_change_of_primary(struct inquiry *inquiry, struct surprise *surprise, int root)
{
    const struct facts *facts = &inquiry->checking->facts;
    const struct version *version = surprise->expected.version;
    surprise->viewpoint = BY_CHANGE_OF_PRIMARY;
    surprise->cause = cause_in_roles(facts, version != NULL ? version->timeline->tenure : NO_TENURE,
                                     root, inquiry->unit->end);
    if (surprise->cause != NO_EVENT) {
        surprise_report(inquiry->checking, surprise);
    } else if (version != NULL &&
               facts_are_in_two_shards(facts, version->timeline->node, inquiry->unit->node)) {
        blame_move(inquiry, surprise, version->timeline->node);
    }
}

/* A dump or a listing shows what one shard stores, which is not all that a Cluster has. */
static bool may_look_in_wrong_shard(const struct facts *facts, const struct unit *unit)
{
    uint64_t others = ~(UINT64_C(1) << facts->nodes[unit->node].shard);
    return facts->is_cluster && unit->is_part &&
           (facts->keys.all.items[unit->keys[0]].asked_of & others) != 0;
}

static bool note_last_true(void *context, const struct holding *chosen)
{
    struct inquiry *inquiry = context;
    int64_t until = inquiry->unit->start;
    for (size_t i = 0; i < inquiry->unit->key_count; i++) {
        until = chosen[i].version != NULL ? MIN(until, chosen[i].version->until) : until;
    }
    inquiry->last_true = MAX(inquiry->last_true, until);
    return true;
}

static void find_last_true(struct inquiry *inquiry, int root)
{
    int64_t began = MAX(inquiry->checking->facts.tenures.items[root].from, 0);
    struct attempt attempt = attempt_of(inquiry, BY_ANY_PRIMARY);
    inquiry->last_true = began;
    int64_t since = inquiry->unit->start;
    for (int64_t span = FIRST_LOOK_BACK_US; since > began; span *= 4) {
        int64_t searched = since;
        since = MAX(inquiry->unit->start - span, began);
        gather(inquiry, root, since);
        enum fit fit = attempt_fit(&attempt, &inquiry->candidates, note_last_true, inquiry);
        if (fit != FITS_NOTHING) {
            inquiry->last_true = fit == FITS ? inquiry->last_true : searched;
            return;
        }
    }
}

/* The lag of a sound link is no finding, until it is longer than any sound link's. */
static void blame_lag(struct inquiry *inquiry, int root)
{
    struct checking *checking = inquiry->checking;
    const struct unit *unit = inquiry->unit;
    struct surprise surprise =
        surprise_of(attempt_of(inquiry, BY_ANY_PRIMARY), &inquiry->candidates);
    find_last_true(inquiry, root);
    struct lag lag = cause_of_lag(&checking->facts, unit->node, inquiry->last_true, unit->start);
    surprise.viewpoint = lag.is_too_long ? TOO_FAR_BEHIND : BY_LAG;
    surprise.cause = lag.is_too_long ? NO_EVENT : lag.cause;
    surprise.was_hidden = (unit->met & MET_DEADLINE) != 0;
    surprise.lag_us = unit->start - inquiry->last_true;
    if (lag.is_too_long || lag.cause != NO_EVENT) {
        surprise_report(checking, &surprise);
    }
}

static void judge_unit(struct inquiry *inquiry)
{
    const struct facts *facts = &inquiry->checking->facts;
    const struct unit *unit = inquiry->unit;
    gather(inquiry, NO_TENURE, 0);
    if (may_fit(inquiry, BY_TRUE_TIME)) {
        return;
    }
    if (facts->skew_us > 0 && may_fit(inquiry, BY_ANY_PRIMARY)) {
        blame_clock(inquiry);
        return;
    }
    struct surprise surprise =
        surprise_of(attempt_of(inquiry, BY_ANY_PRIMARY), &inquiry->candidates);
    int root = tenures_root(&facts->tenures, unit->node, unit->start);
    if (root == NO_TENURE) {
        return;
    }
    if (root != unit->tenure) {
        gather(inquiry, root, unit->start);
    }
    if (root == unit->tenure || may_fit(inquiry, BY_ANY_PRIMARY)) {
        blame_change_of_primary(inquiry, &surprise, root);
    } else {
        blame_lag(inquiry, root);
    }
}

/* With true clocks, the first primary is that faultless server until there is a second. */
static bool is_before_any_change(const struct facts *facts, const struct unit *unit)
{
    const struct tenure *own = &facts->tenures.items[unit->tenure];
    if (facts->skew_us > 0 || !tenure_is_primary(own) || own->previous != NO_TENURE) {
        return false;
    }
    ARRAY_EACH(other, &facts->tenures) {
        if (other != own && tenure_is_primary(other) && other->from <= unit->end) {
            return false;
        }
    }
    return true;
}

void anomalies_find(struct checking *checking)
{
    struct inquiry inquiry = {.checking = checking};
    if (checking->facts.tenures.count < 2 && checking->facts.skew_us == 0) {
        return;
    }
    ARRAY_EACH(unit, &checking->facts.units) {
        inquiry.unit = *unit;
        if ((*unit)->is_certain && (*unit)->tenure != NO_TENURE && (*unit)->key_count > 0 &&
            (*unit)->coverage == COVERAGE_JUDGED && !(*unit)->is_impossible &&
            !is_before_any_change(&checking->facts, *unit) &&
            !unit_has_local_key(&checking->facts, *unit) &&
            !may_look_in_wrong_shard(&checking->facts, *unit)) {
            judge_unit(&inquiry);
        }
    }
    candidates_free(&inquiry.candidates);
}
