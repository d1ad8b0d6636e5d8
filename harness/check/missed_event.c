/* A subscriber hears once of each key that expires or is evicted, and of no other. */
#include <inttypes.h>

#include "base/bisect.h"
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/subscriptions.h"
#include "harness/check/states/holdings.h"

struct audience {
    struct checking *checking;
    unit_array *timed; /* for each key, the writes that may give it a deadline */
    holding_array holdings;

    const struct subscription *subscription;
    const struct history_operation *began;
};

static bool needs_versions(const struct facts *facts)
{
    return facts->history->messages.count > 0;
}

static struct finding finding_for(const struct audience *audience, int key, struct range during)
{
    struct finding finding =
        finding_about(audience->checking, key, VERDICT_VIOLATION, audience->began->node);
    finding_cite_operation(&finding, audience->subscription->operation);
    finding.start = during.low;
    finding.end = during.high;
    return finding;
}

/* Against the node's own count of what it removed */

static int64_t counter_of(const struct history_sample *sample, enum key_event event)
{
    return event == KEY_EXPIRED ? sample->expired_keys : sample->evicted_keys;
}

static int64_t count_heard_by(const notice_array *heard, int64_t time)
{
    size_t count;
    BISECT(count, heard->count, heard->items[count].time <= time);
    return (int64_t)count;
}

static bool hears_every_database(const struct audience *audience, enum key_event event)
{
    const struct facts *facts = &audience->checking->facts;
    int covered = -1;
    ARRAY_EACH(key, &facts->keys.all) {
        if (key->db != covered && !subscription_covers(audience->subscription, event, key->db)) {
            return false;
        }
        covered = key->db;
    }
    return covered >= 0 && (audience->subscription->is_pattern || facts->unrecorded.count == 0);
}

static void report_count(const struct audience *audience, enum key_event event, struct range during,
                         int64_t removed, int64_t heard)
{
    struct checking *checking = audience->checking;
    checking_report(
        checking, CHECK_MISSED_EVENT, finding_for(audience, NO_KEY, during),
        "Between %s and %s, %s counted %" PRId64 " as %s, but a subscriber heard of %" PRId64,
        phrase_time(checking, during.low), phrase_time(checking, during.high),
        phrase_node(checking, audience->began->node), removed, key_event_name(event), heard);
}

static int64_t count_mentions(struct slice text, const char *word)
{
    int64_t count = 0;
    for (; text.length > 0; text = slice_skip(text, 1)) {
        count += slice_is(slice_head(text, strlen(word)), word);
    }
    return count;
}

/* A script may work out any deadline. */
static int64_t count_past_deadlines(const struct model_call *call, int64_t clock_ms)
{
    int64_t count = 0;
    for (size_t i = 1; i < call->count; i++) {
        int64_t deadline;
        if (call->command->flags & MODEL_SCRIPT) {
            count += count_mentions(call->args[i], "exat") + count_mentions(call->args[i], "pxat") +
                     count_mentions(call->args[i], "absttl");
        } else if (i > 3 && slice_is(call->args[0], "restore") &&
                   slice_is(call->args[i], "absttl") && parse_int64(call->args[2], &deadline)) {
            count += deadline > 0 && deadline <= clock_ms;
        } else if (i == 2 && slice_is(call->args[0], "restore") &&
                   parse_int64(call->args[i], &deadline)) {
            count += deadline > INT64_MAX - MAX(clock_ms, 0); /* which Redis lets wrap around */
        } else if (slice_is_among(call->args[0], "set increx") &&
                   slice_is_among(call->args[i - 1], "exat pxat") &&
                   parse_int64(call->args[i], &deadline)) {
            count += deadline <= (slice_is(call->args[i - 1], "exat") ? clock_ms / 1000 : clock_ms);
        }
    }
    return count;
}

/* Redis 8 counts a key as expired when SET, INCREX or RESTORE gives it a deadline that has passed,
 * but announces that as a deletion. */
