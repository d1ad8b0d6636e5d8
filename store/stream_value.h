/*
 * The stream data type: entries in the order of their IDs. Unlike other collections, a stream may
 * be empty, since it must remember its last ID and its groups.
 */
#pragma once

#include "store/entry.h"
#include "store/stream_chunk.h"

/* What a stream remembers of producers that add each message once: see store/stream_producer.h. */
struct stream_producers {
    struct tree by_name;
    int64_t window_seconds;
    int64_t window_size; /* receipts for each producer */
    uint64_t receipts_added;
    uint64_t duplicates;
};

struct stream_value {
    struct value value;
    struct tree chunks; /* none is empty */
    size_t length;
    size_t footprint;
    struct stream_id last_id;          /* the greatest ever added */
    struct stream_id greatest_deleted; /* trimming does not count */
    uint64_t entries_added;
    struct tree groups; /* see store/stream_group.h */
    struct stream_producers producers;
};

struct stream_value *stream_value_new(void);

/* NULL for NULL. */
static inline struct stream_value *stream_value_of(const struct entry *entry)
{
    return entry == NULL ? NULL : CONTAINER_OF(entry_collection(entry), struct stream_value, value);
}

/* `id` must be after the last ID, and there must be a field. */
void stream_value_append(struct stream_value *stream, struct stream_id id,
                         struct stream_fields fields, const struct encoding_limits *limits);

bool stream_value_find(const struct stream_value *stream, struct stream_id id,
                       struct stream_entry *entry);
/* The IDs of the entries at its two ends, or 0-0 when it is empty. */
struct stream_id stream_value_oldest(const struct stream_value *stream);
struct stream_id stream_value_newest(const struct stream_value *stream);

/* The entries from `first` to `last`, both included. */
struct stream_walk {
    const struct stream_chunk *chunk;
    size_t offset;
    struct stream_id first;
    struct stream_id last;
    bool backward;
};

struct stream_walk stream_value_walk(const struct stream_value *stream, struct stream_id first,
                                     struct stream_id last, bool backward);
bool stream_walk_next(struct stream_walk *walk, struct stream_entry *entry);

/* What a removal does about groups that still need the entry. */
enum stream_references {
    REFERENCES_KEEP,   /* it stays pending */
    REFERENCES_DELETE, /* it is no longer pending */
    REFERENCES_OBEY,   /* it is not removed until every group has read and acknowledged it */
};

/* False if it was absent. It stays pending. */
bool stream_value_delete(struct stream_value *stream, struct stream_id id);

/* Entries go from the old end while there are over `max_length`, or they are before `min_id`. */
struct stream_trim {
    uint64_t max_length;
    struct stream_id min_id;
    bool is_rough;  /* it may stop early, to remove only whole chunks */
    uint64_t limit; /* when it is rough, the most entries to remove, or 0 */
    enum stream_references references;
};

/* Returns how many it removed. */
size_t stream_value_trim(struct stream_value *stream, const struct stream_trim *trim);
