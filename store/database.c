#include "store/database.h"

struct database *database_new(uint64_t hash_seed)
{
    struct database *database = NEW(struct database);
    database->keys.seed = hash_seed;
    database->next_deadline = NO_NEXT_DEADLINE;
    return database;
}

void database_free(struct database *database)
{
    deadline_index_clear(&database->deadlines);
    table_clear(&database->keys, entry_free);
    free(database);
}

size_t database_footprint(const struct database *database)
{
    return database->entry_bytes + database->keys.footprint +
           deadline_index_footprint(&database->deadlines);
}

/* Every change to an entry's deadline, size or address lies between untrack and track. */
static void track(struct database *database, struct entry *entry)
{
    database->entry_bytes += entry_footprint(entry);
    if (entry_has_deadline(entry)) {
        deadline_index_add(&database->deadlines, entry);
        database->next_deadline.ms = MIN(database->next_deadline.ms, entry->deadline.ms);
    }
}

static void untrack(struct database *database, const struct entry *entry)
{
    database->entry_bytes -= entry_footprint(entry);
    if (entry_has_deadline(entry)) {
        deadline_index_remove(&database->deadlines, entry);
    }
}

void database_add(struct database *database, struct entry *entry, uint64_t hash)
{
    table_insert(&database->keys, entry, hash);
    track(database, entry);
}

void database_remove(struct database *database, struct entry *entry, uint64_t hash)
{
    untrack(database, entry);
    table_remove(&database->keys, entry, hash);
}

struct entry *database_replace(struct database *database, struct entry **slot, struct entry *entry)
{
    struct entry *old = *slot;
    *slot = entry;
    /* In this order, a lone deadline does not free the index only to build it again. */
    track(database, entry);
    untrack(database, old);
    return old;
}

void database_set_deadline(struct database *database, struct entry *entry,
                           struct wall_time deadline)
{
    untrack(database, entry);
    entry_set_deadline(entry, deadline);
    track(database, entry);
}

void database_clear_deadline(struct database *database, struct entry *entry)
{
    untrack(database, entry);
    entry->has_deadline = false;
    track(database, entry);
}

struct entry *database_resize_string(struct database *database, struct entry *entry, size_t length)
{
    if (entry_string(entry).length == length) {
        return entry;
    }
    struct slice key = entry_key(entry);
    struct entry **slot = table_find_slot(&database->keys, key, table_hash(&database->keys, key));
    untrack(database, entry);
    *slot = entry_resize_string(entry, length);
    track(database, *slot);
    return *slot;
}

void database_recount(struct database *database, struct entry *entry)
{
    struct value *value = entry_collection(entry);
    untrack(database, entry);
    value->billed_bytes = value->ops->footprint(value);
    track(database, entry);
}

void database_refresh_next_deadline(struct database *database)
{
    const struct entry *earliest = deadline_index_earliest(&database->deadlines);
    database->next_deadline = earliest == NULL ? NO_NEXT_DEADLINE : earliest->deadline;
}
