/* A client that waits to pop is served, or is told of a demotion, or times out on time. */
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"
#include "harness/check/states/holdings.h"

struct waiter {
    struct checking *checking;
    struct sessions sessions;
    holding_array holdings;

    const struct unit *pop;
    int64_t timeout_us; /* 0 for none */
};

static bool waits_to_pop(const struct model_command *command)
{
    unsigned wanted = MODEL_BLOCKS | MODEL_POPS;
    return command != NULL && (command->flags & wanted) == wanted;
}

static bool is_blocking_pop(const struct unit *unit)
{
    return unit->call_count == 1 && !unit->is_transaction && waits_to_pop(unit->calls->command);
}

static bool needs_versions(const struct facts *facts)
{
    ARRAY_EACH(command, &facts->commands.all) {
        if (waits_to_pop(model_command_find(&command->name, 1))) {
            return true;
        }
    }
    return false;
}

static bool read_timeout(const struct model_call *call, int64_t *timeout_us)
{
    bool is_first = slice_starts_with(slice_of(call->command->syntax), "timeout");
    double seconds;
    if (call->count < 3 || !parse_double(call->args[is_first ? 1 : call->count - 1], &seconds) ||
        !(seconds == 0 || (seconds >= 0.001 && seconds < 1e9))) {
        return false;
    }
    *timeout_us = (int64_t)(seconds * 1e6);
    return true;
}

/* A pop that timed out took nothing, so what it left is what it found. */
static bool is_after_taking(const struct holding *holding, const struct unit *pop)
{
    const struct resp_value *reply = pop->calls->reply;
    return holding_writer(holding) == pop && (reply == NULL || reply->type != RESP_NULL);
}

static bool is_surely_filled(struct waiter *waiter, int tenure, int key, struct range during)
{
    const struct facts *facts = &waiter->checking->facts;
    int node = waiter->pop->node;
    int64_t clock_ms = clock_range(&facts->nodes[node].clock, 0, during.high).high;
    waiter->holdings.count = 0;
    holdings_of_tenure(waiter->checking, tenure, key, during, &waiter->holdings);
    ARRAY_EACH(holding, &waiter->holdings) {
        const struct model_value *value = holding->value;
        if (!is_after_taking(holding, waiter->pop) &&
            (model_value_may_be_absent(value) || value->type != waiter->pop->calls->command->type ||
             value->deadline.ms.low <= clock_ms ||
             facts_may_have_evicted(facts, node, value, holding_since(holding), during.high))) {
            return false;
        }
    }
    return !holdings_are_in_doubt(waiter->checking, node, key,
                                  (struct range){INT64_MIN, during.high});
}

static void report(const struct waiter *waiter, int key, int64_t end, const struct unit *writer,
                   const char *complaint)
{
    struct checking *checking = waiter->checking;
    const struct unit *pop = waiter->pop;
    struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, pop->node);
    finding_cite(&finding, pop);
    finding_cite(&finding, writer);
    finding.end = end;
    finding.size_us = end - pop->start;
    checking_report(
        checking, CHECK_BLOCKED_CLIENT, finding, "%s kept a client waiting for %s in %s on %s, %s",
        phrase_node(checking, pop->node), phrase_duration(checking, finding.size_us),
        phrase_bytes(checking, pop->calls->args[0]), phrase_key(checking, key), complaint);
}

/* It was still waiting at some moment of the stretch. Returns whether that is wrong. */
static bool judge_waiting(struct waiter *waiter, struct range during)
{
    const struct facts *facts = &waiter->checking->facts;
    const struct unit *pop = waiter->pop;
    int tenure = tenures_find(&facts->tenures, pop->node, during.low, during.high);
    if (tenure == NO_TENURE) {
        return false;
    }
    if (!tenure_is_primary(&facts->tenures.items[tenure])) {
        /* A FAILOVER tells it only once the replica has taken over. */
        bool is_wrong = !facts->nodes[pop->node].is_writable &&
                        !stalls_touch(&waiter->checking->stalls, pop->node, STALL_FAILOVER, during);
        if (is_wrong) {
            report(waiter, pop->keys[0], during.high, NULL,
                   "and did not tell it that it had become a replica");
        }
        return is_wrong;
    }
    /* A pop is a write, so it may time out unserved while writes are paused. */
    if (stalls_touch(&waiter->checking->stalls, pop->node, STALL_PAUSE, during)) {
        return false;
    }
    bool has_target = strstr(pop->calls->command->syntax, "target") != NULL;
    for (size_t i = 0; i < (has_target ? 1 : pop->key_count); i++) {
        if (is_surely_filled(waiter, tenure, pop->keys[i], during)) {
            report(waiter, pop->keys[i], during.high, holding_writer(waiter->holdings.items),
                   "although there was something to pop");
            return true;
        }
    }
    return false;
}

