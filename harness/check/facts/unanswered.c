#include "harness/check/facts/unanswered.h"

/*
 * Once a connection has closed, what was sent on it is with the node or nowhere. A node serves
 * every connection that has input in turn, so after a few more replies to others it has dealt with
 * that input. The wait is for servers whose threads do not keep pace with each other.
 */
#define SETTLING_US INT64_C(250000)

enum {
    REPLIES_TO_SETTLE = 3
};

static int64_t time_of_disconnect(const struct history *history,
                                  const struct history_operation *operation)
{
    ARRAY_EACH(disconnect, &history->disconnects) {
        if (disconnect->client == operation->client && disconnect->node == operation->node &&
            disconnect->connection == operation->connection) {
            return disconnect->end;
        }
    }
    return TIME_NEVER;
}

static int64_t time_of_healing(const struct history *history, const struct history_event *fault)
{
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_HEAL && event->node == NO_NODE && event->start >= fault->end) {
            return event->end;
        }
    }
    return TIME_NEVER;
}

/* Until when the clients' links can hold what was sent by that time. */
static int64_t held_until(const struct history *history, int64_t time)
{
    ARRAY_EACH(event, &history->events) {
        if ((event->kind == EVENT_PARTITION || event->kind == EVENT_LINK) &&
            (event->node == NODE_CLIENTS || event->peer == NODE_CLIENTS) &&
            event->start - SETTLING_US <= time) {
            /* Bytes that are on their way keep their delay, and a rate gives them one. */
            time =
                event->kind == EVENT_LINK ? TIME_NEVER : MAX(time, time_of_healing(history, event));
        }
    }
    return time;
}

static bool shows_writes_run(const struct history_operation *operation)
{
    const struct model_command *command = model_command_find(operation->args, operation->count);
    const struct resp_value *reply = operation->reply;
    return command != NULL && (command->flags & (MODEL_WRITES | MODEL_SCRIPT)) == MODEL_WRITES &&
           reply != NULL && reply->type != RESP_ERROR && !slice_is(reply->text, "queued");
}

/* A paused node answers reads, and leaves writes waiting. */
static int64_t time_unpaused(const struct facts *facts, size_t operation, int64_t time)
{
    const struct history *history = facts->history;
    int node = history->operations.items[operation].node;
    int64_t until = MAX(time, facts->nodes[node].paused_until);
    for (size_t i = operation + 1; i < history->operations.count && time < until; i++) {
        const struct history_operation *later = &history->operations.items[i];
        if (later->node == node && later->start > time && shows_writes_run(later)) {
            return MIN(later->end, until);
        }
    }
    return until;
}

int64_t unanswered_until(const struct facts *facts, size_t operation)
{
    const struct history *history = facts->history;
    const struct history_operation *sent = &history->operations.items[operation];
    int64_t limit =
        MIN(tenures_process_end(&facts->tenures, sent->node, sent->start), facts->duration);
    int64_t time = held_until(history, time_of_disconnect(history, sent));
    if (time >= limit) {
        return limit;
    }
    time = time_unpaused(facts, operation, time) + SETTLING_US;
    int replies = 0;
    for (size_t i = operation + 1; i < history->operations.count && time < limit; i++) {
        const struct history_operation *later = &history->operations.items[i];
        if (later->node == sent->node && later->start > time && later->reply != NULL) {
            time = later->end;
            if (++replies == REPLIES_TO_SETTLE) {
                return MIN(time, limit);
            }
        }
    }
    return limit;
}
