/* INFO's Memory section. */
#include "server/config/directive.h"
#include "server/info/info.h"

static void write_size(struct buffer *out, const char *name, uint64_t bytes)
{
    static const char units[] = "BKMGTP";
    size_t unit = 0;
    double amount = (double)bytes;
    for (; amount >= 1024 && units[unit + 1] != '\0'; unit++) {
        amount /= 1024;
    }
    info_count(out, name, bytes);
    buffer_printf(out, "%s_human:%.*f%c\r\n", name, unit == 0 ? 0 : 2, amount, units[unit]);
}

void info_write_memory(struct node *node, struct buffer *out)
{
    struct memory_use use = memory_measure(node);
    uint64_t resident = host_usage(node->host).resident_bytes;
    size_t overhead = use.total - use.dataset;
    write_size(out, "used_memory", use.total);
    write_size(out, "used_memory_rss", resident);
    node->memory.peak_dataset = MAX(node->memory.peak_dataset, use.dataset);
    write_size(out, "used_memory_peak", node->memory.peak_dataset + overhead);
    info_count(out, "used_memory_overhead", overhead);
    info_count(out, "used_memory_dataset", use.dataset);
    info_count(out, "used_memory_lua", use.scripts);
    write_size(out, "maxmemory", (uint64_t)node->config->max_memory);
    buffer_append_text(out, "maxmemory_policy:");
    directive_format(directive_find(SLICE("maxmemory-policy")), node->config, out);
    buffer_printf(out, "\r\nmem_fragmentation_ratio:%.2f\r\n",
                  (double)resident / (double)MAX(use.total, 1));
    info_number(out, "mem_fragmentation_bytes", (int64_t)(resident - use.total));
    info_count(out, "mem_not_counted_for_evict", overhead);
    info_count(out, "mem_replication_backlog", use.backlog);
    info_count(out, "mem_total_replication_buffers", use.backlog + use.replica_links);
    info_count(out, "mem_clients_slaves", use.replica_links);
    info_count(out, "mem_clients_normal", use.clients);
    info_count(out, "mem_aof_buffer", use.aof_buffer);
    info_count(out, "lazyfree_pending_objects", node->disposal.pending_objects);
    info_count(out, "lazyfreed_objects", node->stats.lazily_freed);
}
