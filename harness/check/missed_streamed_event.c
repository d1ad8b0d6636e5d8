/*
 * A subscriber, on a primary or a replica, hears of the deletions and the changes of deadline that
 * are streamed. No counter tells of most of those, but the stream does. Findings count as
 * missed-event.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/facts/subscriptions.h"
#include "harness/check/states/holdings.h"

#define ONE(event) (1U << (event))

/* One command of a stream, on one key. */
struct change {
    struct checking *checking;
    const struct subscription *subscription;
    size_t link;
    const struct unit *unit;
    size_t call;
    int key;
    int64_t seen;
    struct range during; /* in which it must be heard of */
};

static bool is_heard_on_replica(const struct change *change)
{
    const struct history *history = change->checking->history;
    return history->operations.items[change->subscription->operation].node !=
           history->links.items[change->link].primary;
}

/* To a replica it is a deletion like any other. */
static bool no_client_caused(const struct change *change)
{
    const struct checking *checking = change->checking;
    return !is_heard_on_replica(change) &&
           !facts_may_have_written(&checking->facts,
                                   checking->history->links.items[change->link].primary,
                                   change->key, (struct range){change->during.low, change->seen});
}

static bool leaves_no_key(const struct change *change)
{
    struct checking *checking = change->checking;
    holding_array left = {0};
    holdings_of_timeline(checking, &checking->links[change->link], change->key,
                         (struct range){change->unit->offset, change->unit->offset}, &left);
    /* Fields that were written on the node, while it was a replica, are in no stream. */
    int node = checking->history->operations.items[change->subscription->operation].node;
    bool is_gone =
        change->unit->call_count == 1 && !key_is_local(&checking->facts, change->key, node);
    ARRAY_EACH(holding, &left) {
        is_gone &= holding->value == NULL && holding_writer(holding) == change->unit;
    }
    ARRAY_FREE(&left);
    return is_gone;
}

/* Some servers stream a write that replaces a key as a deletion and an addition. */
static bool is_no_replacement(const struct change *change)
{
    const struct model_call *call = &change->unit->calls[change->call];
    return change->call + 1 == change->unit->call_count || call[1].count < 2 ||
           !slice_equal(call[1].args[1], call->args[1]);
}

/* A server may stream KEEPTTL, too, as the deadline that it kept. */
static bool gives_new_deadline(const struct change *change)
{
    const struct model_call *call = &change->unit->calls[change->call];
    if (call->count != 5 || !slice_is(call->args[3], "pxat") || change->unit->call_count != 1) {
        return false;
    }
    struct checking *checking = change->checking;
    int64_t before = change->unit->offset - 1;
    holding_array held = {0};
    holdings_of_timeline(checking, &checking->links[change->link], change->key,
                         (struct range){before, before}, &held);
    bool was_absent = true;
    ARRAY_EACH(holding, &held) {
        was_absent &= holding->value == NULL;
    }
    ARRAY_FREE(&held);
    return was_absent && !key_is_local(&checking->facts, change->key,
                                       checking->history->links.items[change->link].primary);
}

static bool gives_fields_deadline(const struct change *change)
{
    const struct model_call *call = &change->unit->calls[change->call];
    return call->count > 2 && slice_is(call->args[2], "pxat");
}

/* A server may stream a RESTORE as a plain hash, and then its deadlines. */
static bool follows_no_restore(const struct change *change)
{
    const struct model_call *calls = change->unit->calls;
    size_t first = change->call;
    while (first > 0 && slice_is(calls[first].args[0], "hpexpireat")) {
        first--;
    }
    return calls[first].count < 2 || !slice_is(calls[first].args[0], "restore") ||
           !slice_equal(calls[first].args[1], calls[change->call].args[1]);
}

static const struct rule {
    const char *commands;
    unsigned events; /* any one of them will do */
    const char *deed;
    bool (*only_if)(const struct change *change);
} rules[] = {
    {"hdel", ONE(KEY_FIELDS_EXPIRED), "reaped a field of", no_client_caused},
    {"hdel", ONE(KEY_DELETED), "removed the last field of", leaves_no_key},
    {"del unlink", ONE(KEY_DELETED) | ONE(KEY_EXPIRED) | ONE(KEY_EVICTED), "removed",
     is_no_replacement},
    {"pexpireat", ONE(KEY_GOT_DEADLINE), "set the deadline of", NULL},
    {"set", ONE(KEY_GOT_DEADLINE), "set the deadline of", gives_new_deadline},
    {"persist", ONE(KEY_LOST_DEADLINE), "lifted the deadline of", NULL},
    {"hpexpireat", ONE(KEY_FIELDS_GOT_DEADLINE), "set a field's deadline in", follows_no_restore},
    {"hsetex", ONE(KEY_FIELDS_GOT_DEADLINE), "set a field's deadline in", gives_fields_deadline},
    {"hpersist", ONE(KEY_FIELDS_LOST_DEADLINE), "lifted a field's deadline in", NULL},
};

