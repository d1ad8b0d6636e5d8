#include "harness/check/states/leases.h"

#include "base/bisect.h"
#include "base/glob.h"
#include "harness/check/facts/causes.h"
#include "harness/check/states/attempt.h"
#include "harness/check/states/holdings.h"

enum {
    MOST_KEYS_OF_A_GRANT = 64 /* since it is run once for each */
};

/* What a unit does to one key that holds a given value, while its others are absent or unknown. */
struct effect {
    struct slice name;
    int db;
    size_t outcomes; /* 0 also if the model cannot follow it */
    bool is_followed;
    bool may_write;
    const struct model_value *left; /* by the last outcome */
};

struct finder {
    struct checking *checking;
    int key;
    unit_array writes; /* to the key, by start */
    lease_array leases;
    ARRAY(size_t) held; /* leases that may still be */
    unit_array open;    /* writes that may not have ended */
    holding_array holdings;
};

static bool note_outcome(void *context, const struct model_outcome *outcome)
{
    struct effect *effect = context;
    effect->outcomes++;
    for (size_t i = 0; i < outcome->count; i++) {
        const struct model_touch *touch = &outcome->touches[i];
        if (touch->db == effect->db && slice_equal(touch->key, effect->name) && touch->is_written) {
            effect->may_write = true;
            effect->left = touch->left;
        }
    }
    return true;
}

static struct effect effect_of(struct finder *finder, struct unit *unit,
                               const struct model_value *value, bool with_replies)
{
    const struct key *key = &finder->checking->facts.keys.all.items[finder->key];
    struct effect effect = {.name = key->name, .db = key->db, .left = value};
    struct attempt attempt = {.checking = finder->checking,
                              .unit = unit,
                              .view = AS_IF_ALIVE,
                              .ignores_replies = !with_replies,
                              .ignores_ttl_replies = true};
    ARRAY_RESERVE(&finder->holdings, unit->key_count);
    for (size_t i = 0; i < unit->key_count; i++) {
        const struct model_value *other = value == NULL ? NULL : model_anything();
        finder->holdings.items[i] =
            (struct holding){unit->keys[i] == finder->key ? value : other, NULL};
    }
    effect.is_followed =
        attempt_run(&attempt, finder->holdings.items, note_outcome, &effect) == MODEL_DONE;
    effect.outcomes = effect.is_followed ? effect.outcomes : 0;
    return effect;
}

static bool has_deadline(const struct model_value *value)
{
    return value != NULL && !value->is_opaque && value->deadline.ms.high < FAR_AWAY &&
           value->deadline.ms.low > -FAR_AWAY;
}

/* A SET needs five words to give a deadline. */
static bool may_set_deadline(const struct unit *unit)
{
    if (!unit->is_certain || unit->call_count == 0 || unit->is_part) {
        return false;
    }
    const struct model_call *call = unit->calls;
    return unit->is_script || unit->is_transaction ||
           ((call->command->flags & MODEL_TIMED) &&
            (call->count >= 5 || strcmp(call->command->name, "set") != 0));
}

static void find_creations(struct finder *finder)
{
    finder->leases.count = 0;
    ARRAY_EACH(each, &finder->writes) {
        struct unit *unit = *each;
        struct effect effect = unit->key_count <= MOST_KEYS_OF_A_GRANT && may_set_deadline(unit)
                                   ? effect_of(finder, unit, NULL, true)
                                   : (struct effect){0};
        if (effect.outcomes == 1 && has_deadline(effect.left)) {
            ARRAY_PUSH(&finder->leases, (struct lease){unit, unit, effect.left, 0, NULL});
        }
    }
}

/* Its reply shows that the key did not hold that value, which it would have left alone. */
static bool yields_to(struct finder *finder, const struct lease *lease, const struct lease *other)
{
    struct effect answered = effect_of(finder, lease->grant, other->value, true);
    if (!answered.is_followed || answered.outcomes > 0) {
        return false;
    }
    return finder->checking->history->has_leases ||
           !effect_of(finder, lease->grant, other->value, false).may_write;
}

