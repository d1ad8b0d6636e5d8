#include "harness/history/arena.h"

#include <stdint.h>

#define BLOCK_SIZE (64 * KIB)

struct arena_block {
    struct arena_block *next;
    uint64_t bytes[];
};

static void *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block = allocate_zeroed(1, sizeof(*block) + size);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->size += size;
    return block->bytes;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (size > BLOCK_SIZE / 4) {
        return add_block(arena, size);
    }
    if (arena->next == NULL || size > arena->room) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    void *piece = arena->next;
    arena->next += size;
    arena->room -= size;
    return piece;
}

struct slice arena_copy(struct arena *arena, struct slice bytes)
{
    char *copy = arena_allocate(arena, bytes.length + 1);
    if (bytes.length > 0) {
        memcpy(copy, bytes.data, bytes.length);
    }
    return (struct slice){copy, bytes.length};
}

static void copy_value(struct arena *arena, struct resp_value *copy, const struct resp_value *value)
{
    *copy = (struct resp_value){.type = value->type, .text = SLICE("")};
    if (!resp_is_aggregate(value->type)) {
        copy->text = arena_copy(arena, value->text);
        copy->integer = value->integer;
        return;
    }
    copy->count = value->count;
    copy->items = ARENA_NEW(arena, struct resp_value, value->count);
    for (size_t i = 0; i < value->count; i++) {
        copy_value(arena, &copy->items[i], &value->items[i]);
    }
}

const struct resp_value *arena_copy_value(struct arena *arena, const struct resp_value *value)
{
    struct resp_value *copy = ARENA_NEW(arena, struct resp_value, 1);
    copy_value(arena, copy, value);
    return copy;
}

void arena_clear(struct arena *arena)
{
    if (arena->next == NULL || arena->blocks->next != NULL) {
        arena_free(arena);
        return;
    }
    arena->next = memset(arena->blocks->bytes, 0, BLOCK_SIZE - arena->room);
    arena->room = BLOCK_SIZE;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks != NULL) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
