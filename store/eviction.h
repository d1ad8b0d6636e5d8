/* Chooses the key to give up when memory is short. */
#pragma once

#include "store/keyspace.h"

/* In the order of the names of maxmemory-policy. */
enum eviction_policy {
    EVICT_VOLATILE_LRU,
    EVICT_VOLATILE_LFU,
    EVICT_VOLATILE_RANDOM,
    EVICT_VOLATILE_TTL,
    EVICT_ALLKEYS_LRU,
    EVICT_ALLKEYS_LFU,
    EVICT_ALLKEYS_RANDOM,
    EVICT_NOTHING,
};

static inline bool eviction_counts_frequency(enum eviction_policy policy)
{
    return policy == EVICT_VOLATILE_LFU || policy == EVICT_ALLKEYS_LFU;
}

/* Selects the victim's database in `access`. NULL when the policy allows none. */
struct entry *eviction_choose(struct access *access, enum eviction_policy policy, size_t samples,
                              struct random *random);