/* A reentrant lock yields only to another holder's value, so the neighbours' are tried too. */
static void keep_grants(struct finder *finder)
{
    lease_array *leases = &finder->leases;
    struct lease other = {0};
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < leases->count; i++) {
        struct lease lease = leases->items[i];
        for (next = MAX(next, i);
             next < leases->count && unit_same_command(leases->items[next].grant, lease.grant);) {
            next++;
        }
        if (yields_to(finder, &lease, &lease) ||
            (other.grant != NULL && yields_to(finder, &lease, &other)) ||
            (next < leases->count && yields_to(finder, &lease, &leases->items[next]))) {
            leases->items[kept++] = lease;
        }
        other = next == i + 1 ? lease : other;
    }
    leases->count = kept;
}

struct model_deadline lease_deadline(const struct facts *facts, const struct lease *lease)
{
    struct model_deadline deadline = lease->value->deadline;
    int64_t shift_ms = deadline_shift_us(facts, &deadline) / 1000;
    deadline.ms = (struct range){deadline.ms.low - shift_ms, deadline.ms.high - shift_ms};
    return deadline;
}

/* The first moment at which any sound clock may show the deadline. */
static int64_t end_of(const struct facts *facts, const struct lease *lease)
{
    int64_t deadline_ms = lease_deadline(facts, lease).ms.low - 1;
    int64_t since = lease->renewal->start;
    size_t length;
    BISECT(length, (size_t)FAR_AWAY / 2,
           clock_range(&facts->true_clock, since, since + (int64_t)length).high < deadline_ms);
    return since + (int64_t)length;
}

/* A holder that tries to give its lease up no longer counts on it, whatever the reply. */
static void apply(struct finder *finder, struct lease *lease, struct unit *write)
{
    const struct facts *facts = &finder->checking->facts;
    if (write == lease->grant ||
        facts->nodes[write->node].family != facts->nodes[lease->grant->node].family) {
        return;
    }
    struct effect effect = effect_of(finder, write, lease->value, false);
    if (effect.is_followed && !effect.may_write) {
        return;
    }
    if (effect.outcomes != 1 || !has_deadline(effect.left) ||
        effect.left->type != lease->value->type ||
        (effect.left->type == MODEL_STRING &&
         !slice_equal(effect.left->bytes, lease->value->bytes))) {
        lease->until = MIN(lease->until, write->start);
        return;
    }
    struct lease changed = {lease->grant, write, effect.left, 0, lease->rival};
    changed.until = effect.left->deadline.origin == write ? end_of(facts, &changed) : lease->until;
    bool may_be_rivals = lease->rival != NULL &&
                         (write->node == lease->rival->node || write->node != lease->renewal->node);
    bool is_confirmed = write->is_certain && !may_be_rivals && write->start > lease->renewal->end &&
                        write->end < lease->until &&
                        effect_of(finder, write, lease->value, true).outcomes > 0;
    if (is_confirmed) {
        *lease = changed;
    } else {
        lease->until = MIN(lease->until, changed.until);
    }
}

static void apply_to_held(struct finder *finder, struct unit *write)
{
    size_t kept = 0;
    ARRAY_EACH(index, &finder->held) {
        struct lease *lease = &finder->leases.items[*index];
        if (lease->until > write->start) {
            apply(finder, lease, write);
            finder->held.items[kept++] = *index;
        }
    }
    finder->held.count = kept;
    kept = 0;
    ARRAY_EACH(open, &finder->open) {
        if ((*open)->end >= write->start) {
            finder->open.items[kept++] = *open;
        }
    }
    finder->open.count = kept;
}

/* A write that is still under way can come after the grant, or after its latest extension. */
static void apply_open(struct finder *finder, const struct unit *write)
{
    ARRAY_EACH(index, &finder->held) {
        struct lease *lease = &finder->leases.items[*index];
        for (size_t i = 0; i < finder->open.count && lease->renewal == write; i++) {
            apply(finder, lease, finder->open.items[i]);
        }
    }
}

