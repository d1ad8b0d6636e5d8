/* A lease has one holder at a time. On independent primaries, that is whoever has most of them. */
#include "harness/check/checks.h"
#include "harness/check/facts/causes.h"
#include "harness/check/states/leases.h"

/* A stretch in which one client had the lock. */
struct hold {
    const struct lease *leases[HISTORY_MAX_NODES]; /* that it rests on, by family; or NULL */
    const struct lease *last;                      /* which completed it */
    int64_t from;
    int64_t until;
};

static int family_of(const struct checking *checking, const struct lease *lease)
{
    return checking->facts.nodes[lease->grant->node].family;
}

static int client_of(const struct checking *checking, const struct lease *lease)
{
    return checking->history->operations.items[lease->grant->answer].client;
}

static bool have_one_token(const struct lease *a, const struct lease *b)
{
    if (a->value->type == MODEL_STRING && b->value->type == MODEL_STRING) {
        return slice_equal(a->value->bytes, b->value->bytes);
    }
    return unit_same_command(a->grant, b->grant);
}

/* Those that were asked for this key, also in vain. A Cluster has it in one place at a time. */
static size_t count_families(const struct checking *checking, int key)
{
    return checking->facts.is_cluster
               ? 1
               : (size_t)__builtin_popcountll(checking->facts.keys.all.items[key].asked_of);
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)b, *(const int64_t *)a);
}

/* Returns false unless this lease gives its holder a majority that it lacked. */
static bool find_hold(const struct checking *checking, const lease_array *leases,
                      const struct lease *lease, size_t majority, struct hold *hold)
{
    int64_t ends[HISTORY_MAX_NODES] = {lease->until};
    size_t count = 1;
    *hold = (struct hold){.last = lease, .from = lease->grant->end};
    hold->leases[family_of(checking, lease)] = lease;
    /* One attempt's grants lie close together among the key's. */
    size_t index = (size_t)(lease - leases->items);
    size_t reach = majority == 1 ? 0 : HISTORY_MAX_NODES;
    size_t earlier = 0;
    for (size_t i = index - MIN(index, reach); i < MIN(index + reach, leases->count); i++) {
        const struct lease *other = &leases->items[i];
        const struct lease **place = &hold->leases[family_of(checking, other)];
        bool is_earlier =
            other->grant->end < hold->from || (other->grant->end == hold->from && other < lease);
        if (*place == NULL && have_one_token(lease, other) && other->until > hold->from &&
            other->grant->end < lease->until) {
            *place = other;
            ends[count++] = other->until;
            earlier += is_earlier;
        }
    }
    qsort(ends, count, sizeof *ends, compare_times);
    hold->until = ends[MIN(majority, count) - 1];
    return earlier + 1 == majority && hold->from < hold->until;
}

static size_t by_clock(const struct facts *facts, const struct lease *lease,
                       const struct unit *second)
{
    struct model_deadline deadline = lease_deadline(facts, lease);
    return cause_in_clocks(facts, second, &deadline, false);
}

static size_t by_change_of_primary(const struct facts *facts, const struct lease *lease,
                                   const struct unit *second)
{
    const struct unit *renewals[] = {lease->renewal, lease->grant};
    for (size_t i = 0; i < COUNT_OF(renewals); i++) {
        const struct unit *renewal = renewals[i];
        size_t cause =
            cause_in_roles(facts, tenures_latest(&facts->tenures, renewal->node, renewal->start),
                           tenures_latest(&facts->tenures, second->node, second->end), second->end);
        if (cause != NO_EVENT) {
            return cause;
        }
    }
    return NO_EVENT;
}

/* A lease that a writable replica grants is its own, and the primary's stream can delete it. */
static size_t by_writable_replica(const struct facts *facts, const struct lease *lease,
                                  const struct unit *second)
{
    (void)second;
    const struct unit *grant = lease->grant;
    int index = tenures_latest(&facts->tenures, grant->node, grant->end);
    bool is_local = index != NO_TENURE && facts->nodes[grant->node].is_writable &&
                    !tenure_is_primary(&facts->tenures.items[index]);
    return is_local ? facts->tenures.items[index].cause : NO_EVENT;
}

