/* The keys that a workload's clients share, and when each is thought to expire. */
#pragma once

#include "base/random.h"
#include "harness/workload/kind.h"

struct key_slot {
    int64_t number; /* in the key's name */
    int turns;
};

struct key_pool {
    const struct workload_definition *definition;
    const char *prefix;
    bool is_tagged; /* the names end in the prefix again, in braces, and so share a slot */
    struct key_slot *slots;
    size_t count;
    size_t fields; /* at least 1 */
    int64_t *due;  /* for each field of each slot, on the history's clock; 0 when not known */
};

/* What a turn acts on. */
struct target {
    size_t slot;
    size_t field;
    int64_t number;
};

void key_pool_init(struct key_pool *pool, const struct workload_definition *definition,
                   const char *prefix, size_t count);
void key_pool_free(struct key_pool *pool);

struct target key_pool_draw(const struct key_pool *pool, struct random *random);
/* The best of several draws: the one whose deadline is nearest to `now`. */
struct target key_pool_aim(const struct key_pool *pool, struct random *random, int64_t now);
/* 0 if it is not known. */
int64_t key_pool_due(const struct key_pool *pool, struct target target);
void key_pool_expect(struct key_pool *pool, struct target target, int64_t due);
/* Counts a turn, after which the slot may hold a new key. */
void key_pool_use(struct key_pool *pool, struct target target);
