/*
 * Entries in order of deadline. All zeroes is an empty index. It does not own the entries.
 *
 * They lie unsorted in buckets, and the buckets lie in a tree by the span of time that they cover.
 * A full bucket splits its span, so the cost of a key is the same whether deadlines fall on one
 * millisecond or over a year, and nothing depends on the current time, which may jump. An entry
 * carries a handle to its slot, so removal needs no search.
 */
#pragma once

#include "base/array.h"
#include "base/random.h"
#include "base/tree.h"
#include "store/table.h"

struct deadline_index {
    struct tree order;
    struct deadline_bucket *latest; /* where most new deadlines go */
    ARRAY(struct deadline_bucket *) by_id;
    ARRAY(uint32_t) free_ids;
    size_t count;
};

struct entry_totals {
    size_t count;
    size_t bytes;
};

void deadline_index_clear(struct deadline_index *index);
size_t deadline_index_footprint(const struct deadline_index *index);

/* An entry's deadline and footprint must not change between these two. */
void deadline_index_add(struct deadline_index *index, struct entry *entry);
void deadline_index_remove(struct deadline_index *index, const struct entry *entry);
/* Starts to fetch what removing the entry will change. */
void deadline_index_prefetch(const struct deadline_index *index, const struct entry *entry);

/* An entry with the earliest deadline, or NULL. */
struct entry *deadline_index_earliest(const struct deadline_index *index);
/* Nearly uniform. NULL when the index is empty. */
struct entry *deadline_index_random(const struct deadline_index *index, struct random *random);

/* Lists up to `limit` expired entries, roughly the earliest first, and starts to fetch them. */
size_t deadline_index_list_expired(const struct deadline_index *index, struct wall_time now,
                                   struct entry **expired, size_t limit);

/* Exact, and reads the entries of one bucket at most. */
struct entry_totals deadline_index_count_expired(const struct deadline_index *index,
                                                 struct wall_time now);
