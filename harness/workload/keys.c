#include "harness/workload/keys.h"

enum {
    AIMING_DRAWS = 24
};

void key_pool_init(struct key_pool *pool, const struct workload_definition *definition,
                   const char *prefix, size_t count)
{
    size_t fields = (size_t)MAX(definition->fields, 1);
    *pool = (struct key_pool){
        .definition = definition,
        .prefix = prefix,
        .slots = allocate_zeroed(count, sizeof *pool->slots),
        .count = count,
        .fields = fields,
        .due = allocate_zeroed(count * fields, sizeof *pool->due),
    };
    for (size_t slot = 0; slot < count; slot++) {
        pool->slots[slot].number = (int64_t)slot;
    }
}

void key_pool_free(struct key_pool *pool)
{
    free(pool->slots);
    free(pool->due);
}

static int64_t *due_of(const struct key_pool *pool, struct target target)
{
    return &pool->due[target.slot * pool->fields + target.field];
}

struct target key_pool_draw(const struct key_pool *pool, struct random *random)
{
    size_t slot = random_below(random, pool->count);
    return (struct target){slot, random_below(random, pool->fields), pool->slots[slot].number};
}

static int64_t distance(const struct key_pool *pool, struct target target, int64_t now)
{
    int64_t due = *due_of(pool, target);
    return due == 0 ? INT64_MAX : llabs(due - now);
}

struct target key_pool_aim(const struct key_pool *pool, struct random *random, int64_t now)
{
    struct target best = key_pool_draw(pool, random);
    for (int i = 1; i < AIMING_DRAWS; i++) {
        struct target other = key_pool_draw(pool, random);
        if (distance(pool, other, now) < distance(pool, best, now)) {
            best = other;
        }
    }
    return best;
}

int64_t key_pool_due(const struct key_pool *pool, struct target target)
{
    return *due_of(pool, target);
}

void key_pool_expect(struct key_pool *pool, struct target target, int64_t due)
{
    *due_of(pool, target) = due;
}

void key_pool_use(struct key_pool *pool, struct target target)
{
    struct key_slot *slot = &pool->slots[target.slot];
    if (pool->definition->turns_per_key > 0 && ++slot->turns == pool->definition->turns_per_key) {
        *slot = (struct key_slot){.number = slot->number + (int64_t)pool->count};
        memset(&pool->due[target.slot * pool->fields], 0, pool->fields * sizeof *pool->due);
    }
}
