#include "harness/check/facts/stalls.h"

#include "base/number.h"

#define LONGEST_TICK_US INT64_C(1000000)
/* On real time, the machine may keep a process waiting. */
#define VIRTUAL_PATIENCE_US INT64_C(500000)
#define REAL_PATIENCE_US INT64_C(10000000)
/* Redis waits this long before it tries a failed save again. */
#define RETRY_US INT64_C(5000000)

enum {
    SLOWEST_BYTES_PER_US = 5 /* of memory that a snapshot goes through */
};

static void add(struct stalls *stalls, enum stall_kind kind, int node, int64_t start, int64_t end)
{
    ARRAY_PUSH(&stalls->all, (struct stall){kind, node, {start, end}});
}

static void read_event(struct stalls *stalls, const struct history_event *event)
{
    const struct history *history = stalls->facts->history;
    bool concerns_clients = history_is_link_event(event->kind) && event->kind != EVENT_HEAL &&
                            (event->node == NODE_CLIENTS || event->peer == NODE_CLIENTS);
    if (event->kind == EVENT_PAUSE) {
        add(stalls, STALL_FROZEN, event->node, event->start, fault_end(history, event));
    } else if (event->kind == EVENT_STOP) {
        add(stalls, STALL_STOPPING, event->node, event->start, event->end);
    } else if (event->kind == EVENT_DISK_FAULT) {
        add(stalls, STALL_DISK_FAULT, event->node, event->start, fault_end(history, event));
        add(stalls, STALL_DISK, event->node, event->start,
            MIN(fault_end(history, event), FAR_AWAY) + RETRY_US +
                stalls_snapshot_us(stalls, event->node));
    } else if (concerns_clients) {
        add(stalls, STALL_CLIENTS, event->node == NODE_CLIENTS ? event->peer : event->node,
            event->start, fault_end(history, event));
    }
}

/* Redis times a pause and a FAILOVER on its wall clock, and may see the end only a tick later. */
static int64_t end_of_timer(const struct facts *facts, const struct history_operation *operation,
                            struct slice milliseconds)
{
    int64_t length;
    if (!parse_int64(milliseconds, &length) || length >= FAR_AWAY / 1000 ||
        operation->end >= FAR_AWAY) {
        return TIME_NEVER;
    }
    int64_t end = operation->end + MAX(length, 0) * 1000;
    return clock_is_steady(&facts->nodes[operation->node].clock, operation->start,
                           end + LONGEST_TICK_US)
               ? end
               : end + facts->skew_us;
}

/* A queued command runs only at its EXEC. */
static const struct history_operation *answer_to(const struct facts *facts,
                                                 const struct history_operation *operation)
{
    const struct history_operation *operations = facts->history->operations.items;
    size_t answer = facts->places[operation - operations].answer;
    return answer == NO_OPERATION ? operation : &operations[answer];
}

static void end_stalls(struct stalls *stalls, enum stall_kind kind,
                       const struct history_operation *operation)
{
    ARRAY_EACH(stall, &stalls->all) {
        if (stall->kind == kind && stall->node == operation->node) {
            stall->during.high = MIN(stall->during.high, operation->end);
        }
    }
}

static bool is_cut_off(const struct facts *facts, int node, struct range during)
{
    size_t others = facts->history->nodes.count - 1;
    uint64_t parted = 0;
    ARRAY_EACH(event, &facts->history->events) {
        int other = event->node == node ? event->peer : event->node;
        if (event->kind == EVENT_PARTITION && (event->node == node || event->peer == node) &&
            other >= 0 && event->end <= during.low &&
            fault_end(facts->history, event) > during.high) {
            parted |= UINT64_C(1) << other;
        }
    }
    return (size_t)__builtin_popcountll(parted) == others;
}

/* The primary of that tenure holds writes even as a replica, until its heir has answered. */
static int64_t end_of_handover(const struct facts *facts, int tenure)
{
    const struct tenure *primary = &facts->tenures.items[tenure];
    const struct tenure *next = primary + 1;
    if (primary == ARRAY_LAST(&facts->tenures) || next->previous != tenure ||
        next->starts_process || tenure_is_primary(next)) {
        return primary->until;
    }
    int64_t end = next->until;
    ARRAY_EACH(link, &facts->history->links) {
        if (link->replica == next->node && link->start >= next->from) {
            end = MIN(end, link_time_acknowledged(link, 0));
        }
    }
    return MAX(end, primary->until);
}