/* Redis times it on its wall clock. */
static bool has_steady_clock(const struct waiter *waiter, int64_t end)
{
    return clock_is_steady(&waiter->checking->facts.nodes[waiter->pop->node].clock,
                           waiter->pop->start, end);
}

static bool judge_timeout(struct waiter *waiter)
{
    const struct unit *pop = waiter->pop;
    if (waiter->checking->facts.has_unblock || !has_steady_clock(waiter, pop->end)) {
        return false;
    }
    int64_t due = pop->start + waiter->timeout_us - TIMEOUT_ERROR_US -
                  waiter->checking->history->clock_error_us;
    if (waiter->timeout_us == 0 || pop->end < due) {
        report(waiter, pop->keys[0], pop->end, NULL, "and gave up before its timeout");
        return true;
    }
    return judge_waiting(waiter, (struct range){MAX(due, pop->start), pop->end});
}

/* This trusts the recorder to have been prompt, so it is only for nodes that the harness ran. */
static void judge_silence(struct waiter *waiter, int64_t until)
{
    const struct facts *facts = &waiter->checking->facts;
    const struct unit *pop = waiter->pop;
    struct range whole = {pop->start, until};
    int64_t grace_us = stalls_patience_us(&waiter->checking->stalls) +
                       stalls_tick_us(&waiter->checking->stalls, pop->node, whole);
    /* A FAILOVER holds it back, so its timeout may start only when that is over. */
    struct range last = {until - grace_us - waiter->timeout_us, until};
    if (until < pop->start + grace_us || facts->nodes[pop->node].samples.count == 0 ||
        until >= tenures_process_end(&facts->tenures, pop->node, pop->start) ||
        stalls_touch(&waiter->checking->stalls, pop->node, STALL_REPLIES & ~STALL_FAILOVER,
                     whole) ||
        stalls_touch(&waiter->checking->stalls, pop->node, STALL_FAILOVER, last)) {
        return;
    }
    int64_t read = sessions_time_read(facts, pop->answer);
    if (read > until - grace_us || judge_waiting(waiter, (struct range){until - grace_us, until})) {
        return;
    }
    if (waiter->timeout_us > 0 && read < last.low && has_steady_clock(waiter, until)) {
        report(waiter, pop->keys[0], until, NULL, "long past its timeout");
    }
}

static void judge_pop(struct waiter *waiter)
{
    const struct facts *facts = &waiter->checking->facts;
    const struct unit *pop = waiter->pop;
    const struct resp_value *reply = pop->calls->reply;
    checking_count(waiter->checking, CHECK_BLOCKED_CLIENT, pop->is_certain);
    if (reply != NULL && reply->type == RESP_NULL && judge_timeout(waiter)) {
        return;
    }
    const struct session_life *life = &waiter->sessions.lives[facts->places[pop->answer].session];
    int64_t answered = facts->history->operations.items[pop->answer].end;
    judge_silence(waiter, answered != TIME_NEVER ? answered : life->open_until);
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (!needs_versions(facts)) {
        return;
    }
    struct waiter waiter = {.checking = checking, .sessions = sessions_of(facts)};
    ARRAY_EACH(unit, &facts->units) {
        waiter.pop = *unit;
        if (is_blocking_pop(*unit) && (*unit)->key_count > 0 &&
            read_timeout((*unit)->calls, &waiter.timeout_us)) {
            judge_pop(&waiter);
        }
    }
    ARRAY_FREE(&waiter.holdings);
    sessions_free(&waiter.sessions);
}

const struct check blocked_client_check = {.needs_versions = needs_versions, .judge = judge};
