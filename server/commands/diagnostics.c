/* SLOWLOG, LATENCY and MONITOR. */
#include "base/number.h"
#include "server/commands/groups.h"

static void command_slowlog_get(struct call *call)
{
    const struct list *commands = &call->node->slowlog.commands;
    int64_t wanted = 10;
    if (call->count > 3 ||
        (call->count == 3 && (!parse_int64(call->args[2], &wanted) || wanted < -1))) {
        reply_error(call, "ERR count should be greater than or equal to -1");
        return;
    }
    size_t count = MIN((size_t)wanted, commands->count);
    reply_array(call, count);
    for (struct list_link *link = commands->last; count-- > 0; link = link->previous) {
        const struct slow_command *command = LIST_ITEM(link, struct slow_command, in_log);
        buffer_append(&call->client->output, buffer_slice(&command->reply));
    }
}

static void command_slowlog_len(struct call *call)
{
    reply_integer(call, (int64_t)call->node->slowlog.commands.count);
}

static void command_slowlog_reset(struct call *call)
{
    slowlog_trim(&call->node->slowlog, 0);
    reply_ok(call);
}

static void command_latency_latest(struct call *call)
{
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (enum latency_event event = 0; event < LATENCY_EVENT_COUNT; event++) {
        const struct latency_history *history = &call->node->latency[event];
        if (history->count > 0) {
            reply_array(call, 4);
            reply_text(call, latency_event_name(event));
            reply_integer(call, history->spikes[history->count - 1].unix_seconds);
            reply_integer(call, history->spikes[history->count - 1].ms);
            reply_integer(call, history->worst_ms);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

/* An empty one for an unknown event. */
static struct latency_history *history_named(struct node *node, struct slice name,
                                             struct latency_history *none)
{
    for (enum latency_event event = 0; event < LATENCY_EVENT_COUNT; event++) {
        if (slice_is(name, latency_event_name(event))) {
            return &node->latency[event];
        }
    }
    return none;
}

static void command_latency_history(struct call *call)
{
    struct latency_history none = {0};
    const struct latency_history *history = history_named(call->node, call->args[2], &none);
    reply_array(call, history->count);
    for (unsigned i = 0; i < history->count; i++) {
        reply_array(call, 2);
        reply_integer(call, history->spikes[i].unix_seconds);
        reply_integer(call, history->spikes[i].ms);
    }
}

static void command_latency_reset(struct call *call)
{
    struct latency_history none = {0};
    int64_t forgotten = 0;
    size_t count = call->count == 2 ? LATENCY_EVENT_COUNT : call->count - 2;
    for (size_t i = 0; i < count; i++) {
        struct latency_history *history = call->count == 2
                                              ? &call->node->latency[i]
                                              : history_named(call->node, call->args[2 + i], &none);
        forgotten += history->count > 0;
        latency_forget(history);
    }
    reply_integer(call, forgotten);
}

static void command_monitor(struct call *call)
{
    struct list *monitors = &call->node->clients.monitors;
    if (!list_holds(monitors, &call->client->in_monitors)) {
        list_append(monitors, &call->client->in_monitors);
    }
    reply_ok(call);
}

enum {
    DIAGNOSES = COMMAND_ADMIN | COMMAND_ANY_STATE
};

static const struct command rows[] = {
    CONTAINER_ROWS("slowlog"),
    {"slowlog|get", command_slowlog_get, -2, DIAGNOSES, NO_KEYS, "[count]",
     "The newest slow commands"},
    {"slowlog|len", command_slowlog_len, 2, DIAGNOSES, NO_KEYS, "", "Counts the slow commands"},
    {"slowlog|reset", command_slowlog_reset, 2, DIAGNOSES, NO_KEYS, "", "Forgets them"},
    CONTAINER_ROWS("latency"),
    {"latency|latest", command_latency_latest, 2, ADMINISTERS, NO_KEYS, "",
     "The last and the worst stall of each kind, such as expire-cycle"},
    {"latency|history", command_latency_history, 3, ADMINISTERS, NO_KEYS, "event",
     "The recent stalls of one kind"},
    {"latency|reset", command_latency_reset, -2, ADMINISTERS, NO_KEYS, "[event ...]",
     "Forgets stalls"},
    {"monitor", command_monitor, 1, ADMINISTERS | COMMAND_NO_MULTI, NO_KEYS, "",
     "Shows every command from now on, those of the stream included"},
};

const struct command_group diagnostic_commands = COMMAND_GROUP("Diagnostics", rows);