/* A TIMEOUT covers only the wait for a replica, so it ends one in which no replica caught up. */
static void read_failover(struct stalls *stalls, const struct history_operation *operation)
{
    const struct facts *facts = stalls->facts;
    if (operation->count == 2 && slice_is(operation->args[1], "abort")) {
        end_stalls(stalls, STALL_FAILOVER, operation);
        return;
    }
    int index = tenures_latest(&facts->tenures, operation->node, operation->start);
    int64_t end = index == NO_TENURE ? TIME_NEVER : end_of_handover(facts, index);
    if (operation->count == 3 && slice_is(operation->args[1], "timeout")) {
        int64_t timeout = end_of_timer(facts, operation, operation->args[2]);
        end = is_cut_off(facts, operation->node, (struct range){operation->start, timeout})
                  ? MIN(end, timeout)
                  : end;
    }
    add(stalls, STALL_FAILOVER, operation->node, operation->start, end);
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
            end_stalls(stalls, STALL_REAPING, operation);
        } else {
            add(stalls, STALL_REAPING, node, start, process_end);
        }
    } else if (slice_is_among(name, "debug save")) {
        add(stalls, STALL_FROZEN, node, start, MIN(operation->end, process_end));
    } else if (slice_is(name, "swapdb")) {
        add(stalls, STALL_REAPING, node, start, MIN(operation->end, process_end));
    } else if (slice_is(name, "client") && slice_is(verb, "pause")) {
        add(stalls, STALL_CLIENT_PAUSE, node, start,
            MIN(end_of_timer(facts, answer_to(facts, operation), value), process_end));
    } else if (slice_is(name, "client") && slice_is(verb, "unpause")) {
        end_stalls(stalls, STALL_CLIENT_PAUSE, operation);
    } else if (slice_is(name, "cluster") && slice_is(verb, "failover") && operation->count == 2) {
        int tenure = tenures_root(&facts->tenures, node, start);
        if (tenure != NO_TENURE) {
            add(stalls, STALL_FAILOVER, facts->tenures.items[tenure].node, start,
                end_of_handover(facts, tenure));
        }
    } else if (slice_is(name, "failover")) {
        read_failover(stalls, operation);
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
    for (size_t node = 0; node < history->nodes.count && start != INT64_MIN; node++) {
        add(stalls, STALL_CLIENT_PAUSE, (int)node, start, TIME_NEVER);
    }
}