static size_t (*const causes[])(const struct facts *, const struct lease *, const struct unit *) = {
    by_clock,
    by_change_of_primary,
    by_writable_replica,
};

static const char *phrase_holder(struct checking *checking, const struct lease *lease,
                                 const struct lease *other)
{
    if (lease->value->type == MODEL_STRING && !have_one_token(lease, other)) {
        return phrase_bytes(checking, lease->value->bytes);
    }
    return phrase_bytes(
        checking, slice_of(checking->history->clients.items[client_of(checking, lease)].name));
}

/* Two majorities share a family. Whatever let both have that one is the cause. */
static void report(struct checking *checking, int key, const struct hold *first,
                   const struct hold *second)
{
    const struct facts *facts = &checking->facts;
    struct finding finding =
        finding_about(checking, key, VERDICT_VIOLATION, second->last->grant->node);
    bool was_evicted = false;
    for (size_t family = 0; family < HISTORY_MAX_NODES && finding.cause == NO_EVENT; family++) {
        const struct lease *lease = first->leases[family];
        const struct lease *other = second->leases[family];
        if (lease == NULL || other == NULL) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(causes) && finding.cause == NO_EVENT; i++) {
            finding.cause = causes[i](facts, lease, other->grant);
            /* Of two grants that overlap, either may have come first. */
            if (finding.cause == NO_EVENT && other->grant->start <= lease->grant->end) {
                finding.cause = causes[i](facts, other, lease->grant);
            }
        }
        was_evicted |= facts_may_have_evicted(facts, other->grant->node, lease->value,
                                              lease->grant->start, other->grant->end);
        finding_cite(&finding, lease->grant);
        finding_cite(&finding, lease->renewal);
        finding_cite(&finding, other->grant);
    }
    const char *reason =
        was_evicted ? " because maxmemory evicted the lease" : ", and no fault explains it";
    if (finding.cause != NO_EVENT) {
        reason = phrase(checking, " because %s", phrase_event(checking, finding.cause));
    }
    finding.verdict =
        finding.cause != NO_EVENT || was_evicted ? VERDICT_ANOMALY : VERDICT_VIOLATION;
    finding.start = MAX(first->from, second->from);
    finding.end = MIN(first->until, second->until);
    finding.size_us = finding.end - finding.start;
    checking_report(checking, CHECK_DOUBLE_LOCK, finding, "%s and %s both held %s for %s%s",
                    phrase_holder(checking, first->last, second->last),
                    phrase_holder(checking, second->last, first->last), phrase_key(checking, key),
                    phrase_duration(checking, finding.size_us), reason);
}

static bool are_rivals(const struct checking *checking, const struct hold *a, const struct hold *b)
{
    return MAX(a->from, b->from) < MIN(a->until, b->until) &&
           (!have_one_token(a->last, b->last) ||
            client_of(checking, a->last) != client_of(checking, b->last));
}

static void judge_key(struct checking *checking, int key, const lease_array *leases)
{
    size_t majority = count_families(checking, key) / 2 + 1;
    ARRAY(struct hold) holds = {0};
    checking_count(checking, CHECK_DOUBLE_LOCK, leases->count);
    ARRAY_EACH(lease, leases) {
        struct hold hold;
        if (!find_hold(checking, leases, lease, majority, &hold)) {
            continue;
        }
        size_t kept = 0;
        ARRAY_EACH(other, &holds) {
            if (are_rivals(checking, other, &hold)) {
                report(checking, key, other, &hold);
            }
            if (other->until > lease->grant->start) {
                holds.items[kept++] = *other;
            }
        }
        holds.count = kept;
        ARRAY_PUSH(&holds, hold);
    }
    ARRAY_FREE(&holds);
}

static void judge(struct checking *checking)
{
    leases_visit(checking, judge_key);
}

const struct check double_lock_check = {.judge = judge};
