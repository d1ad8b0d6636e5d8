/* A write that a client sends again, for want of a reply, takes effect once. */
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"
#include "harness/check/states/attempt.h"
#include "harness/check/states/holdings.h"

/* Past these, the same command is a new one. */
#define LONGEST_RETRY_US INT64_C(60000000)
enum {
    MOST_UNITS_BETWEEN = 100000
};

struct repetition {
    struct checking *checking;
    struct sessions sessions;
    struct unit *first;
    struct unit *again;
    struct candidates candidates;
    /* What running it again does to what it left: */
    bool may_change_nothing;
    struct model_touch change; /* it is not `is_written` if the contents are unknown */
};

static const struct history_operation *answer_of(const struct facts *facts, const struct unit *unit)
{
    return &facts->history->operations.items[unit->answer];
}

static bool is_unanswered_write(const struct facts *facts, const struct unit *unit)
{
    return unit->writes && unit->call_count > 0 && unit->key_count > 0 &&
           answer_of(facts, unit)->reply == NULL;
}

static bool needs_versions(const struct facts *facts)
{
    for (size_t i = 0; i < facts->units.count && facts->history->disconnects.count > 0; i++) {
        if (is_unanswered_write(facts, facts->units.items[i])) {
            return true;
        }
    }
    return false;
}

/* A reply may also be missing because it was not recorded, but then the connection goes on. */
static bool has_lost_reply(const struct repetition *repetition, const struct unit *unit)
{
    const struct facts *facts = &repetition->checking->facts;
    if (!is_unanswered_write(facts, unit)) {
        return false;
    }
    const struct session_life *life =
        &repetition->sessions.lives[facts->places[unit->answer].session];
    return life->has_closed &&
           (life->last_heard == NO_OPERATION || life->last_heard < unit->answer);
}

/*
 * A client repeats what it has lost before it goes on to other writes. `has_gone_on` is by session,
 * since others of its connections may be busy with other things.
 */
static struct unit *find_repeat(const struct repetition *repetition, size_t index, bool *is_taken)
{
    const struct facts *facts = &repetition->checking->facts;
    const struct history_operation *lost = answer_of(facts, repetition->first);
    int session = facts->places[repetition->first->answer].session;
    int64_t closed = repetition->sessions.lives[session].open_until;
    bool *has_gone_on = allocate_zeroed(facts->session_count, sizeof *has_gone_on);
    struct unit *found = NULL;
    for (size_t i = index + 1; i < MIN(facts->units.count, index + MOST_UNITS_BETWEEN); i++) {
        struct unit *unit = facts->units.items[i];
        if (unit->start - LONGEST_RETRY_US > closed) {
            break;
        }
        if (!unit->writes || is_taken[i] || unit->start < closed ||
            answer_of(facts, unit)->client != lost->client) {
            continue;
        }
        int other = facts->places[unit->answer].session;
        if (other != session && !has_gone_on[other] && unit_same_command(repetition->first, unit)) {
            is_taken[i] = true;
            found = unit;
            break;
        }
        has_gone_on[other] = true;
    }
    free(has_gone_on);
    return found;
}

/* Whether the second's reply fits nothing but what the first left. */
static bool reply_shows_first(struct repetition *repetition)
{
    struct unit *again = repetition->again;
    struct candidates *candidates = &repetition->candidates;
    holding_array *all = &candidates->all;
    bool has_met_first = false;
    candidates_clear(candidates);
    for (size_t place = 0; place < again->key_count; place++) {
        size_t kept = all->count;
        holdings_of_tenure(repetition->checking, again->tenure, again->keys[place],
                           (struct range){again->start, again->end}, all);
        for (size_t i = kept; i < all->count; i++) {
            const struct unit *writer = holding_writer(&all->items[i]);
            has_met_first |= writer == repetition->first;
            if (writer != repetition->first && writer != again) {
                all->items[kept++] = all->items[i];
            }
        }
        all->count = kept;
        candidates_end_key(candidates);
    }
    struct attempt attempt = {.checking = repetition->checking, .unit = again};
    return has_met_first && attempt_fit(&attempt, candidates, NULL, NULL) == FITS_NOTHING;
}

static bool both_took_effect(struct repetition *repetition)
{
    const struct unit *first = repetition->first;
    const struct unit *again = repetition->again;
    return unit_surely_wrote(again) && again->tenure != NO_TENURE &&
           ((unit_surely_wrote(first) && first->tenure == again->tenure) ||
            reply_shows_first(repetition));
}

/* A TTL that starts a moment later is no difference. */
static bool has_same_contents(const struct model_value *a, const struct model_value *b,
                              bool sets_deadlines)
{
    if (a == NULL || b == NULL) {
        return a == b;
    }
    struct model_value timeless = *b;
    timeless.deadline = a->deadline;
    return (sets_deadlines && a->type == MODEL_HASH) ||
           model_value_matches(a, &timeless, INT64_MIN);
}

static bool note_change(void *context, const struct model_outcome *outcome)
{
    struct repetition *repetition = context;
    const struct unit *again = repetition->again;
    bool sets_deadlines =
        again->call_count == 1 && !again->is_script && (again->calls->command->flags & MODEL_TIMED);
    for (size_t i = 0; i < outcome->count; i++) {
        const struct model_touch *touch = &outcome->touches[i];
        if (touch->is_written && !has_same_contents(touch->found, touch->left, sets_deadlines)) {
            repetition->change = *touch;
            return true;
        }
    }
    repetition->may_change_nothing = true;
    return false;
}

