/*
 * A subscriber hears of the fields that a primary reaps. No counter tells of those, but the stream
 * does: it has an HDEL that no client can have caused. Findings count as missed-event.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/subscriptions.h"

static bool is_owed(const struct checking *checking, const struct subscription *subscription,
                    size_t index, int key, struct range during)
{
    const struct facts *facts = &checking->facts;
    const struct stalls *stalls = &checking->stalls;
    const struct history_link *link = &checking->history->links.items[index];
    int tenure = tenures_find(&facts->tenures, link->primary, during.low, during.high);
    return tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure]) &&
           facts->links.items[index].proven < during.low &&
           checking->history->operations.items[subscription->operation].end < during.low &&
           subscription->until > during.high &&
           subscription_covers(subscription, REMOVAL_OF_FIELDS, facts->keys.all.items[key].db) &&
           subscription_is_served(subscription, stalls, REMOVAL_OF_FIELDS, during) &&
           !stalls_touch_link(stalls, link, during) &&
           !stalls_touch(stalls, link->primary, STALL_CLIENTS, during) &&
           !facts_is_unrecorded(facts, key, during.low, during.high);
}

/* Returns whether it found nothing wrong. */
static bool judge_link(struct checking *checking, const struct subscription *subscription,
                       size_t index)
{
    const struct facts *facts = &checking->facts;
    const struct history_link *link = &checking->history->links.items[index];
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    ARRAY_EACH(each, &facts->links.items[index].units) {
        const struct unit *unit = *each;
        if (unit->call_count != 1 || unit->key_count != 1 ||
            !slice_is(unit->calls->args[0], "hdel")) {
            continue;
        }
        int key = unit->keys[0];
        int64_t seen = link->commands.items[unit->first].seen;
        struct range during = {seen - patience_us, seen + patience_us};
        const struct key *named = &facts->keys.all.items[key];
        if (subscription_has_heard(subscription, REMOVAL_OF_FIELDS, named->db, named->name,
                                   during) ||
            !is_owed(checking, subscription, index, key, during) ||
            facts_may_have_written(facts, link->primary, key, (struct range){during.low, seen})) {
            continue;
        }
        struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, link->primary);
        finding_cite_operation(&finding, subscription->operation);
        finding.start = finding.end = seen;
        checking_report(checking, CHECK_MISSED_EVENT, finding,
                        "At %s, %s reaped a field of %s, but a subscriber did not hear of it",
                        phrase_time(checking, seen), phrase_node(checking, link->primary),
                        phrase_key(checking, key));
        return false;
    }
    return true;
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (history->links.count == 0 || history->dropped > 0) {
        return;
    }
    subscription_array subscriptions = subscriptions_of(&checking->facts);
    ARRAY_EACH(subscription, &subscriptions) {
        int node = history->operations.items[subscription->operation].node;
        checking_count(checking, CHECK_MISSED_EVENT, subscription->heard[REMOVAL_OF_FIELDS].count);
        bool is_sound = true;
        for (size_t i = 0; i < history->links.count && is_sound; i++) {
            is_sound =
                history->links.items[i].primary != node || judge_link(checking, subscription, i);
        }
    }
    subscriptions_free(&subscriptions);
}

const struct check missed_field_event_check = {.judge = judge};
