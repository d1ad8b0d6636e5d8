/* Memory that is taken piece by piece and freed at once. All zeroes is an empty arena. */
#pragma once

#include "base/alloc.h"
#include "proto/value.h"

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
    size_t size; /* of all its blocks */
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
ALLOCATES void *arena_allocate(struct arena *arena, size_t size);
/* The copy is followed by a NUL. */
struct slice arena_copy(struct arena *arena, struct slice bytes);
const struct resp_value *arena_copy_value(struct arena *arena, const struct resp_value *value);
/* Frees every piece, and may keep memory for the next ones. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))
