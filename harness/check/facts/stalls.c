#include "harness/check/facts/stalls.h"

#include "base/number.h"

#define LONGEST_TICK_US INT64_C(1000000)
/* On real time, the machine may keep a process waiting. */
#define VIRTUAL_PATIENCE_US INT64_C(500000)
#define REAL_PATIENCE_US INT64_C(10000000)

static void add(struct stalls *stalls, enum stall_kind kind, int node, int64_t start, int64_t end)
{
    ARRAY_PUSH(&stalls->all, (struct stall){kind, node, {start, end}});
}

static void read_event(struct stalls *stalls, const struct history_event *event)
{
    const struct history *history = stalls->facts->history;
    bool concerns_clients = history_is_link_event(event->kind) && event->kind != EVENT_HEAL &&
                            (event->node == NODE_CLIENTS || event->peer == NODE_CLIENTS);
    if (event->kind == EVENT_PAUSE || event->kind == EVENT_DISK_FAULT) {
        add(stalls, STALL_PROCESS, event->node, event->start, fault_end(history, event));
    } else if (concerns_clients) {
        add(stalls, STALL_CLIENTS, event->node == NODE_CLIENTS ? event->peer : event->node,
            event->start, fault_end(history, event));
    }
}

static int64_t later_by(int64_t time, struct slice milliseconds)
{
    int64_t length;
    bool is_finite = parse_int64(milliseconds, &length) && length < FAR_AWAY / 1000;
    return is_finite && time < FAR_AWAY ? time + MAX(length, 0) * 1000 : TIME_NEVER;
}

static void resume_reaping(struct stalls *stalls, const struct history_operation *operation)
{
    ARRAY_EACH(stall, &stalls->all) {
        if (stall->kind == STALL_REAPING && stall->node == operation->node) {
            stall->during.high = MIN(stall->during.high, operation->end);
        }
    }
}

static void read_operation(struct stalls *stalls, const struct history_operation *operation)
{
    const struct facts *facts = stalls->facts;
    int node = operation->node;
    int64_t start = operation->start;
    struct slice name = operation->args[0];
    struct slice verb = operation->count > 1 ? operation->args[1] : SLICE("");
    struct slice value = operation->count > 2 ? operation->args[2] : SLICE("");
    int64_t process_end = tenures_process_end(&facts->tenures, node, start);
    if (slice_is(name, "config")) {
        ARRAY_PUSH(&stalls->configs, operation);
    } else if (slice_is(name, "debug") && slice_is(verb, "set-active-expire")) {
        if (slice_is(value, "1")) {
            resume_reaping(stalls, operation);
        } else {
            add(stalls, STALL_REAPING, node, start, process_end);
        }
    } else if (slice_is_among(name, "debug save")) {
        add(stalls, STALL_PROCESS, node, start, MIN(operation->end, process_end));
    } else if (slice_is(name, "swapdb")) {
        add(stalls, STALL_REAPING, node, start, MIN(operation->end, process_end));
    } else if (slice_is(name, "client") && slice_is(verb, "pause")) {
        /* Redis times a pause on its wall clock. */
        int64_t end = later_by(operation->end, value);
        end = end < FAR_AWAY && facts->nodes[node].clock.settings.count > 0 ? end + facts->skew_us
                                                                            : end;
        add(stalls, STALL_WRITES, node, start, MIN(end, process_end));
    } else if (slice_is(name, "failover")) {
        int tenure = tenures_latest(&facts->tenures, node, start);
        add(stalls, STALL_WRITES, node, start,
            tenure == NO_TENURE ? process_end : facts->tenures.items[tenure].until);
    }
}

/* At the end of a run, the recorder pauses writes and then waits for the replicas. */
static void add_last_pause(struct stalls *stalls)
{
    const struct history *history = stalls->facts->history;
    int64_t start = INT64_MIN;
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_CAUGHT_UP || event->kind == EVENT_NOT_CAUGHT_UP) {
            start = MAX(start, event->start);
        }
    }
    ARRAY_EACH(operation, &history->operations) {
        if (operation->start > start) {
            return;
        }
    }
    for (size_t node = 0; node < history->nodes.count; node++) {
        add(stalls, STALL_WRITES, (int)node, start, TIME_NEVER);
    }
}

struct stalls stalls_of(const struct facts *facts)
{
    struct stalls stalls = {.facts = facts};
    ARRAY_EACH(event, &facts->history->events) {
        read_event(&stalls, event);
    }
    ARRAY_EACH(operation, &facts->history->operations) {
        if (slice_is_among(operation->args[0], "config debug save swapdb client failover") &&
            (operation->reply == NULL || operation->reply->type != RESP_ERROR)) {
            read_operation(&stalls, operation);
        }
    }
    add_last_pause(&stalls);
    return stalls;
}

void stalls_free(struct stalls *stalls)
{
    ARRAY_FREE(&stalls->all);
    ARRAY_FREE(&stalls->configs);
}

bool stalls_touch(const struct stalls *stalls, int node, unsigned kinds, struct range during)
{
    ARRAY_EACH(stall, &stalls->all) {
        if (stall->node == node && (stall->kind & kinds) && stall->during.low <= during.high &&
            stall->during.high >= during.low) {
            return true;
        }
    }
    return false;
}

struct slice stalls_setting(const struct stalls *stalls, int node, const char *name,
                            const char *usual, struct range during)
{
    struct slice value = slice_of(facts_setting(stalls->facts, node, name, usual));
    int64_t settled = INT64_MIN;
    ARRAY_EACH(each, &stalls->configs) {
        const struct history_operation *config = *each;
        for (size_t i = 2; i + 1 < config->count; i += 2) {
            if (config->node != node || config->start > during.high ||
                !slice_is(config->args[1], "set") || !slice_is(config->args[i], name)) {
                continue;
            }
            /* A new process has it only if the file was rewritten. */
            bool is_sure =
                config->start > settled && config->end < during.low &&
                tenures_process_end(&stalls->facts->tenures, node, config->start) >= during.high;
            value = is_sure ? config->args[i + 1] : (struct slice){0};
            settled = MAX(settled, config->end);
        }
    }
    return value;
}

int64_t stalls_number(const struct stalls *stalls, int node, const char *name, const char *usual,
                      struct range during)
{
    int64_t number;
    struct slice value = stalls_setting(stalls, node, name, usual, during);
    return value.data != NULL && parse_int64(value, &number) ? MIN(number, INT32_MAX) : -1;
}

int64_t stalls_patience_us(const struct stalls *stalls)
{
    return stalls->facts->history->clock_error_us > 0 ? REAL_PATIENCE_US : VIRTUAL_PATIENCE_US;
}

int64_t stalls_tick_us(const struct stalls *stalls, int node, struct range during)
{
    return LONGEST_TICK_US / MIN(MAX(stalls_number(stalls, node, "hz", "10", during), 1), 500);
}
