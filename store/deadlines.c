/* A heap would miss the cache at each level, and a timer wheel breaks when the clock jumps. */
#include "store/deadlines.h"

#include "base/contract.h"
#include "store/footprint.h"

enum {
    BUCKET_SLOTS = 55, /* fills 512 bytes */
    SPARSE = BUCKET_SLOTS / 4,
    MAX_AFTER_MERGE = BUCKET_SLOTS * 3 / 4,
    HANDLE_SLOT_BITS = 6,
};

/* earliest <= each deadline in it <= latest <= the next bucket's earliest. Removals leave the
 * bounds loose. */
struct deadline_bucket {
    uint64_t occupied; /* a bit for each slot */
    size_t bytes;
    uint32_t count;
    uint32_t id;
    int64_t earliest;
    int64_t latest;
    struct tree_node node;
    struct entry *slots[BUCKET_SLOTS];
};

static struct deadline_bucket *bucket_of(const struct tree_node *node)
{
    return node == NULL ? NULL : CONTAINER_OF(node, struct deadline_bucket, node);
}

static size_t list_entries(const struct deadline_bucket *bucket, struct entry **entries)
{
    size_t count = 0;
    for (uint64_t left = bucket->occupied; left != 0; left &= left - 1) {
        entries[count] = bucket->slots[__builtin_ctzll(left)];
        __builtin_prefetch(entries[count++]);
    }
    return count;
}

static struct deadline_bucket *open_bucket(struct deadline_index *index,
                                           struct deadline_bucket *previous, int64_t deadline)
{
    struct deadline_bucket *bucket = NEW(struct deadline_bucket);
    bucket->earliest = bucket->latest = deadline;
    if (index->free_ids.count > 0) {
        bucket->id = index->free_ids.items[--index->free_ids.count];
        index->by_id.items[bucket->id] = bucket;
    } else {
        REQUIRE(index->by_id.count <= UINT32_MAX >> HANDLE_SLOT_BITS);
        bucket->id = (uint32_t)index->by_id.count;
        ARRAY_PUSH(&index->by_id, bucket);
    }
    tree_insert_after(&index->order, previous == NULL ? NULL : &previous->node, &bucket->node);
    if (previous == index->latest) {
        index->latest = bucket;
    }
    return bucket;
}

static void close_bucket(struct deadline_index *index, struct deadline_bucket *bucket)
{
    if (bucket == index->latest) {
        index->latest = bucket_of(tree_previous(&bucket->node));
    }
    tree_remove(&index->order, &bucket->node);
    index->by_id.items[bucket->id] = NULL;
    ARRAY_PUSH(&index->free_ids, bucket->id);
    free(bucket);
}

static void put(struct deadline_bucket *bucket, struct entry *entry)
{
    unsigned slot = (unsigned)__builtin_ctzll(~bucket->occupied);
    bucket->occupied |= UINT64_C(1) << slot;
    bucket->slots[slot] = entry;
    bucket->count++;
    bucket->bytes += entry_footprint(entry);
    bucket->earliest = MIN(bucket->earliest, entry->deadline.ms);
    bucket->latest = MAX(bucket->latest, entry->deadline.ms);
    entry->deadline_handle = bucket->id << HANDLE_SLOT_BITS | slot;
}

static void take(struct deadline_bucket *bucket, const struct entry *entry)
{
    uint64_t bit = UINT64_C(1) << entry->deadline_handle % (1U << HANDLE_SLOT_BITS);
    REQUIRE(bucket->occupied & bit);
    bucket->occupied &= ~bit;
    bucket->count--;
    bucket->bytes -= entry_footprint(entry);
}

/* An insertion sort: the input is short, and often nearly in order. */
static void sort_by_deadline(struct entry **entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct entry *entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1]->deadline.ms > entry->deadline.ms; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

/* Moves the later half to a new bucket, and returns that. */
static struct deadline_bucket *split(struct deadline_index *index, struct deadline_bucket *bucket)
{
    struct entry *entries[BUCKET_SLOTS];
    size_t count = list_entries(bucket, entries);
    REQUIRE(count == BUCKET_SLOTS);
    sort_by_deadline(entries, count);

    size_t kept = count / 2;
    struct deadline_bucket *later = open_bucket(index, bucket, entries[kept]->deadline.ms);
    for (size_t i = kept; i < count; i++) {
        take(bucket, entries[i]);
        put(later, entries[i]);
    }
    bucket->latest = entries[kept - 1]->deadline.ms;
    return later;
}

static bool starts_by(const struct tree_node *node, const void *deadline)
{
    return bucket_of(node)->earliest <= *(const int64_t *)deadline;
}

static struct deadline_bucket *bucket_with_room(struct deadline_index *index, int64_t deadline)
{
    struct deadline_bucket *bucket = index->latest;
    if (bucket == NULL) {
        return open_bucket(index, NULL, deadline);
    }
    if (deadline < bucket->earliest) {
        struct tree_node *node = tree_partition(&index->order, starts_by, &deadline);
        bucket = bucket_of(node != NULL ? node : tree_first(&index->order));
    }
    if (bucket->count < BUCKET_SLOTS) {
        return bucket;
    }
    /* Rising deadlines, the usual case, leave full buckets behind them. */
    if (deadline >= bucket->latest) {
        return open_bucket(index, bucket, deadline);
    }
    struct deadline_bucket *later = split(index, bucket);
    return deadline >= later->earliest ? later : bucket;
}

