#include "server/unit.h"

#include "base/contract.h"
#include "proto/encode.h"
#include "server/disposal.h"
#include "server/notify.h"

void unit_add_deletion(const struct access *access, struct slice key, bool lazily)
{
    struct node *node = access->context;
    struct buffer *out = unit_add_effect(&node->unit, access->db);
    if (out != NULL) {
        RESP_APPEND_COMMAND(out, lazily ? SLICE("UNLINK") : SLICE("DEL"), key);
    }
}

static void on_changed(const struct access *access, struct slice key)
{
    (void)key;
    struct node *node = access->context;
    node->changes++;
}

static void on_reaped(const struct access *access, const struct entry *entry)
{
    struct node *node = access->context;
    node->stats.expired_keys++;
    unit_add_deletion(access, entry_key(entry), node->config->lazy_expire);
    notify(access, EVENT_EXPIRED, "expired", entry_key(entry));
}

static void on_dispose(const struct access *access, struct entry *entry, enum removal_cause cause)
{
    dispose_entry(access->context, entry, cause);
}

static const struct keyspace_observer observer = {
    .changed = on_changed,
    .reaped = on_reaped,
    .dispose = on_dispose,
};

/* A replica's stream is a copy of its primary's, never its own account of what it did. */
static bool writes_stream(const struct node *node)
{
    return node->stream.is_recording && !node_is_replica(node);
}

struct access *unit_begin(struct node *node, const struct expiry_policy *policy)
{
    struct unit *unit = &node->unit;
    REQUIRE(!unit->is_open);
    unit->is_open = true;
    unit->is_divisible = false;
    unit->records_effects = writes_stream(node);
    unit->access = (struct access){.dataset = node->dataset,
                                   .policy = policy,
                                   .now = host_wall_time(node->host),
                                   .observer = &observer,
                                   .context = node};
    return &unit->access;
}

void unit_commit(struct node *node)
{
    struct effects *effects = &node->unit.effects;
    if (effects->count == 0) {
        return;
    }
    if (!node->unit.is_divisible) {
        effects_seal(effects);
    }
    if (writes_stream(node)) {
        effects_propagate(effects, &node->stream);
    }
    effects_clear(effects);
}

void unit_end(struct node *node)
{
    unit_commit(node);
    node->unit.is_open = false;
}