static bool went_unheard(const struct change *change, unsigned events)
{
    const struct subscription *subscription = change->subscription;
    const struct key *key = &change->checking->facts.keys.all.items[change->key];
    for (enum key_event event = 0; event < KEY_EVENT_COUNT; event++) {
        if ((events & ONE(event)) &&
            (subscription_has_heard(subscription, event, key->db, key->name, change->during) ||
             !subscription_covers(subscription, event, key->db) ||
             !subscription_is_served(subscription, &change->checking->stalls, event,
                                     change->during))) {
            return false;
        }
    }
    return true;
}

/* A key that was written there may be in any state. */
static bool is_applied_promptly(const struct change *change)
{
    const struct checking *checking = change->checking;
    int replica = checking->history->links.items[change->link].replica;
    return link_is_sound(&checking->stalls, change->link, change->during) &&
           !stalls_touch(&checking->stalls, replica, STALL_WRITES | STALL_CLIENTS,
                         change->during) &&
           !checking->facts.nodes[replica].has_local_keys;
}

/* Whether the primary made it during that stretch, and the subscriber's node was free to tell of
 * it. */
static bool is_prompt(const struct change *change)
{
    const struct checking *checking = change->checking;
    const struct facts *facts = &checking->facts;
    const struct history_link *link = &checking->history->links.items[change->link];
    struct range during = change->during;
    int tenure = tenures_find(&facts->tenures, link->primary, during.low, during.high);
    return tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure]) &&
           facts->links.items[change->link].proven < during.low &&
           !stalls_touch_link(&checking->stalls, link, during) &&
           !stalls_touch(&checking->stalls, link->primary, STALL_CLIENTS, during) &&
           !facts_is_unrecorded(facts, change->key, during.low, during.high) &&
           (!is_heard_on_replica(change) || is_applied_promptly(change));
}

/* Returns whether it found nothing wrong. */
static bool judge_call(struct change *change)
{
    const struct model_call *call = &change->unit->calls[change->call];
    struct checking *checking = change->checking;
    /* A DEL of several keys may have found only some. */
    bool has_one_key =
        call->count == 2 || (call->count > 2 && !slice_is_among(call->args[0], "del unlink"));
    change->key = has_one_key ? keys_find(&checking->facts.keys, call->db, call->args[1]) : NO_KEY;
    for (size_t i = 0; i < COUNT_OF(rules) && change->key != NO_KEY; i++) {
        const struct rule *rule = &rules[i];
        if (!slice_is_among(call->args[0], rule->commands) || !went_unheard(change, rule->events) ||
            !is_prompt(change) || (rule->only_if != NULL && !rule->only_if(change))) {
            continue;
        }
        int node = checking->history->operations.items[change->subscription->operation].node;
        struct finding finding = finding_about(checking, change->key, VERDICT_VIOLATION, node);
        finding_cite_operation(&finding, change->subscription->operation);
        finding.start = finding.end = change->seen;
        checking_report(checking, CHECK_MISSED_EVENT, finding,
                        "At %s, %s %s %s, but a subscriber did not hear of it",
                        phrase_time(checking, change->seen), phrase_node(checking, node),
                        rule->deed, phrase_key(checking, change->key));
        return false;
    }
    return true;
}

/* Likewise. */
static bool judge_link(struct checking *checking, const struct subscription *subscription,
                       size_t index)
{
    const struct history_link *link = &checking->history->links.items[index];
    int64_t began = checking->history->operations.items[subscription->operation].end;
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    ARRAY_EACH(unit, &checking->facts.links.items[index].units) {
        int64_t seen = link->commands.items[(*unit)->first].seen;
        struct change change = {checking,     subscription,
                                index,        *unit,
                                .seen = seen, .during = {seen - patience_us, seen + patience_us}};
        if (change.during.low <= began || change.during.high >= subscription->until) {
            continue;
        }
        for (; change.call < (*unit)->call_count; change.call++) {
            if (!judge_call(&change)) {
                return false;
            }
        }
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
        for (enum key_event event = KEY_FIELDS_EXPIRED; event < KEY_EVENT_COUNT; event++) {
            checking_count(checking, CHECK_MISSED_EVENT, subscription->heard[event].count);
        }
        bool is_sound = true;
        for (size_t i = 0; i < history->links.count && is_sound; i++) {
            const struct history_link *link = &history->links.items[i];
            is_sound = (link->primary != node && link->replica != node) ||
                       judge_link(checking, subscription, i);
        }
    }
    subscriptions_free(&subscriptions);
}

const struct check missed_streamed_event_check = {.judge = judge};
