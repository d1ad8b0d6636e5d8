#include "store/table.h"

#include <endian.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/alloc.h"
#include "base/contract.h"

enum {
    BUCKET_SLOTS = 7,
    BUCKET_FILL = 6, /* the average that makes a segment grow */
    MAX_BUCKET_BITS = 7,
    SEGMENT_FILL = BUCKET_FILL << MAX_BUCKET_BITS,
    POSITION_BITS = 32,
    EMPTY_TAG = 0,
    WALK_LOOKAHEAD = 4, /* buckets */
};

struct bucket {
    uint8_t tags[BUCKET_SLOTS];
    uint8_t overflowed; /* entries that probed past it; sticks at the maximum */
    struct entry *slots[BUCKET_SLOTS];
};

/* A segment shallower than the directory fills several rows. Only its first row's count is kept. */
struct table_segment {
    struct bucket *buckets;
    uint32_t count;
    uint8_t depth;
    uint8_t bucket_bits;
};

/* The entries of the segments that are being rebuilt. */
struct evacuees {
    struct entry *entries[SEGMENT_FILL];
    size_t count;
};

uint64_t table_hash(const struct table *table, struct slice key)
{
    return XXH3_64bits_withSeed(key.data, key.length, table->seed);
}

static uint8_t tag_of(uint64_t hash)
{
    return (uint8_t)hash == EMPTY_TAG ? 1 : (uint8_t)hash;
}

static uint64_t position_of(uint64_t hash)
{
    return hash >> POSITION_BITS;
}

static size_t row_of(const struct table *table, uint64_t position)
{
    return position >> (POSITION_BITS - table->depth);
}

static size_t bucket_count(const struct table_segment *segment)
{
    return (size_t)1 << segment->bucket_bits;
}

/* How many low bits of a position do not affect its home bucket. */
static unsigned bucket_span_bits(const struct table_segment *segment)
{
    return POSITION_BITS - (unsigned)(segment->depth + segment->bucket_bits);
}

static struct bucket *probe(const struct table_segment *segment, uint64_t position, size_t step)
{
    size_t home = position >> bucket_span_bits(segment);
    return &segment->buckets[(home + step) & (bucket_count(segment) - 1)];
}

static size_t rows_spanned(const struct table *table, const struct table_segment *segment)
{
    return (size_t)1 << (table->depth - segment->depth);
}

static struct table_segment *segment_at(const struct table *table, size_t row)
{
    return &table->directory[row & ~(rows_spanned(table, &table->directory[row]) - 1)];
}

/* Compares all tags at once. The top bit of byte i is set when slot i has `tag`. */
static uint64_t match_tag(const struct bucket *bucket, uint8_t tag)
{
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    uint64_t tags;
    memcpy(&tags, bucket, sizeof tags);
    uint64_t differences = le64toh(tags) ^ (tag * UINT64_C(0x0101010101010101));
    return ~(((differences & low_bits) + low_bits) | differences) & 0x0080808080808080;
}

static unsigned first_match(uint64_t matches)
{
    return (unsigned)__builtin_ctzll(matches) / 8;
}

struct entry **table_find_slot(const struct table *table, struct slice key, uint64_t hash)
{
    if (table->directory == NULL) {
        return NULL;
    }
    const struct table_segment *segment = &table->directory[row_of(table, position_of(hash))];
    for (size_t step = 0; step < bucket_count(segment); step++) {
        struct bucket *bucket = probe(segment, position_of(hash), step);
        for (uint64_t hits = match_tag(bucket, tag_of(hash)); hits != 0; hits &= hits - 1) {
            struct entry **slot = &bucket->slots[first_match(hits)];
            if (slice_equal(entry_key(*slot), key)) {
                return slot;
            }
        }
        if (bucket->overflowed == 0) {
            break;
        }
    }
    return NULL;
}

void table_prefetch_bucket(const struct table *table, uint64_t hash)
{
    if (table->directory != NULL) {
        uint64_t position = position_of(hash);
        __builtin_prefetch(probe(&table->directory[row_of(table, position)], position, 0));
    }
}

void table_prefetch_entry(const struct table *table, uint64_t hash)
{
    if (table->directory == NULL) {
        return;
    }
    const struct table_segment *segment = &table->directory[row_of(table, position_of(hash))];
    const struct bucket *bucket = probe(segment, position_of(hash), 0);
    uint64_t hits = match_tag(bucket, tag_of(hash));
    if (hits != 0) {
        __builtin_prefetch(bucket->slots[first_match(hits)]);
    } else if (bucket->overflowed > 0) {
        __builtin_prefetch(probe(segment, position_of(hash), 1));
    }
}

