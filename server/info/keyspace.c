/* INFO's Expiry and Keyspace sections. Neither reaps anything. */
#include <inttypes.h>

#include "server/info/info.h"

enum {
    TTL_SAMPLES = 64
};

void info_write_expiry(struct node *node, struct buffer *out)
{
    struct wall_time now = host_wall_time(node->host);
    struct entry_totals held = {0};
    int64_t oldest_ms = 0;
    for (unsigned db = 0; db < node->dataset->count; db++) {
        const struct deadline_index *deadlines = &node->dataset->databases[db]->deadlines;
        struct entry_totals totals = deadline_index_count_expired(deadlines, now);
        held.count += totals.count;
        held.bytes += totals.bytes;
        if (totals.count > 0) {
            int64_t age_ms = now.ms - MAX(deadline_index_earliest(deadlines)->deadline.ms, 0);
            oldest_ms = MAX(oldest_ms, age_ms);
        }
    }
    const struct node_stats *stats = &node->stats;
    info_text(out, "expire_engine",
              node->config->expire_engine == EXPIRE_ENGINE_EXACT ? "exact" : "sampling");
    info_count(out, "expired_held_keys", held.count);
    info_count(out, "expired_held_bytes", held.bytes);
    info_number(out, "expired_held_oldest_ms", oldest_ms);
    info_number(out, "reap_lag_last_ms", stats->lag.last_ms);
    info_number(out, "reap_lag_avg_ms", stats->lag.total_ms / (int64_t)MAX(stats->expired_keys, 1));
    info_number(out, "reap_lag_max_ms", stats->lag.longest_ms);
    info_count(out, "deleted_expired_by_engine", stats->expired_by_engine);
    info_count(out, "deleted_expired_on_access", stats->expired_keys - stats->expired_by_engine);
    info_count(out, "deleted_expired_at_load", node->persistence.last_load.keys_expired);
    info_count(out, "deleted_by_eviction", stats->evicted_keys);
    info_count(out, "deleted_by_command", stats->deleted_by_commands);
    info_count(out, "deleted_by_primary", stats->deleted_by_stream);
    info_count(out, "deleted_by_flush", stats->flushed_keys);
}

/* An estimate, as in Redis. Its random stream is its own, so that asking changes nothing. */
static int64_t average_ttl_ms(const struct deadline_index *deadlines, struct wall_time now)
{
    struct random random = random_stream(deadlines->count, "avg_ttl");
    double total_ms = 0;
    int64_t alive = 0;
    for (size_t i = 0; i < MIN(TTL_SAMPLES, deadlines->count); i++) {
        const struct entry *entry = deadline_index_random(deadlines, &random);
        if (!entry_is_expired(entry, now)) {
            total_ms += (double)entry->deadline.ms - (double)now.ms;
            alive++;
        }
    }
    return (int64_t)MIN(total_ms / (double)MAX(alive, 1), 0x1p62);
}

void info_write_keyspace(struct node *node, struct buffer *out)
{
    struct wall_time now = host_wall_time(node->host);
    for (unsigned db = 0; db < node->dataset->count; db++) {
        const struct database *database = node->dataset->databases[db];
        if (database_count(database) > 0) {
            buffer_printf(out, "db%u:keys=%zu,expires=%zu,avg_ttl=%" PRId64 ",subexpiry=%zu\r\n",
                          db, database_count(database), database->deadlines.count,
                          average_ttl_ms(&database->deadlines, now), database->alarms.count);
        }
    }
}
