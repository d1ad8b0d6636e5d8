#include "server/memory.h"

#include "server/node.h"
#include "server/notify.h"
#include "store/eviction.h"

#define EVICTION_SLICE_US INT64_C(500)

enum {
    EVICTION_COST_NS = 1500,
    CHANGES_PER_PEAK_CHECK = 32,
};

struct memory_use memory_measure(const struct node *node)
{
    struct memory_use use = {
        .dataset = dataset_footprint(node->dataset),
        .being_freed = node->disposal.pending_bytes,
        .aof_buffer = buffer_capacity(&node->persistence.aof.unwritten),
        .scripts = script_memory(node),
    };
    int64_t stream_bytes = node->stream.backlog.end - node->stream.backlog.start;
    use.backlog = (size_t)MIN(stream_bytes, node->config->feed.backlog_bytes);
    use.replica_links = (size_t)stream_bytes - use.backlog;
    LIST_EACH(link, &node->feed.links, struct replica_link, in_feed) {
        use.replica_links += buffer_capacity(&link->preamble);
    }
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        use.clients += client_footprint(client);
    }
    use.total = use.dataset + use.being_freed + use.backlog + use.replica_links + use.clients +
                use.aof_buffer + use.scripts;
    return use;
}

static bool is_over_limit(const struct node *node)
{
    int64_t limit = node->config->max_memory;
    return limit > 0 && dataset_footprint(node->dataset) > (uint64_t)limit;
}

static bool evict_one(struct node *node, struct access *access)
{
    const struct config *config = node->config;
    struct entry *victim = eviction_choose(access, (enum eviction_policy)config->eviction_policy,
                                           (size_t)config->eviction_samples, &node->random);
    if (victim == NULL) {
        return false;
    }
    host_bill(node->host, EVICTION_COST_NS);
    if (!keyspace_reap_if_due(access, victim)) {
        host_mark(node->host, "eviction");
        node->stats.evicted_keys++;
        unit_add_deletion(access, entry_key(victim), config->lazy_eviction);
        notify(access, EVENT_EVICTED, "evicted", entry_key(victim));
        keyspace_delete(access, victim, REMOVAL_EVICTED);
    }
    return true;
}

/* Like expiry, eviction is the primary's decision. */
void memory_make_room(struct node *node)
{
    struct memory *memory = &node->memory;
    memory->is_evicting = false;
    memory->is_full = !node_is_replica(node) && is_over_limit(node);
    if (!memory->is_full || !node_may_write(node)) {
        return;
    }
    struct mono_time start = host_now(node->host);
    struct access *access = unit_begin(node, node_client_policy(node));
    node->unit.is_divisible = true;
    while (memory->is_full && !memory->is_evicting && evict_one(node, access)) {
        memory->is_full = is_over_limit(node);
        memory->is_evicting =
            memory->is_full && mono_elapsed(start, host_now(node->host)) >= EVICTION_SLICE_US;
    }
    unit_end(node);
    latency_record_since(node, LATENCY_EVICTION_CYCLE, start);
    if (memory->is_evicting) {
        memory->is_full = false;
        node_request_turn(node);
    }
}

void memory_end_turn(struct node *node)
{
    struct memory *memory = &node->memory;
    if (node->changes - memory->changes_at_peak_check >= CHANGES_PER_PEAK_CHECK) {
        memory->changes_at_peak_check = node->changes;
        memory->peak_dataset = MAX(memory->peak_dataset, dataset_footprint(node->dataset));
    }
    if (node->memory.is_evicting) {
        memory_make_room(node);
    }
}

bool memory_apply_settings(struct node *node, struct error *error)
{
    (void)error;
    node->usage.counts_frequency =
        eviction_counts_frequency((enum eviction_policy)node->config->eviction_policy);
    node->memory.is_full = false;
    node->memory.is_evicting = true;
    return true;
}
