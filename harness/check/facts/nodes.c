/* What each node's settings and samples say of it. */
#include "base/bisect.h"
#include "base/number.h"
#include "harness/check/facts/facts.h"
#include "harness/check/facts/migrations.h"

const char *facts_setting(const struct facts *facts, int node, const char *name, const char *usual)
{
    ARRAY_EACH(setting, &facts->history->nodes.items[node].config) {
        usual = strcmp(setting->name, name) == 0 ? setting->value : usual;
    }
    return usual;
}

static bool is_set_to(const struct facts *facts, int node, const char *name, const char *value)
{
    return slice_is(slice_of(facts_setting(facts, node, name, "")), value);
}

static enum eviction eviction_under(struct slice policy)
{
    if (slice_is(policy, "noeviction")) {
        return EVICTS_NOTHING;
    }
    return slice_is(slice_head(policy, strlen("volatile")), "volatile") ? EVICTS_VOLATILE
                                                                        : EVICTS_ANYTHING;
}

static void read_settings(struct facts *facts, int index)
{
    struct node_facts *node = &facts->nodes[index];
    node->eviction =
        eviction_under(slice_of(facts_setting(facts, index, "maxmemory-policy", "noeviction")));
    node->is_writable = is_set_to(facts, index, "replica-read-only", "no") ||
                        is_set_to(facts, index, "slave-read-only", "no");
    struct slice server = slice_of(facts->history->nodes.items[index].server);
    node->is_lapse_server = slice_starts_with(server, "lapse-server");
    node->is_valkey = slice_starts_with(server, "Valkey");
    node->is_before_redis_7 = server.length == 0 || slice_starts_with(server, "Redis 6.") ||
                              slice_starts_with(server, "Redis 5.");
    node->paused_until = INT64_MIN;
    node->may_refuse_writes =
        strcmp(facts_setting(facts, index, "min-replicas-to-write", "0"), "0") != 0;
}

/* Returns whether it sets a memory limit. */
static bool read_config_set(struct node_facts *node, const struct history_operation *operation)
{
    bool sets_limit = false;
    for (size_t i = 2; i + 1 < operation->count; i += 2) {
        struct slice name = operation->args[i];
        struct slice value = operation->args[i + 1];
        sets_limit |= slice_is(name, "maxmemory") && !slice_is(value, "0");
        node->may_refuse_writes |=
            slice_is_among(name, "min-replicas-to-write min-slaves-to-write");
        node->is_writable |= slice_is_among(name, "replica-read-only slave-read-only");
        if (slice_is(name, "maxmemory-policy")) {
            node->eviction = MAX(node->eviction, eviction_under(value));
        }
    }
    return sets_limit;
}

static void read_pause(struct node_facts *node, const struct history_operation *operation,
                       double unit_us)
{
    double length;
    if (operation->count > 2 && parse_double(operation->args[2], &length)) {
        int64_t end = operation->end == TIME_NEVER ? operation->start : operation->end;
        int64_t length_us = (int64_t)MIN(MAX(length * unit_us, 0), (double)FAR_AWAY);
        node->paused_until = MAX(node->paused_until, end + length_us);
    }
}

static void read_operation(struct node_facts *node, const struct history_operation *operation,
                           bool *has_limit)
{
    struct slice name = operation->args[0];
    struct slice verb = operation->count > 1 ? operation->args[1] : SLICE("");
    if (operation->reply != NULL && operation->reply->type == RESP_ERROR) {
        return;
    }
    if (slice_is(name, "config") && slice_is(verb, "set")) {
        *has_limit |= read_config_set(node, operation);
    } else if (slice_is(name, "client") && slice_is(verb, "pause")) {
        node->may_hide = true;
        read_pause(node, operation, 1e3);
    } else if (slice_is(name, "debug") && slice_is(verb, "sleep")) {
        read_pause(node, operation, 1e6);
    } else if (slice_is(name, "failover")) {
        node->may_hide = true;
    }
}

static void join_families(struct facts *facts, int a, int b)
{
    int old = facts->nodes[b].family;
    for (size_t node = 0; node < facts->history->nodes.count; node++) {
        if (facts->nodes[node].family == old) {
            facts->nodes[node].family = facts->nodes[a].family;
        }
    }
}

