/*
 * A sequence of items that never changes: an AVL tree, where an edit copies one path and shares the
 * rest. NULL is the empty one. Its hash depends on the items and their order, not on its shape.
 */
#pragma once

#include "harness/model/pool.h"

/* The first member of whatever a rope holds. */
struct rope_item {
    uint64_t hash;
};

struct rope {
    const struct rope *left;
    const struct rope *right;
    const struct rope_item *item;
    uint64_t hash;
    uint64_t power; /* what a hash is multiplied by when this rope is put after it */
    uint32_t size;
    uint32_t height;
};

static inline size_t rope_size(const struct rope *rope)
{
    return rope != NULL ? rope->size : 0;
}

static inline uint64_t rope_hash(const struct rope *rope)
{
    return rope != NULL ? rope->hash : 0;
}

const void *rope_at(const struct rope *rope, size_t index);

/* How many items come before `probe`. Those for which the test holds must come first. */
typedef bool rope_test(const void *item, const void *probe);
size_t rope_rank(const struct rope *rope, rope_test *is_before, const void *probe);

const struct rope *rope_insert(struct pool *pool, const struct rope *rope, size_t index,
                               const void *item);
const struct rope *rope_replace(struct pool *pool, const struct rope *rope, size_t index,
                                const void *item);
const struct rope *rope_remove(struct pool *pool, const struct rope *rope, size_t index);
/* The items from `start` up to, but without, `end`. */
const struct rope *rope_part(struct pool *pool, const struct rope *rope, size_t start, size_t end);
/* By their hashes. */
bool rope_ends_with(const struct rope *rope, const struct rope *end);

/* Folds `more` into a hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ (hash >> 29) ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9 + more;
    hash = (hash ^ (hash >> 32)) * 0x94d049bb133111eb;
    return hash ^ (hash >> 31);
}