static void note_rival(struct finder *finder, const struct unit *grant)
{
    const struct node_facts *nodes = finder->checking->facts.nodes;
    ARRAY_EACH(index, &finder->held) {
        struct lease *lease = &finder->leases.items[*index];
        if (nodes[lease->grant->node].family == nodes[grant->node].family) {
            lease->rival = grant;
        }
    }
}

/* Its reply fits a lease that was held, and it changed that, so it did not create the key. */
static bool renews_held(const struct finder *finder, const struct unit *write)
{
    ARRAY_EACH(index, &finder->held) {
        if (finder->leases.items[*index].renewal == write) {
            return true;
        }
    }
    return false;
}

static void follow_leases(struct finder *finder)
{
    const struct facts *facts = &finder->checking->facts;
    size_t next = 0;
    finder->held.count = finder->open.count = 0;
    ARRAY_EACH(each, &finder->writes) {
        struct unit *write = *each;
        apply_to_held(finder, write);
        if (next < finder->leases.count && finder->leases.items[next].grant == write) {
            struct lease *lease = &finder->leases.items[next];
            lease->until = write->start;
            if (!renews_held(finder, write)) {
                note_rival(finder, write);
                lease->until = end_of(facts, lease);
                ARRAY_PUSH(&finder->held, next);
            }
            next++;
        }
        apply_open(finder, write);
        ARRAY_PUSH(&finder->open, write);
    }
}

/* A write that may have reached the key unseen may have ended the lease. */
static void end_at_unknown_writes(struct finder *finder, const unit_array *wide)
{
    const struct checking *checking = finder->checking;
    const struct facts *facts = &checking->facts;
    ARRAY_EACH(lease, &finder->leases) {
        const struct unit *grant = lease->grant;
        ARRAY_EACH(unit, wide) {
            if (facts->nodes[(*unit)->node].family == facts->nodes[grant->node].family &&
                (*unit)->end >= grant->start) {
                lease->until = MIN(lease->until, (*unit)->start);
            }
        }
        if (facts_is_unrecorded(facts, finder->key, grant->start, lease->until) ||
            holdings_are_in_doubt(checking, grant->node, finder->key,
                                  (struct range){grant->start, lease->until})) {
            lease->until = grant->start;
        }
    }
}

static bool may_be_lock(const struct history *history, struct slice key)
{
    ARRAY_EACH(pattern, &history->leases) {
        if (glob_match(*pattern, key)) {
            return true;
        }
    }
    return !history->has_leases;
}

void leases_visit(struct checking *checking, lease_visitor *visit)
{
    const struct facts *facts = &checking->facts;
    size_t key_count = facts->keys.all.count;
    unit_array *writes = allocate_zeroed(key_count + 1, sizeof *writes);
    bool *has_creation = allocate_zeroed(key_count + 1, sizeof *has_creation);
    unit_array wide = {0};
    struct finder finder = {.checking = checking};
    ARRAY_EACH(unit, &facts->units) {
        if ((*unit)->is_wide) {
            ARRAY_PUSH(&wide, *unit);
        }
        for (size_t i = 0; i < (*unit)->key_count && (*unit)->writes && !(*unit)->is_transfer;
             i++) {
            ARRAY_PUSH(&writes[(*unit)->keys[i]], *unit);
            has_creation[(*unit)->keys[i]] |= may_set_deadline(*unit);
        }
    }
    for (finder.key = 0; finder.key < (int)key_count; finder.key++) {
        finder.writes = writes[finder.key];
        if (has_creation[finder.key] &&
            may_be_lock(checking->history, facts->keys.all.items[finder.key].name)) {
            find_creations(&finder);
            keep_grants(&finder);
        }
        if (finder.leases.count > 0) {
            follow_leases(&finder);
            end_at_unknown_writes(&finder, &wide);
            visit(checking, finder.key, &finder.leases);
        }
        finder.leases.count = 0;
        ARRAY_FREE(&finder.writes);
    }
    free(writes);
    free(has_creation);
    ARRAY_FREE(&wide);
    ARRAY_FREE(&finder.leases);
    ARRAY_FREE(&finder.held);
    ARRAY_FREE(&finder.open);
    ARRAY_FREE(&finder.holdings);
}
