/*
 * A stream says what its primary did: it takes a replica only through values that the primary had,
 * and leaves no write out. Findings count as divergence.
 */
#include <inttypes.h>

#include "base/bisect.h"
#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"

struct comparison {
    struct checking *checking;
    const struct history_link *link;
    struct timeline *stream;
    int key;
    holding_array streamed;
    holding_array held; /* by the primary */
    int tenure;         /* in which the primary began the link, or NO_TENURE if it was a replica */
    size_t matched;     /* how many of that tenure's versions of the key the stream has passed */
};

/* A read that finds a key hidden joins the orders that differ only in what it held, and the search
 * then remembers just one of those values. */
static bool are_both_due(const struct model_value *a, const struct model_value *b, int64_t by_ms)
{
    return a != NULL && b != NULL && MAX(a->deadline.ms.high, b->deadline.ms.high) < by_ms;
}

static bool may_match(const struct comparison *comparison, int64_t time)
{
    const struct facts *facts = &comparison->checking->facts;
    int primary = comparison->link->primary;
    int64_t due_by_ms = facts_highest_primary_clock(facts, primary, 0, time);
    bool may_hide = facts->nodes[primary].may_hide;
    bool streams_counts = facts->nodes[primary].is_lapse_server;
    ARRAY_EACH(held, &comparison->held) {
        ARRAY_EACH(streamed, &comparison->streamed) {
            if ((model_value_matches(held->value, streamed->value, due_by_ms) &&
                 (!streams_counts || model_deliveries_match(held->value, streamed->value))) ||
                (may_hide && are_both_due(held->value, streamed->value, due_by_ms)) ||
                (streamed->value == NULL &&
                 facts_may_have_evicted(facts, primary, held->value, holding_since(held), time))) {
                return true;
            }
        }
    }
    return holdings_are_in_doubt(comparison->checking, primary, comparison->key,
                                 (struct range){INT64_MIN, time});
}

/* 0 unless both have a deadline. */
static int64_t gap_between_deadlines(const struct model_value *one, const struct model_value *other)
{
    if (one == NULL || other == NULL) {
        return 0;
    }
    struct range a = one->deadline.ms;
    struct range b = other->deadline.ms;
    return a.low == NO_DEADLINE || b.low == NO_DEADLINE
               ? 0
               : MAX(microseconds_between(a.high, b.low), microseconds_between(b.high, a.low));
}

/* Two values that read alike differ in a deadline. */
static const char *phrase_difference(struct checking *checking, const struct model_value *streamed,
                                     const struct model_value *held)
{
    const char *theirs = phrase_value(checking, streamed);
    const char *ours = phrase_value(checking, held);
    if (streamed == NULL || held == NULL || strcmp(theirs, ours) != 0) {
        return phrase(checking, "%s, where the primary had %s", theirs, ours);
    }
    struct range a = streamed->deadline.ms;
    struct range b = held->deadline.ms;
    if ((a.low == NO_DEADLINE) != (b.low == NO_DEADLINE)) {
        return phrase(checking, "%s with %s deadline, unlike the primary", theirs,
                      a.low == NO_DEADLINE ? "no" : "a");
    }
    int64_t gap_us = gap_between_deadlines(streamed, held);
    return gap_us == 0
               ? phrase(checking, "%s, with other details than on the primary", theirs)
               : phrase(checking, "%s with a deadline %s %s than the primary's", theirs,
                        phrase_duration(checking, gap_us), a.low > b.high ? "later" : "sooner");
}

/* The primary's value that reads as the streamed one does, or else its last. */
static const struct holding *counterpart_of(const struct comparison *comparison,
                                            const struct model_value *streamed)
{
    const char *theirs = phrase_value(comparison->checking, streamed);
    for (size_t i = comparison->held.count; i-- > 0;) {
        const struct holding *held = &comparison->held.items[i];
        if (strcmp(phrase_value(comparison->checking, held->value), theirs) == 0) {
            return held;
        }
    }
    return ARRAY_LAST(&comparison->held);
}

/* Returns whether the two can agree, when the stream is at `offset` and the primary in `during`. */
static bool compare(struct comparison *comparison, int64_t offset, struct range during)
{
    struct checking *checking = comparison->checking;
    const struct history_link *link = comparison->link;
    comparison->streamed.count = comparison->held.count = 0;
    holdings_of_timeline(checking, comparison->stream, comparison->key,
                         (struct range){offset, offset}, &comparison->streamed);
    holdings_of_node(checking, link->primary, comparison->key, during, &comparison->held);
    checking_count(checking, CHECK_DIVERGENCE, 1);
    if (may_match(comparison, during.high)) {
        return true;
    }
    const struct model_value *streamed = ARRAY_LAST(&comparison->streamed)->value;
    const struct holding *held = counterpart_of(comparison, streamed);
    struct finding finding =
        finding_about(checking, comparison->key, VERDICT_VIOLATION, link->replica);
    finding_cite(&finding, holding_writer(held));
    finding.start = MIN(finding.start, during.high);
    finding.end = MAX(finding.end, during.high);
    finding.size_us = gap_between_deadlines(streamed, held->value);
    checking_report(checking, CHECK_DIVERGENCE, finding,
                    "At offset %" PRId64 ", the stream from %s to %s leaves in %s %s", offset,
                    phrase_node(checking, link->primary), phrase_node(checking, link->replica),
                    phrase_key(checking, comparison->key),
                    phrase_difference(checking, streamed, held->value));
    return false;
}

