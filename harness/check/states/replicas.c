/* Holds a replica's replies against what it can have stored, which only moves forward. */
#include "harness/check/facts/local_keys.h"
#include "harness/check/states/follow.h"

struct reading {
    struct checking *checking;
    int tenure;
    struct candidates candidates;
    /* Of all the ways in which the present read fits, the least that they prove. */
    int link; /* NO_LINK once two ways disagree, or one is not on a link */
    int64_t offset;
    int64_t time;
    size_t ways;
};

static bool note_way(void *context, const struct holding *chosen)
{
    struct reading *reading = context;
    int link = NO_LINK;
    int64_t offset = INT64_MIN;
    int64_t time = INT64_MIN;
    for (size_t i = 0; i < reading->candidates.ends.count; i++) {
        const struct version *version = chosen[i].version;
        if (version != NULL && version->from != INHERITED) {
            time = MAX(time, holding_since(&chosen[i]));
            link = version->from > offset ? version->timeline->link : link;
            offset = MAX(offset, version->from);
        }
    }
    reading->link = reading->ways++ == 0 || reading->link == link ? link : NO_LINK;
    reading->offset = MIN(reading->offset, offset);
    reading->time = MIN(reading->time, time);
    return reading->time != INT64_MIN;
}

static void note_progress(const struct reading *reading, const struct unit *unit)
{
    struct checking *checking = reading->checking;
    struct progress *progress = &checking->progress[reading->tenure];
    if (reading->link != NO_LINK && checking->links[reading->link].node == unit->node) {
        proofs_add(&progress->links[reading->link], (struct proof){unit->end, reading->offset});
    } else if (reading->time != INT64_MIN) {
        proofs_add(&progress->times, (struct proof){unit->end, reading->time});
        if (unit->key_count == 1) {
            progress_note_write(progress, unit->keys[0], unit->end, reading->time);
        }
    }
}

/* A stream has a command for whatever a primary reaps or evicts. */
static enum time_view view_of(const struct candidates *candidates, int node)
{
    ARRAY_EACH(holding, &candidates->all) {
        const struct version *version = holding->version;
        if (version != NULL && version->timeline->node != node) {
            return BY_ANY_PRIMARY;
        }
    }
    return BY_OWN_CLOCK;
}

static void judge_unit(struct reading *reading, struct unit *unit)
{
    struct checking *checking = reading->checking;
    struct candidates *candidates = &reading->candidates;
    candidates_clear(candidates);
    for (size_t i = 0; i < unit->key_count; i++) {
        holdings_of_tenure(checking, reading->tenure, unit->keys[i],
                           (struct range){unit->start, unit->end}, &candidates->all);
        candidates_end_key(candidates);
    }
    struct attempt attempt = {
        .checking = checking, .unit = unit, .view = view_of(candidates, unit->node)};
    reading->offset = reading->time = INT64_MAX;
    reading->ways = 0;
    enum fit fit = attempt_fit(&attempt, candidates, note_way, reading);
    unit->coverage = fit == FIT_UNKNOWN || attempt.is_guess ? COVERAGE_GUESSED : COVERAGE_JUDGED;
    unit->met = attempt.met;
    unit->may_be_idle = true;
    if (fit == FITS) {
        note_progress(reading, unit);
    } else if (fit == FITS_NOTHING) {
        struct surprise surprise = surprise_of(attempt, candidates);
        surprise.viewpoint = ON_REPLICA;
        unit->is_impossible = true;
        surprise_report(checking, &surprise);
    }
}

void replicas_judge(struct checking *checking, int tenure)
{
    struct reading reading = {.checking = checking, .tenure = tenure};
    progress_gather(checking, tenure);
    ARRAY_EACH(unit, &checking->facts.units) {
        if ((*unit)->tenure == tenure && (*unit)->is_certain && !(*unit)->is_wide &&
            !unit_has_local_key(&checking->facts, *unit)) {
            judge_unit(&reading, *unit);
        }
    }
    candidates_free(&reading.candidates);
}
