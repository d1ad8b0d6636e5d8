/*
 * EXEC runs if and only if no watched key has changed or expired since the WATCH. Findings count
 * as not-linearizable.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"
#include "harness/check/states/holdings.h"

struct watch {
    size_t operation;
    int key; /* NO_KEY if no other command names it */
};

struct watcher {
    ARRAY(struct watch) watches;
    bool is_queueing;
};

struct watching {
    struct checking *checking;
    size_t exec;
    int tenure;
    bool is_on_primary; /* when the stream changes a key is too unsure, so a replica is held only to
                           expiry */
    holding_array watched; /* what the key held at the WATCH */
    holding_array since;
    holding_array then;
};

static bool needs_versions(const struct facts *facts)
{
    return facts_has_command(facts, "watch");
}

static const struct history_operation *operation_at(const struct watching *watching, size_t index)
{
    return &watching->checking->history->operations.items[index];
}

static void gather(struct watching *watching, int key, struct range during, holding_array *out)
{
    out->count = 0;
    holdings_of_tenure(watching->checking, watching->tenure, key, during, out);
}

static int64_t highest_clock_by(const struct watching *watching, int64_t time)
{
    int node = operation_at(watching, watching->exec)->node;
    return clock_range(&watching->checking->facts.nodes[node].clock, 0, time).high;
}

static bool may_be_due(const struct model_value *value, int64_t clock_ms)
{
    const struct model_deadline *first = value == NULL ? NULL : model_value_first_deadline(value);
    return first != NULL && first->ms.low <= clock_ms;
}

static bool may_be_gone(const struct model_value *value, int64_t clock_ms)
{
    return value == NULL || model_value_matches(value, NULL, clock_ms);
}

/* Reading a stream through a group changes it, but does not count. */
static bool may_be_unchanged(const struct watching *watching, const struct unit *writer,
                             struct range between)
{
    int64_t watch_ms = highest_clock_by(watching, between.low);
    int64_t write_ms = highest_clock_by(watching, writer->end);
    int64_t exec_ms = highest_clock_by(watching, between.high);
    ARRAY_EACH(before, &watching->watched) {
        ARRAY_EACH(after, &watching->then) {
            bool are_streams = before->value != NULL && before->value->type == MODEL_STREAM &&
                               after->value != NULL && after->value->type == MODEL_STREAM;
            if (are_streams || model_value_matches(before->value, after->value, exec_ms) ||
                (may_be_gone(before->value, watch_ms) && may_be_gone(after->value, write_ms))) {
                return true;
            }
        }
    }
    return false;
}

/* A write after which the key surely differed, even if a later one put it back. */
static const struct unit *find_change(struct watching *watching, int key, struct range between)
{
    gather(watching, key, between, &watching->since);
    ARRAY_EACH(holding, &watching->since) {
        const struct unit *writer = holding_writer(holding);
        if (writer == NULL || writer->end <= between.low || writer->end >= between.high) {
            continue;
        }
        gather(watching, key, (struct range){writer->end + 1, writer->end + 1}, &watching->then);
        if (!may_be_unchanged(watching, writer, between)) {
            return writer;
        }
    }
    return NULL;
}

static bool has_surely_expired(const struct watching *watching,
                               const struct history_operation *watch)
{
    const struct history_operation *exec = operation_at(watching, watching->exec);
    const struct clock *clock = &watching->checking->facts.nodes[exec->node].clock;
    int64_t exec_ms = clock_range(clock, exec->start, exec->end).low;
    ARRAY_EACH(holding, &watching->watched) {
        const struct model_value *value = holding->value;
        if (model_value_may_be_absent(value) || !model_value_is_surely_due(value, exec_ms) ||
            may_be_due(value, highest_clock_by(watching, watch->end))) {
            return false;
        }
    }
    return true;
}

static struct finding finding_for(const struct watching *watching, const struct watch *watch)
{
    const struct history_operation *exec = operation_at(watching, watching->exec);
    struct finding finding =
        finding_about(watching->checking, watch->key, VERDICT_VIOLATION, exec->node);
    finding_cite_operation(&finding, watch->operation);
    finding_cite_operation(&finding, watching->exec);
    finding.start = operation_at(watching, watch->operation)->start;
    finding.end = exec->end;
    finding.topic = "WATCH";
    return finding;
}