void deadline_index_add(struct deadline_index *index, struct entry *entry)
{
    put(bucket_with_room(index, entry->deadline.ms), entry);
    index->count++;
}

static bool merge_into(struct deadline_index *index, struct deadline_bucket *bucket,
                       struct deadline_bucket *neighbour)
{
    if (neighbour == NULL || bucket->count + neighbour->count > MAX_AFTER_MERGE) {
        return false;
    }
    struct entry *entries[BUCKET_SLOTS];
    size_t count = list_entries(bucket, entries);
    for (size_t i = 0; i < count; i++) {
        put(neighbour, entries[i]);
    }
    close_bucket(index, bucket);
    return true;
}

void deadline_index_remove(struct deadline_index *index, const struct entry *entry)
{
    struct deadline_bucket *bucket = index->by_id.items[entry->deadline_handle >> HANDLE_SLOT_BITS];
    take(bucket, entry);
    if (--index->count == 0) {
        deadline_index_clear(index);
    } else if (bucket->count == 0) {
        close_bucket(index, bucket);
    } else if (bucket->count == SPARSE || bucket->count == SPARSE / 4) {
        /* Only twice, as a look at the neighbours costs cache misses. */
        if (!merge_into(index, bucket, bucket_of(tree_previous(&bucket->node)))) {
            merge_into(index, bucket, bucket_of(tree_next(&bucket->node)));
        }
    }
}

void deadline_index_prefetch(const struct deadline_index *index, const struct entry *entry)
{
    __builtin_prefetch(index->by_id.items[entry->deadline_handle >> HANDLE_SLOT_BITS]);
}

void deadline_index_clear(struct deadline_index *index)
{
    ARRAY_EACH(bucket, &index->by_id) {
        free(*bucket);
    }
    ARRAY_FREE(&index->by_id);
    ARRAY_FREE(&index->free_ids);
    *index = (struct deadline_index){0};
}

size_t deadline_index_footprint(const struct deadline_index *index)
{
    return tree_count(&index->order) * footprint_of(sizeof(struct deadline_bucket)) +
           index->by_id.capacity * sizeof *index->by_id.items;
}

struct entry *deadline_index_earliest(const struct deadline_index *index)
{
    struct deadline_bucket *first = bucket_of(tree_first(&index->order));
    struct entry *entries[BUCKET_SLOTS];
    struct entry *earliest = NULL;
    for (size_t i = first == NULL ? 0 : list_entries(first, entries); i-- > 0;) {
        if (earliest == NULL || entries[i]->deadline.ms <= earliest->deadline.ms) {
            earliest = entries[i];
        }
    }
    return earliest;
}

struct entry *deadline_index_random(const struct deadline_index *index, struct random *random)
{
    while (index->count > 0) {
        size_t rank = random_below(random, tree_count(&index->order));
        const struct deadline_bucket *bucket = bucket_of(tree_at(&index->order, rank));
        size_t slot = random_below(random, BUCKET_SLOTS);
        if (bucket->occupied >> slot & 1) {
            return bucket->slots[slot];
        }
    }
    return NULL;
}

/* The bucket at `node`, unless it and all that follow are still alive. */
static const struct deadline_bucket *if_begun(const struct tree_node *node, struct wall_time now)
{
    return node != NULL && bucket_of(node)->earliest < now.ms ? bucket_of(node) : NULL;
}

size_t deadline_index_list_expired(const struct deadline_index *index, struct wall_time now,
                                   struct entry **expired, size_t limit)
{
    size_t found = 0;
    for (const struct deadline_bucket *bucket = if_begun(tree_first(&index->order), now);
         bucket != NULL && found < limit; bucket = if_begun(tree_next(&bucket->node), now)) {
        struct entry *entries[BUCKET_SLOTS];
        size_t count = list_entries(bucket, entries);
        for (size_t i = 0; i < count && found < limit; i++) {
            if (bucket->latest < now.ms || entry_is_expired(entries[i], now)) {
                expired[found++] = entries[i];
            }
        }
    }
    return found;
}

struct entry_totals deadline_index_count_expired(const struct deadline_index *index,
                                                 struct wall_time now)
{
    struct entry_totals totals = {0};
    const struct deadline_bucket *bucket = if_begun(tree_first(&index->order), now);
    while (bucket != NULL && bucket->latest < now.ms) {
        totals.count += bucket->count;
        totals.bytes += bucket->bytes;
        bucket = if_begun(tree_next(&bucket->node), now);
    }
    struct entry *entries[BUCKET_SLOTS];
    for (size_t i = bucket == NULL ? 0 : list_entries(bucket, entries); i-- > 0;) {
        if (entry_is_expired(entries[i], now)) {
            totals.count++;
            totals.bytes += entry_footprint(entries[i]);
        }
    }
    return totals;
}
