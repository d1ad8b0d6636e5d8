/*
 * A primary that restarts from its AOF has each transaction and script whole, or not at all.
 * Findings count as lost-write.
 */
#include "harness/check/checks.h"
#include "harness/check/states/attempt.h"
#include "harness/check/states/durability.h"
#include "harness/check/states/holdings.h"

enum {
    MOST_CANDIDATES = 256
};

/* What the first command on a key after the restart shows of what was loaded. */
struct glimpse {
    struct unit *unit;
    bool is_worked_out;
    holding_array loaded; /* those that fit; none if that is not known */
};

struct reload {
    struct checking *checking;
    int tenure;
    const struct timeline *before;
    struct glimpse *glimpses;
    struct candidates candidates;
};

static bool meets_what_was_loaded(struct reload *reload, const struct unit *unit, int key)
{
    holding_array *all = &reload->candidates.all;
    all->count = 0;
    holdings_of_tenure(reload->checking, reload->tenure, key, (struct range){INHERITED, unit->end},
                       all);
    ARRAY_EACH(holding, all) {
        if (!holding_is_inherited(holding) && holding_writer(holding) != unit) {
            return false;
        }
    }
    return unit->is_certain && unit->tenure == reload->tenure &&
           !holdings_are_in_doubt(reload->checking, unit->node, key,
                                  (struct range){INT64_MIN, unit->end});
}

static bool may_fit(struct reload *reload, struct unit *unit, int key, struct holding holding)
{
    candidates_clear(&reload->candidates);
    for (size_t i = 0; i < unit->key_count; i++) {
        ARRAY_PUSH(&reload->candidates.all, unit->keys[i] == key ? holding : holding_unknown());
        candidates_end_key(&reload->candidates);
    }
    struct attempt attempt = {.checking = reload->checking, .unit = unit, .view = BY_ANY_PRIMARY};
    return attempt_fit(&attempt, &reload->candidates, NULL, NULL) != FITS_NOTHING;
}

static const struct glimpse *glimpse_of(struct reload *reload, int key)
{
    const struct facts *facts = &reload->checking->facts;
    const struct tenure *tenure = &facts->tenures.items[reload->tenure];
    struct glimpse *glimpse = &reload->glimpses[key];
    if (!glimpse->is_worked_out && glimpse->unit != NULL &&
        meets_what_was_loaded(reload, glimpse->unit, key)) {
        holding_array *loaded = &glimpse->loaded;
        int64_t saved = saving_before(reload->checking, tenure)->since;
        holdings_of_node(reload->checking, tenure->node, key,
                         (struct range){saved, facts->tenures.items[tenure->previous].until},
                         loaded);
        if (saved == INT64_MIN) {
            ARRAY_PUSH(loaded, (struct holding){0});
        }
        size_t kept = 0;
        for (size_t i = 0; i < loaded->count && loaded->count <= MOST_CANDIDATES; i++) {
            if (may_fit(reload, glimpse->unit, key, loaded->items[i])) {
                loaded->items[kept++] = loaded->items[i];
            }
        }
        loaded->count = kept;
    }
    glimpse->is_worked_out = true;
    return glimpse;
}

enum side {
    SIDE_BEFORE = 1,
    SIDE_AFTER = 2,
    SIDE_EITHER = SIDE_BEFORE | SIDE_AFTER,
};

static enum side side_of(const struct reload *reload, const struct holding *holding,
                         const struct unit *write)
{
    const struct version *version = holding->version;
    if (holding->value == model_anything()) {
        return SIDE_EITHER;
    }
    if (version == NULL || version->timeline != reload->before) {
        return SIDE_BEFORE;
    }
    if (version->writer == write || version->from > write->end) {
        return SIDE_AFTER;
    }
    bool is_older = version->from == INHERITED ||
                    (version->writer != NULL && version->writer->end < write->start);
    return is_older && version->until <= write->end ? SIDE_BEFORE : SIDE_EITHER;
}

static bool has_changed(struct reload *reload, const struct unit *write, int key)
{
    holding_array *all = &reload->candidates.all;
    all->count = 0;
    holdings_of_tenure(reload->checking, write->tenure, key,
                       (struct range){write->start, write->end}, all);
    size_t own = 0;
    size_t older = 0;
    ARRAY_EACH(holding, all) {
        own += holding_writer(holding) == write;
        older += side_of(reload, holding, write) == SIDE_BEFORE;
    }
    return own > 0 && own + older == all->count;
}

static void judge_write(struct reload *reload, const struct unit *write)
{
    struct checking *checking = reload->checking;
    int keys[SIDE_EITHER + 1] = {NO_KEY, NO_KEY, NO_KEY, NO_KEY};
    for (size_t i = 0; i < write->key_count; i++) {
        unsigned sides = 0;
        ARRAY_EACH(holding, &glimpse_of(reload, write->keys[i])->loaded) {
            sides |= side_of(reload, holding, write);
        }
        if (sides != SIDE_BEFORE || has_changed(reload, write, write->keys[i])) {
            keys[sides] = write->keys[i];
        }
    }
    if (keys[SIDE_BEFORE] == NO_KEY || keys[SIDE_AFTER] == NO_KEY) {
        return;
    }
    struct finding finding =
        finding_about(checking, keys[SIDE_BEFORE], VERDICT_VIOLATION, write->node);
    finding_cite(&finding, write);
    finding_cite(&finding, reload->glimpses[keys[SIDE_BEFORE]].unit);
    finding_cite(&finding, reload->glimpses[keys[SIDE_AFTER]].unit);
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "After %s, it had half of a %s: %s showed it, and %s did not",
                    phrase_event(checking, checking->facts.tenures.items[reload->tenure].cause),
                    write->is_transaction ? "transaction" : "script",
                    phrase_key(checking, keys[SIDE_AFTER]),
                    phrase_key(checking, keys[SIDE_BEFORE]));
}

static void judge_restart(struct checking *checking, int index)
{
    const struct facts *facts = &checking->facts;
    const struct tenure *tenure = &facts->tenures.items[index];
    size_t key_count = facts->keys.all.count;
    struct reload reload = {checking, index, &checking->tenures[tenure->previous],
                            .glimpses = allocate_zeroed(key_count + 1, sizeof *reload.glimpses)};
    ARRAY_EACH(unit, &facts->units) {
        for (size_t i = 0; i < (*unit)->key_count && (*unit)->tenure == index; i++) {
            struct glimpse *glimpse = &reload.glimpses[(*unit)->keys[i]];
            glimpse->unit = glimpse->unit != NULL ? glimpse->unit : *unit;
        }
    }
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit->tenure == tenure->previous && (unit->is_transaction || unit->is_script) &&
            unit->key_count > 1 && unit_surely_wrote(unit)) {
            judge_write(&reload, unit);
        }
    }
    for (size_t key = 0; key < key_count; key++) {
        ARRAY_FREE(&reload.glimpses[key].loaded);
    }
    free(reload.glimpses);
    candidates_free(&reload.candidates);
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    ARRAY_EACH(tenure, &facts->tenures) {
        const struct node_facts *node = &facts->nodes[tenure->node];
        if (tenure_is_primary(tenure) && tenure->starts_process && tenure->previous != NO_TENURE &&
            tenure_is_primary(&facts->tenures.items[tenure->previous]) &&
            slice_is(slice_of(facts_setting(facts, tenure->node, "appendonly", "")), "yes") &&
            !node->clock.steps_back && node->eviction == EVICTS_NOTHING) {
            judge_restart(checking, (int)(tenure - facts->tenures.items));
        }
    }
}

const struct check torn_reload_check = {.judge = judge};
