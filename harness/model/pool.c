#include "harness/model/pool.h"

#define BLOCK_SIZE (32 * KIB)

struct pool_block {
    struct pool_block *below;
    size_t size;
    char bytes[];
};

void pool_grow(struct pool *pool, size_t size)
{
    struct pool_block *block = pool->spares;
    if (block != NULL && size <= BLOCK_SIZE) {
        pool->spares = block->below;
    } else {
        size = MAX(size, BLOCK_SIZE);
        block = allocate(sizeof *block + size);
        block->size = size;
    }
    block->below = pool->top.block;
    pool->top = (struct pool_mark){block, block->size};
    pool->end = block->bytes + block->size;
}

void pool_shrink(struct pool *pool, struct pool_block *block)
{
    while (pool->top.block != block) {
        struct pool_block *top = pool->top.block;
        pool->top.block = top->below;
        if (top->size == BLOCK_SIZE) {
            top->below = pool->spares;
            pool->spares = top;
        } else {
            free(top);
        }
    }
    pool->end = block != NULL ? block->bytes + block->size : NULL;
}

void pool_free(struct pool *pool)
{
    pool_shrink(pool, NULL);
    while (pool->spares != NULL) {
        struct pool_block *spare = pool->spares;
        pool->spares = spare->below;
        free(spare);
    }
    *pool = (struct pool){0};
}

struct slice pool_copy(struct pool *pool, struct slice bytes)
{
    char *copy = pool_take(pool, bytes.length);
    if (bytes.length > 0) {
        memcpy(copy, bytes.data, bytes.length);
    }
    return (struct slice){copy, bytes.length};
}
