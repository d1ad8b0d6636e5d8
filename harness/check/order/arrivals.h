/*
 * When replication may have changed a replica's local keys. Their timeline has the clients' units,
 * and allows for the stream and for snapshots by what is gathered here.
 */
#pragma once

#include "harness/check/checking.h"

typedef ARRAY(struct range) range_array;

struct arrivals {
    /* For each key, the stretches in which the stream may have written it any number of times. They
     * are in order, and do not overlap. */
    range_array *keys;
    size_t key_count;
};

struct arrivals arrivals_of(const struct facts *facts, int tenure);
void arrivals_free(struct arrivals *arrivals);
/* Whether the stream may have written one of its keys while it ran. */
bool arrivals_meet(const struct arrivals *arrivals, const struct unit *unit);

/* When the snapshot of a full sync can have replaced the replica's data. */
struct range snapshot_arrival(const struct facts *facts, size_t link);
/* Whether that snapshot surely did not have the key. */
bool snapshot_lacks(struct checking *checking, size_t link, int key);
