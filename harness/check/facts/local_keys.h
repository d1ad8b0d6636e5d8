/*
 * A key is local to a node if it may differ there from what replication alone would give: a client
 * wrote it on that node or one upstream while that was a replica, or a later write made it out of
 * such a key.
 */
#pragma once

#include "harness/check/facts/facts.h"

/* Call it once the units are read. */
void local_keys_gather(struct facts *facts);

/* Accepts NO_KEY, for one that no operation names. */
bool key_is_local(const struct facts *facts, int key, int node);
/* Whether it still is at that time. It is not if the stream has since replaced it whole. */
bool key_is_still_local(const struct facts *facts, int key, int node, int64_t time);
/* Whether one of its keys is local to its node. */
bool unit_has_local_key(const struct facts *facts, const struct unit *unit);
