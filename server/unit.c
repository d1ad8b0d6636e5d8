#include "server/unit.h"

#include "base/contract.h"
#include "proto/encode.h"
#include "server/notify.h"
#include "server/watch.h"

void unit_add_deletion(const struct access *access, struct slice key, bool lazily)
{
    struct node *node = access->context;
    struct buffer *out = unit_add_effect(&node->unit, access->db, 0);
    if (out != NULL) {
        RESP_APPEND_COMMAND(out, lazily ? SLICE("UNLINK") : SLICE("DEL"), key);
    }
}

static void on_revised(const struct access *access, struct slice key)
{
    struct node *node = access->context;
    node->changes++;
    if (node->scripts.run != NULL) {
        script_note_change(access, key);
    }
    if (tracking_is_used(&node->tracking)) {
        tracking_key_changed(node, key);
    }
    if (!registry_is_empty(&node->blocking.keys)) {
        blocking_key_changed(node, access->db, key);
    }
}

static void on_changed(const struct access *access, struct slice key)
{
    struct node *node = access->context;
    on_revised(access, key);
    if (!registry_is_empty(&node->watched_keys)) {
        watch_key_changed(node, access->db, key);
    }
}

static void count_reaping(struct node *node, int64_t lag_ms)
{
    struct node_stats *stats = &node->stats;
    stats->expired_keys++;
    stats->expired_by_engine += node->clients.running == NULL && node->unit.is_divisible;
    stats->lag.last_ms = lag_ms;
    stats->lag.longest_ms = MAX(stats->lag.longest_ms, lag_ms);
    stats->lag.total_ms += MIN(lag_ms, INT64_MAX - stats->lag.total_ms);
}

static void on_reaped(const struct access *access, const struct entry *entry)
{
    struct node *node = access->context;
    count_reaping(node, access->now.ms - MAX(entry->deadline.ms, 0));
    unit_add_deletion(access, entry_key(entry), node->config->lazy_expire);
    notify(access, EVENT_EXPIRED, "expired", entry_key(entry));
}

static void on_fields_reaped(const struct access *access, const struct entry *entry,
                             const struct slice *names, size_t count)
{
    struct node *node = access->context;
    node->stats.expired_fields += count;
    struct buffer *out = unit_add_effect(&node->unit, access->db, 0);
    if (out != NULL) {
        resp_append_array(out, 2 + count);
        resp_append_bulk(out, SLICE("HDEL"));
        resp_append_bulk(out, entry_key(entry));
        for (size_t i = 0; i < count; i++) {
            resp_append_bulk(out, names[i]);
        }
    }
    notify(access, EVENT_HASH, "hexpired", entry_key(entry));
    if (value_count(entry_collection(entry)) == 0) {
        notify(access, EVENT_GENERIC, "del", entry_key(entry));
    }
}

static void on_created(const struct access *access, struct slice key)
{
    notify(access, EVENT_NEW_KEY, "new", key);
}

static void on_missed(const struct access *access, struct slice key)
{
    notify(access, EVENT_MISS, "keymiss", key);
}

static void on_dispose(const struct access *access, struct entry *entry, enum removal_cause cause)
{
    struct node *node = access->context;
    if ((cause == REMOVAL_DEL || cause == REMOVAL_UNLINK) && !node_is_loading(node)) {
        (*(node_is_replica(node) && node->clients.running == NULL
               ? &node->stats.deleted_by_stream
               : &node->stats.deleted_by_commands))++;
    }
    dispose_entry(node, entry, cause);
}

static const struct keyspace_observer observer = {
    .changed = on_changed,
    .reaped = on_reaped,
    .fields_reaped = on_fields_reaped,
    .revised = on_revised,
    .created = on_created,
    .missed = on_missed,
    .dispose = on_dispose,
};

/* A replica's stream is a copy of its primary's, never its own account of what it did. */
static bool writes_stream(const struct node *node)
{
    return node->stream.is_recording && !node_is_replica(node);
}

struct access *unit_begin(struct node *node, const struct expiry_policy *policy)
{
    return unit_begin_at(node, policy, host_wall_time(node->host));
}

struct access *unit_begin_at(struct node *node, const struct expiry_policy *policy,
                             struct wall_time now)
{
    struct unit *unit = &node->unit;
    REQUIRE(!unit->is_open);
    unit->is_open = true;
    unit->is_divisible = false;
    unit->message_count = 0;
    unit->records_effects =
        (writes_stream(node) || aof_is_open(&node->persistence.aof)) && !node_is_loading(node);
    unit->access = (struct access){.dataset = node->dataset,
                                   .policy = policy,
                                   .now = now,
                                   .observer = &observer,
                                   .context = node,
                                   .usage = &node->usage};
    return &unit->access;
}

static void send_effects(struct node *node, struct effects *effects, unsigned readers)
{
    const struct unit *unit = &node->unit;
    if (effects->count == 0) {
        return;
    }
    if (!unit->is_divisible) {
        effects_seal(effects);
    }
    if ((readers & EFFECTS_FOR_AOF) && unit->effects.count > unit->message_count) {
        aof_append(node, effects);
    }
    if ((readers & EFFECTS_FOR_STREAM) && writes_stream(node)) {
        effects_propagate(effects, &node->stream);
    }
}

static void send_selection(struct node *node, enum effects_reader reader)
{
    struct effects selected = effects_select(&node->unit.effects, reader);
    send_effects(node, &selected, reader);
    effects_free(&selected);
}

static void commit(struct node *node)
{
    struct effects *effects = &node->unit.effects;
    if (effects->withholdings.count == 0) {
        send_effects(node, effects, EFFECTS_FOR_ALL);
    } else {
        send_selection(node, EFFECTS_FOR_AOF);
        send_selection(node, EFFECTS_FOR_STREAM);
    }
    effects_clear(effects);
}

void unit_end(struct node *node)
{
    if (node->unit.effects.count > 0) {
        commit(node);
    }
    node->unit.is_open = false;
}

bool unit_interrupt(struct node *node)
{
    bool was_open = node->unit.is_open;
    unit_end(node);
    return was_open;
}

void unit_continue(struct node *node, bool was_open)
{
    if (was_open) {
        unit_begin(node, node_client_policy(node));
    }
}
