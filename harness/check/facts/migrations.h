/* Follows keys from one shard of a Cluster to another. */
#pragma once

#include "harness/check/facts/facts.h"

/* Call it once the families are known. Where slots move, the shards become one family. */
void migrations_join_shards(struct facts *facts);

/* A node can hold such a key without owning its slot, and Redis 8 then leaves it out of listings.
 */
bool key_is_in_moved_slot(const struct facts *facts, struct slice name);

/*
 * Reads a MIGRATE as what it did to each key on its own node: it showed the value and the TTL that
 * the other node was sent, and deleted the key. False, with nothing done, for any other operation,
 * and where that is not known.
 */
bool migration_read(struct facts *facts, size_t operation);

static inline bool facts_are_in_two_shards(const struct facts *facts, int node, int other)
{
    return facts->nodes[node].shard != facts->nodes[other].shard;
}

/* Whether the unit followed an ASK about that key which came from a replica. Such an ASK says only
 * that the replica shows no key. */
bool migrations_replica_referred(const struct facts *facts, const struct unit *unit, int key);

/* The last move between the nodes' shards that had begun by then, or NO_EVENT. */
size_t migrations_last_move(const struct facts *facts, int node, int other, int64_t time);
/* What can have come between a write in one shard and a look in another at that time, or NO_EVENT.
 */
size_t migrations_cause_of_loss(const struct facts *facts, const struct tenure *written,
                                const struct tenure *read, int64_t time);