struct stalls stalls_of(const struct facts *facts)
{
    struct stalls stalls = {.facts = facts};
    ARRAY_EACH(operation, &facts->history->operations) {
        if (slice_is(operation->args[0], "shutdown")) {
            int64_t process_end =
                tenures_process_end(&facts->tenures, operation->node, operation->start);
            add(&stalls, STALL_STOPPING, operation->node, operation->start,
                MIN(operation->end, process_end));
        } else if (slice_is_among(operation->args[0],
                                  "config debug save swapdb client cluster failover") &&
                   (operation->reply == NULL || operation->reply->type != RESP_ERROR)) {
            read_operation(&stalls, operation);
        }
    }
    ARRAY_EACH(event, &facts->history->events) {
        read_event(&stalls, event);
    }
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        if (link->full) {
            add(&stalls, STALL_SNAPSHOTS, link->primary, link->start,
                MIN(link->closed, facts->links.items[i].proven));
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

static bool overlaps(const struct stall *stall, int node, unsigned kinds, struct range during)
{
    return stall->node == node && (stall->kind & kinds) && stall->during.low <= during.high &&
           stall->during.high >= during.low;
}

bool stalls_touch(const struct stalls *stalls, int node, unsigned kinds, struct range during)
{
    ARRAY_EACH(stall, &stalls->all) {
        if (overlaps(stall, node, kinds, during)) {
            return true;
        }
    }
    return false;
}

int64_t stalls_last_calm(const struct stalls *stalls, int node, unsigned kinds, struct range during,
                         int64_t length_us)
{
    for (int64_t end = during.high; end >= during.low && end - during.low >= length_us;) {
        int64_t first = TIME_NEVER;
        ARRAY_EACH(stall, &stalls->all) {
            if (overlaps(stall, node, kinds, (struct range){end - length_us, end})) {
                first = MIN(first, stall->during.low);
            }
        }
        if (first == TIME_NEVER) {
            return end - length_us;
        }
        end = MAX(first, during.low) - 1;
    }
    return INT64_MIN;
}

bool stalls_touch_link(const struct stalls *stalls, const struct history_link *link,
                       struct range during)
{
    const struct history *history = stalls->facts->history;
    ARRAY_EACH(event, &history->events) {
        if (fault_is_on_link(event, link) && event->start <= during.high &&
            fault_end(history, event) >= during.low) {
            return true;
        }
    }
    return stalls_touch(stalls, link->primary, STALL_PROCESS, during) ||
           stalls_touch(stalls, link->replica, STALL_PROCESS, during);
}

/* After a power loss, a link is not seen to close until the replica gives it up. */
bool link_is_sound(const struct stalls *stalls, size_t index, struct range during)
{
    const struct facts *facts = stalls->facts;
    const struct history_link *link = &facts->history->links.items[index];
    const struct link_facts *known = &facts->links.items[index];
    return known->proven < during.low && link->closed > during.high && known->tenure != NO_TENURE &&
           facts->tenures.items[known->tenure].surely_until > during.high &&
           tenures_process_end(&facts->tenures, link->primary, link->start) > during.high &&
           !stalls_touch_link(stalls, link, during);
}

bool stalls_has_no_save_points(const struct stalls *stalls, int node, struct range during)
{
    struct slice points = stalls_setting(stalls, node, "save", "unknown", during);
    return points.data != NULL && points.length == 0;
}

bool has_sound_link(const struct stalls *stalls, int primary, int replica, struct range during)
{
    for (size_t i = 0; i < stalls->facts->links.count; i++) {
        const struct history_link *link = &stalls->facts->history->links.items[i];
        if (link->primary == primary && link->replica == replica &&
            link_is_sound(stalls, i, during)) {
            return true;
        }
    }
    return false;
}

static bool is_rewritten(const struct stalls *stalls, int node)
{
    bool may = false;
    ARRAY_EACH(config, &stalls->configs) {
        may |= (*config)->node == node && (*config)->count > 1 &&
               slice_is((*config)->args[1], "rewrite");
    }
    return may;
}

struct slice stalls_setting(const struct stalls *stalls, int node, const char *name,
                            const char *usual, struct range during)
{
    struct slice first = slice_of(facts_setting(stalls->facts, node, name, usual));
    struct slice value = first;
    int64_t settled = INT64_MIN;
    ARRAY_EACH(each, &stalls->configs) {
        const struct history_operation *config = *each;
        for (size_t i = 2; i + 1 < config->count; i += 2) {
            if (config->node != node || config->start > during.high ||
                !slice_is(config->args[1], "set") || !slice_is(config->args[i], name)) {
                continue;
            }
            /* A new process has it only if the file was rewritten. */
            int64_t process_end = tenures_process_end(&stalls->facts->tenures, node, config->start);
            bool is_forgotten = process_end < during.high && !is_rewritten(stalls, node);
            if (is_forgotten && process_end < during.low) {
                continue;
            }
            bool lasts = process_end >= during.high ||
                         (is_forgotten && slice_equal(config->args[i + 1], first));
            bool is_sure = config->start > settled && config->end < during.low && lasts;
            /* One that changes nothing may run at any time. */
            is_sure |= value.data != NULL && slice_equal(value, first) &&
                       slice_equal(config->args[i + 1], first);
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

int64_t stalls_snapshot_us(const struct stalls *stalls, int node)
{
    struct range ever = {0, stalls->facts->duration};
    int64_t bytes = -1;
    ARRAY_EACH(sample, &stalls->facts->history->samples) {
        bytes = MAX(bytes, MAX(sample->memory, sample->memory_peak));
    }
    if (bytes < 0 || stalls_number(stalls, node, "rdb-key-save-delay", "0", ever) != 0) {
        return FAR_AWAY;
    }
    return 2 * (stalls_patience_us(stalls) + stalls_tick_us(stalls, node, ever)) +
           bytes / SLOWEST_BYTES_PER_US;
}