static int64_t count_unannounced(const struct audience *audience, struct range during)
{
    const struct facts *facts = &audience->checking->facts;
    int node = audience->began->node;
    int64_t count = 0;
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit->node != node || unit->start > during.high || unit->end < during.low) {
            continue;
        }
        struct range clock =
            clock_range(&facts->nodes[node].clock, unit->start, MIN(unit->end, during.high));
        for (size_t i = 0; i < unit->call_count; i++) {
            count += count_past_deadlines(&unit->calls[i], clock.high);
        }
    }
    return count;
}

/* `base` is the last sample by which the subscriber had heard of everything. */
static void judge_too_few(const struct audience *audience, enum key_event event)
{
    const notice_array *heard = &audience->subscription->heard[event];
    int node = audience->began->node;
    int64_t patience_us = stalls_patience_us(&audience->checking->stalls);
    const struct history_sample *base = NULL;
    int64_t base_heard = 0;
    ARRAY_EACH(each, &audience->checking->facts.nodes[node].samples) {
        const struct history_sample *sample = *each;
        int64_t by = sample->end + patience_us;
        int64_t counter = counter_of(sample, event);
        if (sample->start <= audience->began->end || by >= audience->subscription->until ||
            counter < 0) {
            continue;
        }
        if (base != NULL &&
            !subscription_is_served(audience->subscription, &audience->checking->stalls, event,
                                    (struct range){base->start, by})) {
            base = NULL;
        }
        int64_t removed = base == NULL ? 0 : counter - counter_of(base, event);
        int64_t count = count_heard_by(heard, by) - base_heard;
        if (base != NULL && count < removed && event == KEY_EXPIRED) {
            removed -= count_unannounced(audience, (struct range){base->start, sample->end});
        }
        if (base != NULL && count < removed &&
            !stalls_touch(&audience->checking->stalls, node, STALL_PROCESS | STALL_CLIENTS,
                          (struct range){base->start, by})) {
            report_count(audience, event, (struct range){base->start, sample->end}, removed, count);
            return;
        }
        int64_t before = count_heard_by(heard, sample->start - 1);
        if (base == NULL || before - base_heard >= removed) {
            base = sample;
            base_heard = before;
        }
    }
}

static void judge_too_many(const struct audience *audience, enum key_event event)
{
    const struct facts *facts = &audience->checking->facts;
    const struct history_operation *began = audience->began;
    int64_t process_end = tenures_process_end(&facts->tenures, began->node, began->end);
    int64_t base = 0;
    ARRAY_EACH(each, &facts->nodes[began->node].samples) {
        const struct history_sample *sample = *each;
        int64_t counter = counter_of(sample, event);
        if (counter < 0 ||
            tenures_process_end(&facts->tenures, began->node, sample->start) != process_end ||
            sample->end > process_end) {
            continue;
        }
        base = sample->end < began->start ? counter : base;
        int64_t heard = count_heard_by(&audience->subscription->heard[event], sample->start - 1);
        if (sample->start > began->end && heard > counter - base) {
            report_count(audience, event, (struct range){began->start, sample->end}, counter - base,
                         heard);
            return;
        }
    }
}

/* Against what each key held */

static bool may_set_deadline(const struct unit *unit)
{
    bool may = unit->call_count == 0;
    for (size_t i = 0; i < unit->call_count; i++) {
        may |= (unit->calls[i].command->flags & (MODEL_TIMED | MODEL_SCRIPT)) != 0;
    }
    return unit->writes && may;
}

static void index_timed_writes(struct audience *audience)
{
    const struct facts *facts = &audience->checking->facts;
    audience->timed = allocate_zeroed(facts->keys.all.count + 1, sizeof *audience->timed);
    ARRAY_EACH(unit, &facts->units) {
        for (size_t i = 0; i < (*unit)->key_count && may_set_deadline(*unit); i++) {
            ARRAY_PUSH(&audience->timed[(*unit)->keys[i]], *unit);
        }
    }
}