static void place(struct table *table, struct entry *entry, uint64_t hash)
{
    struct table_segment *segment = segment_at(table, row_of(table, position_of(hash)));
    segment->count++;
    for (size_t step = 0;; step++) {
        struct bucket *bucket = probe(segment, position_of(hash), step);
        uint64_t vacant = match_tag(bucket, EMPTY_TAG);
        if (vacant != 0) {
            bucket->tags[first_match(vacant)] = tag_of(hash);
            bucket->slots[first_match(vacant)] = entry;
            return;
        }
        if (bucket->overflowed < UINT8_MAX) {
            bucket->overflowed++;
        }
    }
}

static void create_segment(struct table *table, size_t first_row, unsigned depth,
                           unsigned bucket_bits)
{
    struct table_segment segment = {.depth = (uint8_t)depth, .bucket_bits = (uint8_t)bucket_bits};
    size_t size = bucket_count(&segment) * sizeof(struct bucket);
    segment.buckets = allocate_aligned(sizeof(struct bucket), size);
    table->footprint += size;
    for (size_t i = 0; i < rows_spanned(table, &segment); i++) {
        table->directory[first_row + i] = segment;
    }
}

static void evacuate(struct table *table, struct table_segment *segment, struct evacuees *evacuees)
{
    for (size_t i = 0; i < bucket_count(segment); i++) {
        const struct bucket *bucket = &segment->buckets[i];
        for (unsigned slot = 0; slot < BUCKET_SLOTS; slot++) {
            if (bucket->tags[slot] != EMPTY_TAG) {
                __builtin_prefetch(bucket->slots[slot]);
                evacuees->entries[evacuees->count++] = bucket->slots[slot];
            }
        }
    }
    table->footprint -= bucket_count(segment) * sizeof(struct bucket);
    free(segment->buckets);
    segment->buckets = NULL;
}

/* Replaces the segments in `rows` rows with ones of the given shape. */
static void rebuild(struct table *table, size_t first_row, size_t rows, unsigned depth,
                    unsigned bucket_bits)
{
    struct evacuees evacuees;
    evacuees.count = 0;
    size_t end = first_row + rows;
    for (size_t row = first_row; row < end; row += rows_spanned(table, &table->directory[row])) {
        evacuate(table, &table->directory[row], &evacuees);
    }
    for (size_t row = first_row; row < end; row += rows_spanned(table, &table->directory[row])) {
        create_segment(table, row, depth, bucket_bits);
    }
    for (size_t i = 0; i < evacuees.count; i++) {
        place(table, evacuees.entries[i], table_hash(table, entry_key(evacuees.entries[i])));
    }
}

static void double_directory(struct table *table)
{
    REQUIRE(table->depth + MAX_BUCKET_BITS < POSITION_BITS);
    size_t rows = (size_t)1 << table->depth++;
    table->directory = reallocate(table->directory, 2 * rows * sizeof *table->directory);
    table->footprint += rows * sizeof *table->directory;
    for (size_t row = 2 * rows - 1; row > 0; row--) {
        table->directory[row] = table->directory[row / 2];
    }
}

static void grow(struct table *table, uint64_t position)
{
    struct table_segment old = table->directory[row_of(table, position)];
    bool splits = old.bucket_bits == MAX_BUCKET_BITS;
    if (splits && old.depth == table->depth) {
        double_directory(table);
    }
    size_t rows = rows_spanned(table, &old);
    rebuild(table, row_of(table, position) & ~(rows - 1), rows, old.depth + (splits ? 1U : 0U),
            old.bucket_bits + (splits ? 0U : 1U));
}

static bool is_full(const struct table_segment *segment)
{
    return segment->count >= BUCKET_FILL * bucket_count(segment);
}

void table_insert(struct table *table, struct entry *entry, uint64_t hash)
{
    if (table->directory == NULL) {
        table->directory = allocate(sizeof *table->directory);
        table->footprint = sizeof *table->directory;
        create_segment(table, 0, 0, 0);
    }
    while (is_full(segment_at(table, row_of(table, position_of(hash))))) {
        grow(table, position_of(hash));
    }
    place(table, entry, hash);
    table->count++;
}

/* Waits until far below the point of growth, so that a steady size never thrashes. */
static void shrink_if_sparse(struct table *table, struct table_segment *segment)
{
    size_t sparse = BUCKET_FILL * bucket_count(segment) / 4;
    if (segment->count > sparse) {
        return;
    }
    size_t row = (size_t)(segment - table->directory);
    size_t rows = rows_spanned(table, segment);
    if (segment->depth > 0) {
        const struct table_segment *buddy = &table->directory[row ^ rows];
        if (buddy->depth == segment->depth && segment->count + buddy->count <= sparse) {
            rebuild(table, row & ~rows, 2 * rows, segment->depth - 1U, MAX_BUCKET_BITS);
        }
    } else if (segment->bucket_bits > 0) {
        table->footprint -= (rows - 1) * sizeof *table->directory;
        table->directory = reallocate(table->directory, sizeof *table->directory);
        table->depth = 0;
        rebuild(table, 0, 1, 0, table->directory->bucket_bits - 1U);
    }
}