/* Two values that its own GETs saw prove a change, even on a replica. */
static bool has_seen_a_change(const struct watching *watching, const struct watch *watch)
{
    const struct facts *facts = &watching->checking->facts;
    const struct key *key = &facts->keys.all.items[watch->key];
    const struct resp_value *seen = NULL;
    for (size_t i = watch->operation; i < watching->exec; i++) {
        const struct history_operation *read = operation_at(watching, i);
        if (facts->places[i].session != facts->places[watching->exec].session || read->count != 2 ||
            !slice_is(read->args[0], "get") || facts->places[i].db != key->db ||
            !slice_equal(read->args[1], key->name) || read->reply == NULL ||
            read->reply->type != RESP_BULK) {
            continue;
        }
        if (seen != NULL && !slice_equal(seen->text, read->reply->text)) {
            return true;
        }
        seen = read->reply;
    }
    return false;
}

static void judge_success(struct watching *watching, const struct watch *watch)
{
    struct checking *checking = watching->checking;
    const struct history_operation *began = operation_at(watching, watch->operation);
    const struct history_operation *exec = operation_at(watching, watching->exec);
    gather(watching, watch->key, (struct range){began->start, began->end}, &watching->watched);
    ARRAY_EACH(holding, &watching->watched) {
        if (facts_may_have_evicted(&checking->facts, exec->node, holding->value,
                                   holding_since(holding), began->end)) {
            return;
        }
    }
    const struct unit *writer =
        watching->is_on_primary
            ? find_change(watching, watch->key, (struct range){began->end, exec->start})
            : NULL;
    bool has_changed = writer != NULL || has_seen_a_change(watching, watch);
    if (has_changed || has_surely_expired(watching, began)) {
        struct finding finding = finding_for(watching, watch);
        finding_cite(&finding, writer);
        checking_report(checking, CHECK_NOT_LINEARIZABLE, finding,
                        "%s ran a transaction although %s had %s since its WATCH",
                        phrase_node(checking, exec->node), phrase_key(checking, watch->key),
                        has_changed ? "changed" : "expired");
    }
}

static bool may_fall_due(const struct watching *watching, const struct model_value *value,
                         struct range during)
{
    const struct facts *facts = &watching->checking->facts;
    const struct node_facts *node = &facts->nodes[operation_at(watching, watching->exec)->node];
    bool had_expired =
        value != NULL && value->type != MODEL_HASH && value->type != MODEL_ANY_TYPE &&
        value->deadline.ms.high < clock_range(&node->clock, during.low, during.high).low;
    return may_be_due(value, highest_clock_by(watching, during.high)) &&
           (!had_expired || node->is_before_redis_7);
}

/* A key that has expired may still be stored. Its reaping then counts as a change before Redis 7,
 * and so does that of a hash whose fields have expired. */
static bool may_be_reaped_as_change(const struct facts *facts, const struct holding *holding)
{
    const struct unit *writer = holding_writer(holding);
    if (holding->value != NULL || writer == NULL) {
        return false;
    }
    if (writer->call_count != 1) {
        return true;
    }
    const struct model_command *command = writer->calls->command;
    const struct node_facts *node = &facts->nodes[writer->node];
    return (command->flags & (MODEL_TIMED | MODEL_SCRIPT)) &&
           (command->type != MODEL_STRING || node->is_before_redis_7 || node->clock.steps_back);
}

/* A node takes WATCH while it loads its files, and each key that it then loads is a change. */
static bool may_be_loading(const struct facts *facts, int node, int64_t time)
{
    ARRAY_EACH(event, &facts->history->events) {
        if (event->kind == EVENT_START && event->node == node && event->start <= time &&
            event->end >= time) {
            return true;
        }
    }
    return false;
}

static bool may_have_been_touched(struct watching *watching, const struct watch *watch)
{
    const struct facts *facts = &watching->checking->facts;
    const struct history_operation *exec = operation_at(watching, watching->exec);
    struct range during = {operation_at(watching, watch->operation)->start, exec->end};
    if (watch->key == NO_KEY || facts_is_unrecorded(facts, watch->key, during.low, during.high) ||
        may_be_loading(facts, exec->node, during.low) ||
        stalls_touch(&watching->checking->stalls, exec->node, STALL_PROCESS, during)) {
        return true;
    }
    gather(watching, watch->key, during, &watching->since);
    ARRAY_EACH(holding, &watching->since) {
        const struct model_value *value = holding->value;
        const struct unit *writer = holding_writer(holding);
        if (may_be_reaped_as_change(facts, holding) || model_value_may_hide_fields(value) ||
            (writer != NULL && writer->end >= during.low) || (value != NULL && value->is_opaque) ||
            may_fall_due(watching, value, during) ||
            facts_may_have_evicted(facts, exec->node, value, during.low, during.high)) {
            return true;
        }
    }
    return facts_may_have_written(facts, exec->node, watch->key, during);
}