static void find_families(struct facts *facts)
{
    ARRAY_EACH(tenure, &facts->tenures) {
        /* A replica of no known node may have followed any. */
        bool follows_any = tenure->upstream == tenure->node;
        for (int node = 0; node < (int)facts->history->nodes.count; node++) {
            if (follows_any || node == tenure->upstream) {
                join_families(facts, node, tenure->node);
            }
        }
    }
}

static int compare_samples(const void *left, const void *right)
{
    const struct history_sample *a = *(const struct history_sample *const *)left;
    const struct history_sample *b = *(const struct history_sample *const *)right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a, b);
}

void facts_gather_nodes(struct facts *facts)
{
    const struct history *history = facts->history;
    bool has_limit[HISTORY_MAX_NODES];
    for (int node = 0; node < (int)history->nodes.count; node++) {
        facts->nodes[node].clock = clock_of(history, node);
        facts->nodes[node].family = node;
        has_limit[node] = strcmp(facts_setting(facts, node, "maxmemory", "0"), "0") != 0;
        read_settings(facts, node);
    }
    ARRAY_EACH(operation, &history->operations) {
        read_operation(&facts->nodes[operation->node], operation, &has_limit[operation->node]);
    }
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_DISK_FAULT) {
            facts->nodes[event->node].may_refuse_writes = true;
        }
    }
    ARRAY_EACH(sample, &history->samples) {
        ARRAY_PUSH(&facts->nodes[sample->node].samples, sample);
    }
    for (size_t i = 0; i < history->nodes.count; i++) {
        struct node_facts *node = &facts->nodes[i];
        node->eviction = has_limit[i] ? node->eviction : EVICTS_NOTHING;
        node->may_refuse_writes |= has_limit[i];
        facts->may_evict |= node->eviction != EVICTS_NOTHING;
        ARRAY_RESERVE(&node->samples, 1);
        qsort(node->samples.items, node->samples.count, sizeof *node->samples.items,
              compare_samples);
    }
    find_families(facts);
    migrations_join_shards(facts);
}

static size_t count_samples_before(const struct node_facts *node, int64_t time)
{
    size_t i;
    BISECT(i, node->samples.count, node->samples.items[i]->start < time);
    return i;
}

bool facts_may_have_evicted(const struct facts *facts, int index, const struct model_value *value,
                            int64_t start, int64_t end)
{
    const struct node_facts *node = &facts->nodes[index];
    if (node->eviction == EVICTS_NOTHING || value == NULL ||
        (node->eviction == EVICTS_VOLATILE && value->deadline.ms.low == NO_DEADLINE)) {
        return false;
    }
    size_t after = count_samples_before(node, end);
    if (after == node->samples.count) {
        return true;
    }
    /* Each process counts from zero. */
    const struct history_sample *last = node->samples.items[after];
    if (tenures_process_end(&facts->tenures, index, MAX(start, 0)) < last->end) {
        return true;
    }
    size_t before = count_samples_before(node, start);
    const struct history_sample *first = before > 0 ? node->samples.items[before - 1] : NULL;
    bool is_baseline = first != NULL && first->end < start &&
                       tenures_process_end(&facts->tenures, index, first->start) >= last->end;
    return last->evicted_keys != (is_baseline ? MAX(first->evicted_keys, 0) : 0);
}

int64_t facts_time_before_offset(const struct facts *facts, int node, int64_t offset, int64_t by)
{
    const struct node_facts *known = &facts->nodes[node];
    for (size_t i = count_samples_before(known, by); i-- > 0;) {
        const struct history_sample *sample = known->samples.items[i];
        if (sample->end <= by && sample->offset >= 0 && sample->offset <= offset) {
            return sample->start;
        }
    }
    return INT64_MIN;
}

bool facts_knows_every_role(const struct facts *facts)
{
    ARRAY_EACH(node, &facts->history->nodes) {
        if (node->is_sentinel) {
            return false;
        }
    }
    return !facts->is_cluster && facts->history->dropped == 0 &&
           !facts_has_command(facts, "replicaof slaveof");
}
