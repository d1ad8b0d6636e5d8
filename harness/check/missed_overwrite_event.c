/*
 * A key that is past its deadline has expired by the time that a write replaces it, and a
 * subscriber hears of that. A server that skips the event may skip its counter too, so this goes by
 * the model. Findings count as missed-event.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/subscriptions.h"
#include "harness/check/states/holdings.h"

/* Two writes to a key, with none between them. */
struct overwrite {
    struct checking *checking;
    int key;
    const struct unit *first;
    const struct unit *second;
    holding_array holdings;
};

static bool needs_versions(const struct facts *facts)
{
    return facts->history->messages.count > 0;
}

static bool has_left_its_value(struct overwrite *self, const struct unit *write)
{
    self->holdings.count = 0;
    holdings_of_tenure(self->checking, write->tenure, self->key,
                       (struct range){write->end + 1, write->end + 1}, &self->holdings);
    bool has = unit_surely_wrote(write);
    ARRAY_EACH(holding, &self->holdings) {
        has &= holding_writer(holding) == write && !model_value_may_be_absent(holding->value);
    }
    return has;
}

/* RESTORE replaces a dead key without a word, and a script may call it. */
static bool may_restore(const struct unit *write)
{
    bool may = write->is_script;
    for (size_t i = 0; i < write->call_count; i++) {
        may |= slice_is_among(write->calls[i].args[0], "restore restore-asking");
    }
    return may;
}

/* A hash can also go with its last field, which is no expiry of the key. */
static bool expires_between(struct overwrite *self)
{
    const struct unit *first = self->first;
    const struct unit *second = self->second;
    if (may_restore(second) || !has_left_its_value(self, second) ||
        !has_left_its_value(self, first)) {
        return false;
    }
    ARRAY_EACH(holding, &self->holdings) {
        const struct model_value *value = holding->value;
        if (value->type == MODEL_HASH || value->type == MODEL_ANY_TYPE ||
            value->deadline.ms.low <= first->wall.high ||
            value->deadline.ms.high >= second->wall.low ||
            facts_may_have_evicted(&self->checking->facts, first->node, value, first->start,
                                   second->end)) {
            return false;
        }
    }
    return true;
}

/* A flush or a reload takes it without a word, and so may a write that overlaps one of the two. */
static bool may_have_gone_otherwise(const struct overwrite *self, struct range during)
{
    const struct facts *facts = &self->checking->facts;
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit_may_write_to(unit, self->key) && unit != self->first && unit != self->second &&
            unit->node == self->first->node && unit->start <= during.high &&
            unit->end >= during.low) {
            return true;
        }
    }
    return facts_is_unrecorded(facts, self->key, during.low, during.high) ||
           holdings_are_in_doubt(self->checking, self->first->node, self->key, during);
}

static bool judge_overwrite(struct overwrite *self, const struct subscription *subscription)
{
    struct checking *checking = self->checking;
    const struct key *key = &checking->facts.keys.all.items[self->key];
    int node = self->first->node;
    struct range during = {self->first->start,
                           self->second->end + stalls_patience_us(&checking->stalls)};
    if (during.high >= subscription->until || !expires_between(self) ||
        subscription_has_heard(subscription, KEY_EXPIRED, key->db, key->name, during) ||
        !subscription_covers(subscription, KEY_EXPIRED, key->db) ||
        !subscription_is_served(subscription, &checking->stalls, KEY_EXPIRED, during) ||
        stalls_touch(&checking->stalls, node, STALL_PROCESS | STALL_CLIENTS, during) ||
        may_have_gone_otherwise(self, (struct range){during.low, self->second->end})) {
        return true;
    }
    struct finding finding = finding_about(checking, self->key, VERDICT_VIOLATION, node);
    finding_cite(&finding, self->first);
    finding_cite(&finding, self->second);
    finding.start = self->first->start;
    finding.end = self->second->end;
    checking_report(checking, CHECK_MISSED_EVENT, finding,
                    "By %s, %s had replaced %s after its deadline, but a subscriber did not hear "
                    "that it had expired",
                    phrase_time(checking, finding.end), phrase_node(checking, node),
                    phrase_key(checking, self->key));
    return false;
}

/* One finding stands for the rest. */
static void judge_subscription(struct checking *checking, const struct subscription *subscription)
{
    const struct facts *facts = &checking->facts;
    const struct history_operation *began =
        &facts->history->operations.items[subscription->operation];
    const struct unit **last = allocate_zeroed(facts->keys.all.count + 1, sizeof *last);
    struct overwrite self = {.checking = checking};
    bool is_sound = true;
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = self.second = *each;
        if (unit->node != began->node || !unit->writes || !unit->is_certain ||
            unit->start <= began->end || unit->end >= subscription->until ||
            unit->tenure == NO_TENURE || !tenure_is_primary(&facts->tenures.items[unit->tenure])) {
            continue;
        }
        for (size_t i = 0; i < unit->key_count && is_sound; i++) {
            self.key = unit->keys[i];
            self.first = last[self.key];
            last[self.key] = unit;
            is_sound = self.first == NULL || self.first->tenure != unit->tenure ||
                       judge_overwrite(&self, subscription);
        }
    }
    ARRAY_FREE(&self.holdings);
    free(last);
}

static void judge(struct checking *checking)
{
    if (!needs_versions(&checking->facts) || checking->history->dropped > 0) {
        return;
    }
    subscription_array subscriptions = subscriptions_of(&checking->facts);
    ARRAY_EACH(subscription, &subscriptions) {
        judge_subscription(checking, subscription);
    }
    subscriptions_free(&subscriptions);
}

const struct check missed_overwrite_event_check = {.needs_versions = needs_versions,
                                                   .judge = judge};