static bool has_left_a_value(const struct audience *audience, const struct unit *unit)
{
    bool has = false;
    ARRAY_EACH(holding, &audience->holdings) {
        if (holding_writer(holding) == unit && holding->value == NULL) {
            return false;
        }
        has |= holding_writer(holding) == unit;
    }
    return has && unit->call_count == 1 && !unit->is_script && !unit->may_be_idle;
}

/* A command of several keys may stop short of one that is due. That key may then seem absent,
 * though it is still to be reaped, so what it held before the command counts too. */
static int64_t before_passed_over(struct audience *audience, int tenure, int key, int64_t time)
{
    int64_t from = audience->checking->facts.tenures.items[tenure].from;
    for (int64_t looked_at = TIME_NEVER; time < looked_at;) {
        looked_at = time;
        audience->holdings.count = 0;
        holdings_of_tenure(audience->checking, tenure, key, (struct range){time, time},
                           &audience->holdings);
        ARRAY_EACH(holding, &audience->holdings) {
            const struct unit *writer = holding_writer(holding);
            if (model_value_may_be_absent(holding->value) && writer != NULL &&
                writer->key_count > 1) {
                time = MIN(time, MAX(writer->start - 1, from));
            }
        }
    }
    return time;
}

/* A write of a deadline that has passed can make a key expire without its ever being seen. */
static bool may_have_expired(struct audience *audience, int tenure, int key, struct range during)
{
    const struct clock *clock = &audience->checking->facts.nodes[audience->began->node].clock;
    during.low = before_passed_over(audience, tenure, key, during.low);
    audience->holdings.count = 0;
    holdings_of_tenure(audience->checking, tenure, key, during, &audience->holdings);
    ARRAY_EACH(holding, &audience->holdings) {
        const struct unit *writer = holding_writer(holding);
        int64_t until = holding->version != NULL ? holding->version->until : TIME_NEVER;
        if (holding->value == NULL ? writer != NULL && may_set_deadline(writer)
                                   : holding->value->deadline.ms.low <=
                                         clock_range(clock, 0, MIN(until, during.high)).high) {
            return true;
        }
    }
    ARRAY_EACH(unit, &audience->timed[key]) {
        if ((*unit)->start <= during.high && (*unit)->end >= during.low &&
            !has_left_a_value(audience, *unit)) {
            return true;
        }
    }
    return false;
}

static bool may_have_been_absent(const struct audience *audience)
{
    bool may = false;
    ARRAY_EACH(holding, &audience->holdings) {
        may |= holding->value == NULL;
    }
    return may;
}

/* A key that is due has no version any more, but SWAPDB carries it along until it is reaped. */
static bool may_have_been_swapped_in(const struct audience *audience, int key, int64_t by)
{
    const struct facts *facts = &audience->checking->facts;
    const struct key *heard = &facts->keys.all.items[key];
    int64_t first_timed = TIME_NEVER;
    for (size_t i = 0; i < facts->keys.all.count; i++) {
        if (audience->timed[i].count > 0 &&
            slice_equal(facts->keys.all.items[i].name, heard->name)) {
            first_timed = MIN(first_timed, audience->timed[i].items[0]->start);
        }
    }
    ARRAY_EACH(unit, &facts->units) {
        /* RENAME and its kin bring a deadline from another key. */
        for (size_t i = 0; i < (*unit)->key_count && (*unit)->key_count > 1 && (*unit)->writes;
             i++) {
            if (slice_equal(facts->keys.all.items[(*unit)->keys[i]].name, heard->name)) {
                first_timed = MIN(first_timed, (*unit)->start);
            }
        }
        if ((*unit)->start <= by && (*unit)->end >= first_timed && unit_swaps(*unit, heard->db)) {
            return true;
        }
    }
    return false;
}

/* A read during a pause cannot tell a key that is due from none, and leaves it to be reaped later.
 */
