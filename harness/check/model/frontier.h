/* The ways in which a search may have got this far, without those that another makes pointless. */
#pragma once

#include "harness/check/model/state.h"

/*
 * One way. Each open access has a slot, and so a bit in two sets: those that must still take
 * effect, and the writes that still may.
 */
struct path {
    struct state state;
    uint64_t bits[];
};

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
    bool overflowed;
    uint64_t steps;
};

struct frontier {
    struct frontier_rules *rules;
    char *paths;
    size_t count;
    size_t room; /* in bytes */
};

static inline size_t path_size(const struct frontier_rules *rules)
{
    return sizeof(struct path) + 2 * rules->words * sizeof(uint64_t);
}

static inline uint64_t *path_must(struct path *path)
{
    return path->bits;
}

static inline uint64_t *path_may(struct path *path, const struct frontier_rules *rules)
{
    return path->bits + rules->words;
}

static inline struct path *frontier_at(const struct frontier *frontier, size_t index)
{
    return (struct path *)(void *)(frontier->paths + index * path_size(frontier->rules));
}

/* Whether some path in it can do all that `path` can. */
bool frontier_covers(const struct frontier *frontier, const struct path *path);
void frontier_add(struct frontier *frontier, const struct path *path);
/* Adds it whatever the width, and whatever else is there. */
void frontier_append(struct frontier *frontier, const struct path *path);
void frontier_free(struct frontier *frontier);
