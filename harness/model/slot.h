/* The slots into which a Cluster sorts its keys. */
#pragma once

#include "base/slice.h"

enum {
    SLOT_COUNT = 16384
};

int slot_of_key(struct slice key);

/* When they are split evenly. Of one past the last shard, it is SLOT_COUNT. */
static inline int slot_first_of_shard(size_t shard, size_t shards)
{
    return (int)((shard * SLOT_COUNT + shards / 2) / shards);
}
