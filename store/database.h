/*
 * One numbered database: what is stored, whether or not it has expired. Commands do not come
 * here, but go through store/keyspace.h, which applies the expiry policy.
 */
#pragma once

#include "store/local_keys.h"

struct database {
    struct table keys;
    struct deadline_index deadlines;
    /* An entry for each hash that has field deadlines, with its key and its next_deadline. */
    struct deadline_index alarms;
    struct local_keys local;
    size_t entry_bytes;
    size_t stream_count;
    /* No key or field has an earlier deadline. Removals leave it early until it is refreshed. */
    struct wall_time next_deadline;
};

struct database *database_new(uint64_t hash_seed);
/* May run off the loop. */
void database_free(struct database *database);
size_t database_footprint(const struct database *database);

static inline size_t database_count(const struct database *database)
{
    return database->keys.count;
}

/* `hash` is table_hash of the entry's key, and a `slot` comes from table_find_slot. */

/* Takes ownership. The key must be absent. */
void database_add(struct database *database, struct entry *entry, uint64_t hash);
/* Gives ownership back to the caller. */
void database_remove(struct database *database, struct entry *entry, uint64_t hash);
/* Exchanges the entry in `slot` for another with the same key, and returns the old one. */
struct entry *database_replace(struct database *database, struct entry **slot, struct entry *entry);

void database_set_deadline(struct database *database, struct entry *entry,
                           struct wall_time deadline);
void database_clear_deadline(struct database *database, struct entry *entry);
/* Returns the entry, which may have moved. */
struct entry *database_resize_string(struct database *database, struct entry *entry, size_t length);
/* Takes note of a collection's new size and next_deadline. */
void database_recount(struct database *database, struct entry *entry);

void database_refresh_next_deadline(struct database *database);
