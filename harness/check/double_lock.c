/* A lease has one holder at a time. A lease is a SET with NX and a TTL that was granted. */
#include "harness/check/checkers.h"

struct lease {
    const struct access *grant;
    const struct access *renewal; /* the grant, or the last extension */
    int64_t until;                /* its holder can count on it that long, in true time */
};

static bool is_grant(const struct access *access)
{
    return access->certain && access->change == CHANGE_SET && access->guards == IF_ABSENT &&
           access->outcome == OUTCOME_APPLIED && access->deadline.kind == DEADLINE_AFTER;
}

static struct lease lease_from(const struct court *court, const struct access *grant,
                               const struct access *renewal)
{
    int64_t ttl_us = microseconds_between(0, renewal->deadline.ms.low);
    int64_t slack_us = 2 * (court->history->clock_error_us + 1000);
    return (struct lease){grant, renewal, renewal->start + ttl_us - slack_us};
}

static bool is_own(const struct lease *lease, const struct access *access)
{
    return (access->guards & IF_EQUAL) && slice_equal(access->expected, lease->grant->value);
}

static bool extends(const struct court *court, const struct lease *lease,
                    const struct access *access)
{
    return is_own(lease, access) && access->change == CHANGE_NONE &&
           access->deadline.kind == DEADLINE_AFTER &&
           lease_from(court, lease->grant, access).until >= lease->until;
}

/* Whether some client may have given it up, or done away with it, before the second grant. */
static bool may_have_ended(const struct court *court, const struct cell *cell,
                           const struct lease *lease, const struct access *second,
                           size_t first_open)
{
    for (size_t i = first_open;
         i < cell->clients.count && cell->clients.items[i].start <= second->end; i++) {
        const struct access *access = &cell->clients.items[i];
        bool spares_it =
            !access_writes(access) || (access->guards & IF_ABSENT) ||
            ((access->guards & IF_EQUAL) && !is_own(lease, access)) || access == lease->renewal ||
            extends(court, lease, access) ||
            (is_own(lease, access) && access->certain && access->end < lease->renewal->start);
        if (!spares_it && access->end >= lease->grant->start) {
            return true;
        }
    }
    return false;
}

static size_t explain(const struct court *court, const struct cell *cell, const struct lease *lease,
                      const struct access *second)
{
    struct range truth =
        clock_range(&court->facts.true_clock, lease->renewal->start, lease->renewal->end);
    struct surprise surprise = {
        .viewpoint = IN_TRUE_TIME,
        .shape = MISSING,
        .cell = cell,
        .access = second,
        .expected = {.may_be_present = true,
                     .deadline = deadline_resolve(&lease->renewal->deadline, truth),
                     .writer = lease->grant,
                     .dater = lease->renewal},
    };
    size_t cause = surprise_wrong_clock(court, &surprise);
    cause = cause != NO_EVENT ? cause : surprise_change_of_primary(court, &surprise);
    /* A grant that overlaps a change of role has no one tenure. */
    ARRAY_EACH(spell, &court->facts.spells) {
        if (cause == NO_EVENT &&
            (spell->node == second->node || spell->node == lease->renewal->node) &&
            spell->from <= second->end && spell->previous != NO_SPELL &&
            (second->spell == NO_SPELL || lease->renewal->spell == NO_SPELL)) {
            cause = spell->cause;
        }
    }
    return cause;
}

static void report(struct court *court, const struct cell *cell, const struct lease *lease,
                   const struct access *second)
{
    size_t cause = explain(court, cell, lease, second);
    bool may_be_evicted = court->facts.nodes[second->node].loss != LOSES_NOTHING;
    struct finding finding = finding_about(
        cell, cause != NO_EVENT || may_be_evicted ? VERDICT_ANOMALY : VERDICT_VIOLATION,
        second->node);
    finding.cause = cause;
    finding.size_us = MIN(lease->until, lease_from(court, second, second).until) - second->end;
    finding_cite(&finding, lease->grant);
    finding_cite(&finding, lease->renewal);
    finding_cite(&finding, second);
    court_file(court, CHECK_DOUBLE_LOCK, finding, "%s and %s both held %s for %s%s%s",
               court_bytes(court, lease->grant->value), court_bytes(court, second->value),
               court_cell(court, cell), court_duration(court, finding.size_us),
               finding.verdict == VERDICT_ANOMALY ? " because " : ", and no fault explains it",
               cause != NO_EVENT ? court_event(court, cause)
               : may_be_evicted  ? "maxmemory may evict a lease"
                                 : "");
}

static void judge_cell(struct court *court, const struct cell *cell)
{
    struct lease lease = {0};
    size_t first_open = 0;
    ARRAY_EACH(access, &cell->clients) {
        if (lease.grant != NULL && access->certain && access->outcome == OUTCOME_APPLIED &&
            access->end < lease.until && extends(court, &lease, access)) {
            lease = lease_from(court, lease.grant, access);
        }
        if (!is_grant(access)) {
            continue;
        }
        court_count_evidence(court, CHECK_DOUBLE_LOCK, 1);
        struct lease next = lease_from(court, access, access);
        if (lease.grant != NULL && lease.grant->end < access->start &&
            access->end < MIN(lease.until, next.until) &&
            !may_have_ended(court, cell, &lease, access, first_open)) {
            report(court, cell, &lease, access);
        }
        lease = next;
        while (cell->clients.items[first_open].end < access->start) {
            first_open++;
        }
    }
}

const struct checker double_lock_checker = {.judge_cell = judge_cell};