static void judge_refusal(struct watching *watching, const struct watcher *watcher)
{
    ARRAY_EACH(watch, &watcher->watches) {
        if (may_have_been_touched(watching, watch)) {
            return;
        }
    }
    struct checking *checking = watching->checking;
    checking_report(checking, CHECK_NOT_LINEARIZABLE, finding_for(watching, watcher->watches.items),
                    "%s refused a transaction although nothing had touched %s%s since its WATCH",
                    phrase_node(checking, operation_at(watching, watching->exec)->node),
                    phrase_key(checking, watcher->watches.items->key),
                    watcher->watches.count > 1 ? " or the other keys" : "");
}

static void judge_exec(struct watching *watching, const struct watcher *watcher)
{
    const struct facts *facts = &watching->checking->facts;
    const struct history_operation *exec = operation_at(watching, watching->exec);
    int64_t start = operation_at(watching, watcher->watches.items->operation)->start;
    watching->tenure = tenures_find(&facts->tenures, exec->node, start, exec->end);
    if (exec->reply == NULL || watching->tenure == NO_TENURE) {
        return;
    }
    watching->is_on_primary = tenure_is_primary(&facts->tenures.items[watching->tenure]);
    ARRAY_EACH(watch, &watcher->watches) {
        if (holdings_are_in_doubt(watching->checking, exec->node, watch->key,
                                  (struct range){INT64_MIN, exec->end})) {
            return;
        }
    }
    if (exec->reply->type == RESP_NULL && watching->is_on_primary) {
        judge_refusal(watching, watcher);
    }
    ARRAY_EACH(watch, &watcher->watches) {
        if (exec->reply->type == RESP_ARRAY && watch->key != NO_KEY &&
            !key_is_local(facts, watch->key, exec->node)) {
            judge_success(watching, watch);
        }
    }
}

static void follow(struct watching *watching, struct watcher *watcher, size_t index)
{
    const struct facts *facts = &watching->checking->facts;
    const struct history_operation *operation = operation_at(watching, index);
    struct slice name = operation->args[0];
    bool is_refused = operation->reply != NULL && operation->reply->type == RESP_ERROR;
    if (slice_is(name, "watch") && !watcher->is_queueing && !is_refused) {
        for (size_t i = 1; i < operation->count; i++) {
            int key = keys_find(&facts->keys, facts->places[index].db, operation->args[i]);
            ARRAY_PUSH(&watcher->watches, (struct watch){index, key});
        }
    } else if (slice_is(name, "multi")) {
        watcher->is_queueing |= !is_refused;
    } else if (slice_is(name, "reset") ||
               (watcher->is_queueing ? slice_is_among(name, "exec discard")
                                     : slice_is(name, "unwatch") && !is_refused)) {
        if (slice_is(name, "exec") && watcher->watches.count > 0) {
            watching->exec = index;
            judge_exec(watching, watcher);
        }
        watcher->watches.count = 0;
        watcher->is_queueing = false;
    } else if (slice_is(name, "exec") && is_refused &&
               slice_starts_with(operation->reply->text, "EXECABORT")) {
        watcher->watches.count = 0;
    }
}

static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    if (!needs_versions(facts)) {
        return;
    }
    struct watching watching = {.checking = checking};
    struct watcher *watchers = allocate_zeroed(facts->session_count, sizeof *watchers);
    for (size_t i = 0; i < checking->history->operations.count; i++) {
        follow(&watching, &watchers[facts->places[i].session], i);
    }
    for (size_t i = 0; i < facts->session_count; i++) {
        ARRAY_FREE(&watchers[i].watches);
    }
    free(watchers);
    ARRAY_FREE(&watching.watched);
    ARRAY_FREE(&watching.since);
    ARRAY_FREE(&watching.then);
}

const struct check watch_check = {.needs_versions = needs_versions, .judge = judge};