/* Runs it again straight after itself, so that nobody else's writes count. */
static bool twice_differs_from_once(struct repetition *repetition)
{
    const struct unit *first = repetition->first;
    struct unit *again = repetition->again;
    holding_array left = {0};
    holding_array *all = &repetition->candidates.all;
    for (size_t place = 0; place < again->key_count; place++) {
        all->count = 0;
        holdings_of_node(repetition->checking, first->node, again->keys[place],
                         (struct range){first->start, MIN(first->end, again->start)}, all);
        struct holding chosen = all->items[0];
        ARRAY_EACH(holding, all) {
            chosen = holding_writer(holding) == first ? *holding : chosen;
        }
        ARRAY_PUSH(&left, chosen);
    }
    struct attempt attempt = {.checking = repetition->checking,
                              .unit = again,
                              .view = AS_IF_ALIVE,
                              .ignores_replies = true};
    repetition->may_change_nothing = false;
    repetition->change = (struct model_touch){0};
    bool is_followed = attempt_run(&attempt, left.items, note_change, repetition) == MODEL_DONE;
    ARRAY_FREE(&left);
    return is_followed && !repetition->may_change_nothing && repetition->change.is_written;
}

static bool adds_entry(const struct model_call *call)
{
    for (size_t i = 2; i < call->count; i++) {
        if (slice_is_among(call->args[i], "nomkstream idmp idmpauto")) {
            return false;
        }
    }
    return slice_is(call->args[0], "xadd") && call->reply != NULL && call->reply->type == RESP_BULK;
}

/* The ID of the first entry went with the reply, so the model cannot say what the stream holds. */
static bool both_added_an_entry(struct repetition *repetition)
{
    const struct unit *first = repetition->first;
    const struct unit *again = repetition->again;
    if (!first->is_certain || again->tenure == NO_TENURE || first->tenure != again->tenure) {
        return false;
    }
    for (const struct model_call *call = again->calls; call < again->calls + again->call_count;
         call++) {
        if (adds_entry(call)) {
            repetition->change = (struct model_touch){.db = call->db, .key = call->args[1]};
            return true;
        }
    }
    return false;
}

static void report(const struct repetition *repetition)
{
    struct checking *checking = repetition->checking;
    const struct facts *facts = &checking->facts;
    const struct unit *first = repetition->first;
    const struct model_touch *change = &repetition->change;
    size_t place = unit_place_of(facts, repetition->again, change->db, change->key);
    int key = repetition->again->keys[place < repetition->again->key_count ? place : 0];
    struct finding finding = finding_about(checking, key, VERDICT_ANOMALY, repetition->again->node);
    finding_cite(&finding, first);
    finding_cite(&finding, repetition->again);
    finding.end = repetition->again->end;
    ARRAY_EACH(event, &checking->history->events) {
        if (event->kind == EVENT_LINK && event->node == first->node && event->link.lose_reply > 0 &&
            event->start <= first->end) {
            finding.cause = (size_t)(event - checking->history->events.items);
        }
    }
    const char *client = checking->history->clients.items[answer_of(facts, first)->client].name;
    struct buffer effect = {0};
    if (change->is_written) {
        buffer_printf(&effect, "turns %s from %s into %s", phrase_key(checking, key),
                      phrase_value(checking, change->found), phrase_value(checking, change->left));
    } else {
        buffer_printf(&effect, "adds two entries to %s", phrase_key(checking, key));
    }
    checking_report(
        checking, CHECK_REPEATED_WRITE, finding,
        "Client %s had no reply to its %s%s at %s, and sent it again at %s. It took effect twice, "
        "which %s",
        phrase_bytes(checking, slice_of(client)), first->is_transaction ? "transaction with " : "",
        phrase_bytes(checking, first->calls->args[0]), phrase_time(checking, first->start),
        phrase_time(checking, repetition->again->start), phrase_keep(checking, &effect));
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (!needs_versions(facts)) {
        return;
    }
    struct repetition repetition = {.checking = checking, .sessions = sessions_of(facts)};
    bool *is_taken = allocate_zeroed(facts->units.count, sizeof *is_taken);
    for (size_t i = 0; i < facts->units.count; i++) {
        repetition.first = facts->units.items[i];
        repetition.again = has_lost_reply(&repetition, repetition.first)
                               ? find_repeat(&repetition, i, is_taken)
                               : NULL;
        if (repetition.again == NULL) {
            continue;
        }
        bool is_doubled = both_added_an_entry(&repetition);
        if (!is_doubled && repetition.again->coverage != COVERAGE_JUDGED) {
            continue;
        }
        checking_count(checking, CHECK_REPEATED_WRITE, 1);
        if (is_doubled || (both_took_effect(&repetition) && twice_differs_from_once(&repetition))) {
            report(&repetition);
        }
    }
    free(is_taken);
    candidates_free(&repetition.candidates);
    sessions_free(&repetition.sessions);
}

const struct check repeated_write_check = {.needs_versions = needs_versions, .judge = judge};
