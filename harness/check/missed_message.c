/*
 * A message that is published on a primary reaches the subscribers of its replicas. Findings count
 * as missed-event.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"

struct listener {
    struct checking *checking;
    struct sessions sessions;
    size_t operation;    /* a SUBSCRIBE or SSUBSCRIBE to one channel */
    const char *publish; /* the command whose messages it gets */
    int session;
};

static bool is_answered(const struct history_operation *operation, const char *name, size_t count)
{
    return operation->count == count && slice_is(operation->args[0], name) &&
           operation->reply != NULL && operation->reply->type != RESP_ERROR &&
           operation->reply->type != RESP_STATUS;
}

static int64_t listens_until(const struct listener *listener)
{
    const struct facts *facts = &listener->checking->facts;
    const struct history_operation *operations = facts->history->operations.items;
    const struct history_operation *began = &operations[listener->operation];
    int64_t until = MIN(listener->sessions.lives[listener->session].open_until,
                        tenures_process_end(&facts->tenures, began->node, began->start));
    for (size_t i = listener->operation; i < facts->history->operations.count; i++) {
        if (facts->places[i].session == listener->session &&
            slice_is_among(operations[i].args[0], "unsubscribe sunsubscribe reset quit")) {
            return MIN(until, operations[i].start);
        }
    }
    return until;
}

static bool must_pass_on(const struct checking *checking, int primary, int replica,
                         struct range during)
{
    const struct facts *facts = &checking->facts;
    int tenure = tenures_find(&facts->tenures, primary, during.low, during.high);
    return tenure != NO_TENURE && tenure_is_primary(&facts->tenures.items[tenure]) &&
           !stalls_touch(&checking->stalls, replica, STALL_WRITES | STALL_CLIENTS, during) &&
           has_sound_link(&checking->stalls, primary, replica, during);
}

static bool has_heard(const struct listener *listener, const struct history_operation *publish)
{
    ARRAY_EACH(message, &listener->checking->history->messages) {
        const struct resp_value *value = message->value;
        if (message->time >= publish->start && resp_is_aggregate(value->type) &&
            value->count == 3 && slice_equal(value->items[1].text, publish->args[1]) &&
            slice_equal(value->items[2].text, publish->args[2]) &&
            sessions_find(&listener->sessions, message->client, message->node,
                          message->connection) == listener->session) {
            return true;
        }
    }
    return false;
}

static void judge_listener(const struct listener *listener)
{
    struct checking *checking = listener->checking;
    const struct history_operation *operations = checking->history->operations.items;
    const struct history_operation *began = &operations[listener->operation];
    int64_t until = listens_until(listener);
    for (size_t i = listener->operation; i < checking->history->operations.count; i++) {
        const struct history_operation *publish = &operations[i];
        if (!is_answered(publish, listener->publish, 3) || publish->start <= began->end ||
            !slice_equal(publish->args[1], began->args[1])) {
            continue;
        }
        struct range during = {publish->start,
                               publish->end + stalls_patience_us(&checking->stalls)};
        if (during.high >= until || !must_pass_on(checking, publish->node, began->node, during)) {
            continue;
        }
        checking_count(checking, CHECK_MISSED_EVENT, 1);
        if (!has_heard(listener, publish)) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, began->node);
            finding_cite_operation(&finding, listener->operation);
            finding_cite_operation(&finding, i);
            finding.start = during.low;
            finding.end = during.high;
            finding.topic = "PUBLISH";
            checking_report(checking, CHECK_MISSED_EVENT, finding,
                            "A subscriber on %s did not get a message that was published on %s",
                            phrase_node(checking, began->node),
                            phrase_node(checking, publish->node));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (history->links.count == 0 || history->dropped > 0) {
        return;
    }
    struct listener listener = {.checking = checking};
    for (size_t i = 0; i < history->operations.count; i++) {
        /* A Cluster ends a subscription to a shard when the slot moves. */
        bool is_sharded = !checking->facts.is_cluster &&
                          is_answered(&history->operations.items[i], "ssubscribe", 2);
        if (is_sharded || is_answered(&history->operations.items[i], "subscribe", 2)) {
            if (listener.sessions.lives == NULL) {
                listener.sessions = sessions_of(&checking->facts);
            }
            listener.operation = i;
            listener.publish = is_sharded ? "spublish" : "publish";
            listener.session = checking->facts.places[i].session;
            judge_listener(&listener);
        }
    }
    sessions_free(&listener.sessions);
}

const struct check missed_message_check = {.only_with = "subscribe ssubscribe", .judge = judge};
