/*
 * A primary streams a key that it reaps as UNLINK or as DEL, as a given lazyfree-lazy-expire says.
 * A replica that gets DEL for a large key stalls while it frees it. Findings count as unreaped.
 */
#include "base/clock.h"
#include "harness/check/checks.h"

/* NULL unless it is the other word, and only expiry can have removed the key. */
static const char *word_owed(const struct checking *checking, size_t index, const struct unit *unit)
{
    const struct facts *facts = &checking->facts;
    const struct stalls *stalls = &checking->stalls;
    const struct history_link *link = &checking->history->links.items[index];
    struct slice word = unit->calls->args[0];
    int64_t seen = link->commands.items[unit->first].seen;
    struct range during = {seen - SECOND - stalls_patience_us(stalls), seen};
    struct slice lazily = stalls_setting(stalls, link->primary, "lazyfree-lazy-expire", "", during);
    const char *owed = slice_is(lazily, "yes") ? "UNLINK" : slice_is(lazily, "no") ? "DEL" : NULL;
    if (owed == NULL || slice_is(word, owed)) {
        return NULL;
    }
    int tenure = tenures_find(&facts->tenures, link->primary, during.low, during.high);
    bool is_reaped = tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure]) &&
                     link_is_sound(stalls, index, during) &&
                     stalls_number(stalls, link->primary, "maxmemory", "0", during) == 0 &&
                     !facts_may_have_written(facts, link->primary, unit->keys[0], during);
    return is_reaped ? owed : NULL;
}

static void judge_link(struct checking *checking, size_t index)
{
    const struct history_link *link = &checking->history->links.items[index];
    ARRAY_EACH(each, &checking->facts.links.items[index].units) {
        const struct unit *unit = *each;
        bool is_deletion = unit->call_count == 1 && unit->key_count == 1 &&
                           slice_is_among(unit->calls->args[0], "del unlink");
        const char *owed = is_deletion ? word_owed(checking, index, unit) : NULL;
        if (owed != NULL) {
            struct finding finding =
                finding_about(checking, unit->keys[0], VERDICT_VIOLATION, link->primary);
            finding.start = finding.end = link->commands.items[unit->first].seen;
            finding.topic = "DEL or UNLINK";
            checking_report(
                checking, CHECK_UNREAPED, finding,
                "At %s, %s reaped a key without the %s that lazyfree-lazy-expire asks for",
                phrase_time(checking, finding.start), phrase_node(checking, link->primary), owed);
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (checking->history->dropped > 0 || facts->is_cluster) {
        return;
    }
    ARRAY_EACH(event, &facts->unrecorded) {
        if ((*event)->text.length == 0) {
            return; /* an outside program may delete anything */
        }
    }
    for (size_t i = 0; i < facts->links.count; i++) {
        judge_link(checking, i);
    }
}

const struct check deletion_word_check = {.judge = judge};
