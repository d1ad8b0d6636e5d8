/*
 * A hash table of entries, which it does not own.
 *
 * The top bits of a hash pick a segment from a directory, and the next bits a bucket in that
 * segment. A bucket is one cache line of hash tags and pointers; a full one overflows into the
 * next. A segment that fills up splits alone, so no resize moves more than a few hundred entries.
 * Entries lie in hash order at every size, so a scan cursor is simply a point in that order.
 */
#pragma once

#include "base/random.h"
#include "store/entry.h"

/* Set `seed` to a secret and zero the rest. */
struct table {
    uint64_t seed;
    struct table_segment *directory;
    unsigned depth; /* the directory has 2^depth rows */
    size_t count;
    size_t footprint;
};

/* Empties it, passing each entry to `release` unless that is NULL. */
void table_clear(struct table *table, void (*release)(struct entry *entry));

uint64_t table_hash(const struct table *table, struct slice key);

/* The slot that holds the key, or NULL. It may be given another entry with the same key, and is
 * valid until the next insertion or removal. */
struct entry **table_find_slot(const struct table *table, struct slice key, uint64_t hash);

static inline struct entry *table_find(const struct table *table, struct slice key)
{
    struct entry **slot = table_find_slot(table, key, table_hash(table, key));
    return slot == NULL ? NULL : *slot;
}

/* The key must be absent. */
void table_insert(struct table *table, struct entry *entry, uint64_t hash);
/* The entry must be present. */
void table_remove(struct table *table, const struct entry *entry, uint64_t hash);

/* To overlap the cache misses of many lookups, call the first for each, and then the second. */
void table_prefetch_bucket(const struct table *table, uint64_t hash);
void table_prefetch_entry(const struct table *table, uint64_t hash);

/* NULL when the table is empty. */
struct entry *table_random(const struct table *table, struct random *random);

typedef void entry_visitor(void *context, struct entry *entry);

/*
 * Visits the few entries that follow `cursor`, and returns the next cursor. A scan starts and ends
 * at 0, and sees exactly once each entry that was there throughout, however the table changed
 * between calls. The visitor must not change the table.
 */
uint32_t table_scan(const struct table *table, uint32_t cursor, entry_visitor *visit,
                    void *context);

/* A faster walk over a table that does not change: `struct table_walk walk = {.table = table};` */
struct table_walk {
    const struct table *table;
    size_t row;
    size_t bucket;
    unsigned slot;
};

/* NULL at the end. The entry may be freed before the next call. */
struct entry *table_walk_next(struct table_walk *walk);
