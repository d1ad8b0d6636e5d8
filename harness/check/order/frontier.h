/* The ways in which a search may have got this far, without those that another makes pointless. */
#pragma once

#include "harness/check/states/timeline.h"

/*
 * A path is one way. Each open item has a slot, and so a bit in two sets: those that must still
 * take effect, and the writes that still may. After the two sets comes a holding for each key.
 */
struct path;

/* What a full frontier does with one more path. */
enum overflow {
    OVERFLOW_DROP,  /* forgets the least promising, so that only success is conclusive */
    OVERFLOW_MERGE, /* widens two into one, so that only failure is conclusive */
};

/* Shared by the frontiers of one search. */
struct frontier_rules {
    size_t words; /* in each of the two sets */
    size_t width; /* how many paths fit */
    enum overflow overflow;
    size_t overflows;
    uint64_t steps;
};

struct frontier {
    struct frontier_rules *rules;
    size_t key_count;
    char *paths;
    size_t count;
    size_t room; /* in bytes */
};

static inline size_t path_size(const struct frontier *frontier)
{
    return 2 * frontier->rules->words * sizeof(uint64_t) +
           frontier->key_count * sizeof(struct holding);
}

static inline uint64_t *path_must(const struct path *path)
{
    return (uint64_t *)path;
}

static inline uint64_t *path_may(const struct path *path, const struct frontier_rules *rules)
{
    return path_must(path) + rules->words;
}

static inline struct holding *path_holdings(const struct path *path,
                                            const struct frontier_rules *rules)
{
    return (struct holding *)(path_must(path) + 2 * rules->words);
}

static inline struct path *frontier_at(const struct frontier *frontier, size_t index)
{
    return (struct path *)(frontier->paths + index * path_size(frontier));
}

static inline bool slots_have(const uint64_t *set, size_t slot)
{
    return (set[slot / 64] >> (slot % 64)) & 1;
}

static inline void slots_put(uint64_t *set, size_t slot, bool is_member)
{
    uint64_t bit = UINT64_C(1) << (slot % 64);
    set[slot / 64] = is_member ? set[slot / 64] | bit : set[slot / 64] & ~bit;
}

static inline void frontier_clear(struct frontier *frontier, size_t key_count)
{
    frontier->count = 0;
    frontier->key_count = key_count;
}

/* Whether some path in it can do all that `path` can. */
bool frontier_covers(const struct frontier *frontier, const struct path *path);
void frontier_add(struct frontier *frontier, const struct path *path);
/* Adds a copy whatever the width, and whatever else is there. With NULL, adds one of zeroes. */
struct path *frontier_append(struct frontier *frontier, const struct path *path);
/* Widens its paths into one. */
void frontier_collapse(struct frontier *frontier);
void frontier_swap(struct frontier *a, struct frontier *b);
void frontier_free(struct frontier *frontier);
