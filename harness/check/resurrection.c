/* A value that was deleted, or was seen to have expired, stays gone. */
#include "harness/check/checks.h"
#include "harness/check/facts/causes.h"

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    const struct unit *read = surprise->unit;
    const struct unit *gone = holding_writer(&surprise->expected);
    if (surprise->shape != RETURNED || gone == NULL || surprise->viewpoint == BY_LAG ||
        surprise->viewpoint == TOO_FAR_BEHIND) {
        return false;
    }
    struct finding finding = surprise_finding(checking, surprise);
    const char *node = phrase_node(checking, read->node);
    const char *key = phrase_key(checking, surprise->key);
    bool was_deleted = surprise->expected.version->value == NULL;
    finding.size_us = was_deleted ? MAX(read->start - gone->end, 0) : 0;
    if (surprise_is_anomaly(surprise)) {
        checking_report(checking, CHECK_RESURRECTION, finding,
                        "%s was back on %s %s after it was deleted, because %s", key, node,
                        phrase_duration(checking, finding.size_us),
                        phrase_event(checking, finding.cause));
    } else {
        checking_report(checking, CHECK_RESURRECTION, finding,
                        "%s %s, though %s had gone from it %s", node, phrase_reply(checking, read),
                        key,
                        was_deleted ? phrase(checking, "at %s", phrase_time(checking, gone->start))
                                    : "before then");
    }
    /* A delete that was undone is a lost write too. */
    return surprise->viewpoint == ON_PRIMARY || surprise->viewpoint == ON_REPLICA;
}

struct watch {
    struct checking *checking;
    const struct unit **hidden; /* for each node and key, the last read that found it so */
    struct candidates candidates;
};

static bool fits_absence(struct watch *watch, struct unit *read)
{
    struct attempt attempt = {.checking = watch->checking, .unit = read};
    candidates_clear(&watch->candidates);
    ARRAY_PUSH(&watch->candidates.all, (struct holding){0});
    candidates_end_key(&watch->candidates);
    return attempt_fit(&attempt, &watch->candidates, NULL, NULL) != FITS_NOTHING;
}

/* Whether the node stored one value throughout, and at most its deadlines changed. */
static bool stayed_stored(struct watch *watch, const struct unit *first, const struct unit *last)
{
    holding_array *all = &watch->candidates.all;
    all->count = 0;
    holdings_of_node(watch->checking, first->node, first->keys[0],
                     (struct range){first->start, last->end}, all);
    const struct unit *creator = holding_writer(&all->items[0]);
    ARRAY_EACH(holding, all) {
        const struct unit *writer = holding_writer(holding);
        if (holding->value == NULL || holding->value->is_opaque ||
            (writer != creator && !unit_only_sets_deadlines(writer))) {
            return false;
        }
    }
    return all->items[0].value->type != MODEL_HASH || unit_same_command(first, last);
}

static size_t cause_of_return(const struct facts *facts, const struct unit *hidden,
                              const struct unit *read)
{
    const struct clock *clock = &facts->nodes[read->node].clock;
    size_t setting = clock_setting_at(clock, read->end);
    if (setting != clock_setting_at(clock, hidden->start) &&
        clock_offset_at(clock, read->end) < clock_offset_at(clock, hidden->start)) {
        return setting;
    }
    size_t cause = cause_of_lag(facts, read->node, hidden->start, hidden->end).cause;
    return cause != NO_EVENT ? cause : clock_setting_at(clock, hidden->end);
}

static void report_return(struct checking *checking, const struct unit *hidden,
                          const struct unit *read)
{
    struct finding finding = finding_about(checking, read->keys[0], VERDICT_ANOMALY, read->node);
    finding.cause = cause_of_return(&checking->facts, hidden, read);
    finding.size_us = read->start - hidden->end;
    finding_cite(&finding, hidden);
    finding_cite(&finding, read);
    /* On a sound link, an extension that is in flight at the deadline is mere lag. */
    if (finding.cause != NO_EVENT) {
        checking_report(checking, CHECK_RESURRECTION, finding,
                        "%s was back on %s %s after it was seen to be gone, because %s",
                        phrase_key(checking, read->keys[0]), phrase_node(checking, read->node),
                        phrase_duration(checking, finding.size_us),
                        phrase_event(checking, finding.cause));
    }
}

static void watch_read(struct watch *watch, struct unit *read)
{
    size_t index =
        (size_t)read->keys[0] * watch->checking->history->nodes.count + (size_t)read->node;
    const struct unit *hidden = watch->hidden[index];
    if (hidden == NULL && !(read->met & MET_DEADLINE)) {
        return;
    }
    if (fits_absence(watch, read)) {
        watch->hidden[index] = (read->met & MET_DEADLINE) ? read : NULL;
    } else if (hidden != NULL && hidden->end < read->start) {
        watch->hidden[index] = NULL;
        if (stayed_stored(watch, hidden, read)) {
            report_return(watch->checking, hidden, read);
        }
    }
}

/* A node that hides a key by its deadline can show it again. */
static void judge(struct checking *checking)
{
    if (!checking->needs_versions) {
        return;
    }
    struct watch watch = {.checking = checking};
    watch.hidden = allocate_zeroed(
        checking->facts.keys.all.count * checking->history->nodes.count + 1, sizeof *watch.hidden);
    ARRAY_EACH(each, &checking->facts.units) {
        struct unit *unit = *each;
        if (!unit->writes && unit->key_count == 1 && unit->coverage == COVERAGE_JUDGED &&
            !unit->is_impossible) {
            watch_read(&watch, unit);
        }
    }
    candidates_free(&watch.candidates);
    free(watch.hidden);
}

const struct check resurrection_check = {.hear = hear, .judge = judge};