static bool vacate(struct bucket *bucket, const struct entry *entry, uint8_t tag)
{
    for (uint64_t hits = match_tag(bucket, tag); hits != 0; hits &= hits - 1) {
        if (bucket->slots[first_match(hits)] == entry) {
            bucket->tags[first_match(hits)] = EMPTY_TAG;
            return true;
        }
    }
    return false;
}

void table_remove(struct table *table, const struct entry *entry, uint64_t hash)
{
    struct table_segment *segment = segment_at(table, row_of(table, position_of(hash)));
    for (size_t step = 0;; step++) {
        struct bucket *bucket = probe(segment, position_of(hash), step);
        if (vacate(bucket, entry, tag_of(hash))) {
            break;
        }
        REQUIRE(bucket->overflowed > 0);
        if (bucket->overflowed < UINT8_MAX) {
            bucket->overflowed--;
        }
    }
    segment->count--;
    if (--table->count == 0) {
        table_clear(table, NULL);
    } else {
        shrink_if_sparse(table, segment);
    }
}

void table_clear(struct table *table, void (*release)(struct entry *entry))
{
    if (table->directory == NULL) {
        return;
    }
    struct table_walk walk = {.table = table};
    for (struct entry *entry; release != NULL && (entry = table_walk_next(&walk)) != NULL;) {
        release(entry);
    }
    size_t rows = (size_t)1 << table->depth;
    for (size_t row = 0; row < rows; row += rows_spanned(table, &table->directory[row])) {
        free(table->directory[row].buckets);
    }
    free(table->directory);
    *table = (struct table){.seed = table->seed};
}

struct entry *table_random(const struct table *table, struct random *random)
{
    while (table->count > 0) {
        uint64_t position = position_of(random_next(random));
        const struct bucket *bucket =
            probe(&table->directory[row_of(table, position)], position, 0);
        size_t slot = random_below(random, BUCKET_SLOTS);
        if (bucket->tags[slot] != EMPTY_TAG) {
            return bucket->slots[slot];
        }
    }
    return NULL;
}

/* Unless it is inlined first, GCC sees a function without effects and drops the calls. */
__attribute__((always_inline)) static inline void prefetch_entries(const struct bucket *bucket)
{
    for (unsigned slot = 0; slot < BUCKET_SLOTS; slot++) {
        if (bucket->tags[slot] != EMPTY_TAG) {
            __builtin_prefetch(bucket->slots[slot]);
        }
    }
}

uint32_t table_scan(const struct table *table, uint32_t cursor, entry_visitor *visit, void *context)
{
    if (table->directory == NULL) {
        return 0;
    }
    const struct table_segment *segment = &table->directory[row_of(table, cursor)];
    uint64_t last = cursor | ((UINT64_C(1) << bucket_span_bits(segment)) - 1);
    for (size_t step = 0; step < bucket_count(segment); step++) {
        const struct bucket *bucket = probe(segment, cursor, step);
        prefetch_entries(probe(segment, cursor, step + 1));
        for (unsigned slot = 0; slot < BUCKET_SLOTS; slot++) {
            if (bucket->tags[slot] == EMPTY_TAG) {
                continue;
            }
            uint64_t position = position_of(table_hash(table, entry_key(bucket->slots[slot])));
            if (position >= cursor && position <= last) {
                visit(context, bucket->slots[slot]);
            }
        }
        if (bucket->overflowed == 0) {
            break;
        }
    }
    return (uint32_t)(last + 1);
}

struct entry *table_walk_next(struct table_walk *walk)
{
    const struct table *table = walk->table;
    while (table->directory != NULL && walk->row < (size_t)1 << table->depth) {
        const struct table_segment *segment = &table->directory[walk->row];
        const struct bucket *bucket = &segment->buckets[walk->bucket];
        while (walk->slot < BUCKET_SLOTS) {
            unsigned slot = walk->slot++;
            if (bucket->tags[slot] != EMPTY_TAG) {
                return bucket->slots[slot];
            }
        }
        walk->slot = 0;
        if (++walk->bucket + WALK_LOOKAHEAD < bucket_count(segment)) {
            prefetch_entries(&segment->buckets[walk->bucket + WALK_LOOKAHEAD]);
        } else if (walk->bucket == bucket_count(segment)) {
            walk->bucket = 0;
            walk->row += rows_spanned(table, segment);
        }
    }
    return NULL;
}
