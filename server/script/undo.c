#include "server/script/undo.h"

#include "base/contract.h"

#define LARGEST_COPY (8 * KIB)

/* The value of an entry in `saved`, whose key is the database's number and then the key. */
struct saved_key {
    unsigned db;
    struct entry *copy; /* NULL if the key was missing */
};

static struct saved_key saved_in(const struct entry *record)
{
    struct saved_key saved;
    memcpy(&saved, entry_string(record).data, sizeof saved);
    return saved;
}

static struct slice name_of(struct undo *undo, unsigned db, struct slice key)
{
    buffer_clear(&undo->name);
    buffer_append(&undo->name, (struct slice){(const char *)&db, sizeof db});
    buffer_append(&undo->name, key);
    return buffer_slice(&undo->name);
}

static void free_record(struct entry *record)
{
    entry_free(saved_in(record).copy);
    entry_free(record);
}

void undo_free(struct undo *undo)
{
    table_clear(&undo->saved, free_record);
    effects_free(&undo->reapings);
    buffer_free(&undo->name);
}

static void make_final(struct undo *undo)
{
    undo_free(undo);
    *undo = (struct undo){.has_begun = true, .is_final = true};
}

/* As it is stored, expired or not. */
static void save_key(struct undo *undo, const struct call *call, struct slice key)
{
    unsigned db = call->client->db;
    struct slice name = name_of(undo, db, key);
    uint64_t hash = table_hash(&undo->saved, name);
    if (table_find_slot(&undo->saved, name, hash) != NULL) {
        return;
    }
    const struct entry *entry = table_find(&call->node->dataset->databases[db]->keys, key);
    size_t size = entry == NULL ? 0 : entry_footprint(entry);
    if (size > LARGEST_COPY) {
        make_final(undo);
        return;
    }
    struct saved_key saved = {db, entry == NULL ? NULL : entry_copy(entry, key)};
    struct entry *record = entry_new_string(name, (struct slice){(char *)&saved, sizeof saved});
    table_insert(&undo->saved, record, hash);
    undo->saved_bytes += size + entry_footprint(record);
}

static bool has_subscribers(const struct node *node)
{
    bool has_any = false;
    for (size_t kind = 0; kind < SUBSCRIPTION_KIND_COUNT; kind++) {
        has_any |= !registry_is_empty(&node->subscriptions[kind]);
    }
    return has_any;
}

void undo_prepare(struct undo *undo, const struct call *call)
{
    const struct node *node = call->node;
    const struct key_range *keys = &call->command->keys;
    undo->is_writing = call->command->flags & (COMMAND_WRITE | COMMAND_MAY_REPLICATE);
    undo->command = effects_mark(&node->unit.effects);
    if (!undo->is_writing || undo->is_final) {
        return;
    }
    if (!undo->has_begun) {
        undo->has_begun = true;
        undo->start = undo->command;
        undo->saved.seed = node->dataset->hash_seed;
    }
    if (keys->first == 0 || call->access->policy->writes_local ||
        !(call->command->flags & COMMAND_WRITE) ||
        (node->config->notified_events != 0 && has_subscribers(node))) {
        make_final(undo);
    }
    size_t last = keys->last < 0 ? call->count - (size_t)-keys->last : (size_t)keys->last;
    for (size_t i = (size_t)keys->first; !undo->is_final && i <= last; i += (size_t)keys->step) {
        save_key(undo, call, call->args[i]);
    }
}

void undo_settle(struct undo *undo, const struct call *call)
{
    const struct effects *effects = &call->node->unit.effects;
    if (undo->has_begun && !undo->is_final && !undo->is_writing) {
        effects_copy(&undo->reapings, effects, undo->command, effects_mark(effects));
    }
}

/* A write may reach a key that it does not name, as MOVE does. A read changes only by reaping, and
 * a saved copy would bring that key back. */
void undo_note_change(struct undo *undo, unsigned db, struct slice key)
{
    if (undo->has_begun && !undo->is_final &&
        undo->is_writing != (table_find(&undo->saved, name_of(undo, db, key)) != NULL)) {
        make_final(undo);
    }
}

size_t undo_footprint(const struct undo *undo, const struct node *node)
{
    return undo->has_begun && !undo->is_final
               ? undo->saved_bytes + undo->saved.footprint +
                     (node->unit.effects.commands.length - undo->start.length)
               : 0;
}

static void restore(struct access *access, struct entry *record)
{
    struct saved_key saved = saved_in(record);
    access->db = saved.db;
    struct entry *entry = keyspace_peek(access, slice_skip(entry_key(record), sizeof saved.db));
    if (saved.copy != NULL) {
        keyspace_put(access, saved.copy);
    } else if (entry != NULL) {
        keyspace_delete(access, entry, REMOVAL_SIDE_EFFECT);
    }
    entry_free(record);
}

void undo_writes(struct undo *undo, struct node *node)
{
    REQUIRE(!undo->is_final);
    if (!undo->has_begun) {
        return;
    }
    undo->has_begun = false;
    host_mark(node->host, "script undone");
    struct access access = node->unit.access;
    access.policy = node->rules->aof_replay;
    access.counts = NULL;
    struct table_walk walk = {.table = &undo->saved};
    for (struct entry *record; (record = table_walk_next(&walk)) != NULL;) {
        restore(&access, record);
    }
    table_clear(&undo->saved, NULL);

    struct effects *effects = &node->unit.effects;
    effects_rewind(effects, undo->start);
    effects_withhold(effects, 0);
    effects_copy(effects, &undo->reapings, (struct effects_mark){0}, effects_mark(&undo->reapings));
}
