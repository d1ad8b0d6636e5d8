#include "store/database.h"

struct database *database_new(uint64_t hash_seed)
{
    struct database *database = NEW(struct database);
    database->keys.seed = database->local.notes.seed = hash_seed;
    database->next_deadline = NO_NEXT_DEADLINE;
    return database;
}

void database_free(struct database *database)
{
    deadline_index_clear(&database->deadlines);
    deadline_index_clear(&database->alarms);
    local_keys_clear(&database->local);
    table_clear(&database->keys, entry_free);
    free(database);
}

size_t database_footprint(const struct database *database)
{
    return database->entry_bytes + database->keys.footprint +
           deadline_index_footprint(&database->deadlines) +
           deadline_index_footprint(&database->alarms) + local_keys_footprint(&database->local);
}

/* Every change to an entry's deadline, size or address lies between untrack and track. */
static void track(struct database *database, struct entry *entry)
{
    database->entry_bytes += entry_footprint(entry);
    database->stream_count += entry_type(entry) == VALUE_STREAM;
    if (entry_has_deadline(entry)) {
        deadline_index_add(&database->deadlines, entry);
        database->next_deadline.ms = MIN(database->next_deadline.ms, entry->deadline.ms);
    }
}

static void untrack(struct database *database, const struct entry *entry)
{
    database->entry_bytes -= entry_footprint(entry);
    database->stream_count -= entry_type(entry) == VALUE_STREAM;
    if (entry_has_deadline(entry)) {
        deadline_index_remove(&database->deadlines, entry);
    }
}

static void clear_alarm(struct database *database, const struct entry *entry)
{
    struct value *value = entry_type(entry) == VALUE_HASH ? entry_collection(entry) : NULL;
    if (value != NULL && value->alarm != NULL) {
        database->entry_bytes -= entry_footprint(value->alarm);
        deadline_index_remove(&database->alarms, value->alarm);
        entry_free(value->alarm);
        value->alarm = NULL;
    }
}

static void update_alarm(struct database *database, const struct entry *entry)
{
    struct value *value = entry_type(entry) == VALUE_HASH ? entry_collection(entry) : NULL;
    if (value == NULL ||
        (value->alarm != NULL && value->alarm->deadline.ms == value->next_deadline.ms)) {
        return;
    }
    clear_alarm(database, entry);
    if (value->next_deadline.ms != NO_NEXT_DEADLINE.ms) {
        value->alarm = entry_new_string(entry_key(entry), SLICE(""));
        entry_set_deadline(value->alarm, value->next_deadline);
        deadline_index_add(&database->alarms, value->alarm);
        database->entry_bytes += entry_footprint(value->alarm);
        database->next_deadline.ms = MIN(database->next_deadline.ms, value->next_deadline.ms);
    }
}

void database_add(struct database *database, struct entry *entry, uint64_t hash)
{
    table_insert(&database->keys, entry, hash);
    track(database, entry);
    update_alarm(database, entry);
}

void database_remove(struct database *database, struct entry *entry, uint64_t hash)
{
    untrack(database, entry);
    clear_alarm(database, entry);
    table_remove(&database->keys, entry, hash);
}

struct entry *database_replace(struct database *database, struct entry **slot, struct entry *entry)
{
    struct entry *old = *slot;
    *slot = entry;
    /* In this order, a lone deadline does not free the index only to build it again. */
    track(database, entry);
    untrack(database, old);
    update_alarm(database, entry);
    clear_alarm(database, old);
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
    update_alarm(database, entry);
}

static int64_t earliest_in(const struct deadline_index *index)
{
    const struct entry *earliest = deadline_index_earliest(index);
    return earliest == NULL ? NO_NEXT_DEADLINE.ms : earliest->deadline.ms;
}

void database_refresh_next_deadline(struct database *database)
{
    int64_t key = earliest_in(&database->deadlines);
    int64_t field = earliest_in(&database->alarms);
    database->next_deadline.ms = MIN(key, field);
}
