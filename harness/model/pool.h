/* Memory that is taken piece by piece, and given back down to a mark. All zeroes is an empty pool.
 */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/slice.h"

struct pool_mark {
    struct pool_block *block;
    size_t room; /* left at the end of the block */
};

struct pool {
    struct pool_mark top;
    char *end; /* of the top block */
    struct pool_block *spares;
};

void pool_grow(struct pool *pool, size_t size);
void pool_shrink(struct pool *pool, struct pool_block *block);
void pool_free(struct pool *pool);

/* Not zeroed. It is aligned for pointers and 64-bit numbers. */
static inline void *pool_take(struct pool *pool, size_t size)
{
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (size >= pool->top.room) {
        pool_grow(pool, size);
    }
    void *piece = pool->end - pool->top.room;
    pool->top.room -= size;
    return piece;
}

#define POOL_TAKE(pool, type, count) ((type *)pool_take(pool, sizeof(type) * (count)))

/* Gives back all that was taken since `mark` was the top. */
static inline void pool_release(struct pool *pool, struct pool_mark mark)
{
    if (pool->top.block != mark.block) {
        pool_shrink(pool, mark.block);
    }
    pool->top.room = mark.room;
}

struct slice pool_copy(struct pool *pool, struct slice bytes);