/* Writes are streamed in their order, so the next version mostly fits, however many overlap it. */
static bool matches_next_version(struct comparison *comparison, struct range during)
{
    struct checking *checking = comparison->checking;
    if (comparison->tenure == NO_TENURE ||
        during.high > checking->facts.tenures.items[comparison->tenure].until) {
        return false;
    }
    version_array held =
        *timeline_versions(&checking->tenures[comparison->tenure], comparison->key);
    for (size_t i = comparison->matched; i < held.count && held.items[i]->from <= during.high;
         i++) {
        comparison->held.count = 0;
        ARRAY_PUSH(&comparison->held, (struct holding){held.items[i]->value, held.items[i]});
        if (held.items[i]->until >= during.low && may_match(comparison, during.high)) {
            comparison->matched = i + 1;
            return true;
        }
    }
    return false;
}

static bool compare_streamed_write(struct comparison *comparison, const struct unit *write)
{
    const struct history_link *link = comparison->link;
    int64_t seen = link->commands.items[write->first].seen;
    int64_t earliest = facts_time_before_offset(&comparison->checking->facts, link->primary,
                                                write->offset - 1, seen);
    comparison->streamed.count = 0;
    holdings_of_timeline(comparison->checking, comparison->stream, comparison->key,
                         (struct range){write->offset, write->offset}, &comparison->streamed);
    bool matches = matches_next_version(comparison, (struct range){earliest, seen});
    /* Most commands are read at once, and then there are few values to compare. */
    for (int64_t span = 1; !matches && seen - span > MAX(earliest, 0); span *= 16) {
        comparison->held.count = 0;
        holdings_of_node(comparison->checking, link->primary, comparison->key,
                         (struct range){seen - span, seen}, &comparison->held);
        matches = may_match(comparison, seen);
    }
    if (matches) {
        checking_count(comparison->checking, CHECK_DIVERGENCE, 1);
        return true;
    }
    return compare(comparison, write->offset, (struct range){earliest, seen});
}

/* A sample after a write gives an offset at which the stream must have it. */
static bool compare_at_next_sample(struct comparison *comparison, const struct version *version)
{
    const struct history_link *link = comparison->link;
    const struct facts *facts = &comparison->checking->facts;
    const struct node_facts *primary = &facts->nodes[link->primary];
    size_t i;
    BISECT(i, primary->samples.count,
           primary->samples.items[i]->start <= MAX(version->writer->end, link->start));
    const struct history_sample *sample =
        i < primary->samples.count ? primary->samples.items[i] : NULL;
    if (sample == NULL || sample->start > version->until || strcmp(sample->id, link->id) != 0 ||
        tenures_find(&facts->tenures, link->primary, link->start, sample->end) !=
            version->timeline->tenure ||
        sample->offset < link->offset || sample->offset > link_delivered_by(link, TIME_NEVER)) {
        return true;
    }
    return compare(comparison, sample->offset, (struct range){sample->start, sample->end});
}

/* After one difference in a key, the rest are its consequences. */
static void compare_key(struct comparison *comparison)
{
    comparison->matched = 0;
    version_array streamed = *timeline_versions(comparison->stream, comparison->key);
    ARRAY_EACH(version, &streamed) {
        if ((*version)->from != INHERITED && (*version)->writer != NULL &&
            !compare_streamed_write(comparison, (*version)->writer)) {
            return;
        }
    }
    if (comparison->tenure == NO_TENURE) {
        return;
    }
    version_array held =
        *timeline_versions(&comparison->checking->tenures[comparison->tenure], comparison->key);
    ARRAY_EACH(version, &held) {
        if ((*version)->from != INHERITED && (*version)->writer != NULL &&
            (*version)->writer->start > comparison->link->start &&
            !compare_at_next_sample(comparison, *version)) {
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    struct comparison comparison = {.checking = checking};
    for (size_t i = 0; i < facts->links.count; i++) {
        comparison.link = &checking->history->links.items[i];
        comparison.stream = &checking->links[i];
        int tenure = tenures_find(&facts->tenures, comparison.link->primary, comparison.link->start,
                                  comparison.link->start);
        bool is_primary = tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure]);
        comparison.tenure = is_primary ? tenure : NO_TENURE;
        for (comparison.key = 0; comparison.key < (int)facts->keys.all.count; comparison.key++) {
            if (!key_is_local(facts, comparison.key, comparison.link->primary)) {
                compare_key(&comparison);
            }
        }
    }
    ARRAY_FREE(&comparison.streamed);
    ARRAY_FREE(&comparison.held);
}

const struct check stream_check = {.judge = judge};