static bool may_have_been_hidden(struct audience *audience, int tenure, int key, int64_t by)
{
    struct checking *checking = audience->checking;
    int node = audience->began->node;
    audience->holdings.count = 0;
    holdings_of_tenure(checking, tenure, key, (struct range){0, by}, &audience->holdings);
    ARRAY_EACH(holding, &audience->holdings) {
        int64_t until = holding->version != NULL ? MIN(holding->version->until, by) : by;
        if (holding->value != NULL &&
            holding->value->deadline.ms.low <=
                clock_range(&checking->facts.nodes[node].clock, 0, until).high &&
            stalls_touch(&checking->stalls, node, STALL_WRITES, (struct range){until, until})) {
            return true;
        }
    }
    return false;
}

static void judge_notice(struct audience *audience, const struct notice *notice)
{
    struct checking *checking = audience->checking;
    const struct facts *facts = &checking->facts;
    int node = audience->began->node;
    struct range during = {audience->began->start, notice->time};
    int64_t recently = notice->time - stalls_patience_us(&audience->checking->stalls);
    if (facts->nodes[node].samples.count > 0 &&
        !stalls_touch(&audience->checking->stalls, node, STALL_PROCESS | STALL_CLIENTS, during)) {
        during.low = MAX(during.low, recently);
    }
    int tenure = tenures_find(&facts->tenures, node, during.low, during.high);
    int key = keys_find(&facts->keys, notice->db, notice->key);
    if (tenure == NO_TENURE || !tenure_is_primary(&facts->tenures.items[tenure]) || key == NO_KEY ||
        holdings_are_in_doubt(checking, node, key, (struct range){INT64_MIN, notice->time}) ||
        may_have_expired(audience, tenure, key, during) ||
        (may_have_been_absent(audience) && may_have_been_swapped_in(audience, key, during.high))) {
        return;
    }
    const struct unit *last_write = holding_writer(ARRAY_LAST(&audience->holdings));
    if (may_have_been_absent(audience) &&
        may_have_been_hidden(audience, tenure, key, during.high)) {
        return;
    }
    struct finding finding = finding_for(audience, key, during);
    finding_cite(&finding, last_write);
    checking_report(checking, CHECK_MISSED_EVENT, finding,
                    "At %s, %s told a subscriber that %s had expired, which it had not",
                    phrase_time(checking, notice->time), phrase_node(checking, node),
                    phrase_key(checking, key));
}

static void judge_subscription(struct audience *audience)
{
    const struct subscription *subscription = audience->subscription;
    for (enum key_event event = 0; event <= KEY_EVICTED; event++) {
        checking_count(audience->checking, CHECK_MISSED_EVENT, subscription->heard[event].count);
        judge_too_many(audience, event);
        if (hears_every_database(audience, event)) {
            judge_too_few(audience, event);
        }
    }
    ARRAY_EACH(notice, &subscription->heard[KEY_EXPIRED]) {
        judge_notice(audience, notice);
    }
}

/* A client can publish on those channels too, or set the node's counters back. */
static bool is_tampered_with(const struct history *history)
{
    ARRAY_EACH(operation, &history->operations) {
        if (operation->count > 1 && ((slice_is(operation->args[0], "publish") &&
                                      slice_starts_with(operation->args[1], "__key")) ||
                                     (slice_is(operation->args[0], "config") &&
                                      slice_is(operation->args[1], "resetstat")))) {
            return true;
        }
    }
    return false;
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if ((checking->history->samples.count == 0 && !needs_versions(facts)) ||
        checking->history->dropped > 0 || is_tampered_with(checking->history)) {
        return;
    }
    subscription_array subscriptions = subscriptions_of(facts);
    if (subscriptions.count == 0) {
        return;
    }
    struct audience audience = {.checking = checking};
    index_timed_writes(&audience);
    ARRAY_EACH(subscription, &subscriptions) {
        audience.subscription = subscription;
        audience.began = &checking->history->operations.items[subscription->operation];
        judge_subscription(&audience);
    }
    for (size_t key = 0; key < facts->keys.all.count; key++) {
        ARRAY_FREE(&audience.timed[key]);
    }
    free(audience.timed);
    ARRAY_FREE(&audience.holdings);
    subscriptions_free(&subscriptions);
}

const struct check missed_event_check = {.needs_versions = needs_versions, .judge = judge};
