/* What a node may have stored under a key, by the timelines that are finished so far. */
#pragma once

#include "harness/check/checking.h"

/* By `known`, a replica had surely got as far as `position`. */
struct proof {
    int64_t known;
    int64_t position;
};

typedef ARRAY(struct proof) proof_array;

/* What a replica's own replies, and others' reports of it, prove of how far it had got. */
struct progress {
    proof_array times;        /* it held what its upstream did at such a time. Both members rise */
    proof_array *links;       /* likewise, an offset of each link */
    ARRAY(struct proof) keys; /* for each key, the start of the latest write that it had shown */
    bool knows_local_keys;    /* its own timeline has been searched for them */
};

void proofs_add(proof_array *proofs, struct proof proof);

/* Each appends to `out`, and leaves at least one there. */
void holdings_of_node(struct checking *checking, int node, int key, struct range during,
                      holding_array *out);
void holdings_of_tenure(struct checking *checking, int tenure, int key, struct range during,
                        holding_array *out);
void holdings_of_timeline(struct checking *checking, struct timeline *timeline, int key,
                          struct range positions, holding_array *out);

/*
 * A search of a replica's timeline follows only its local keys. For any other key that a unit on it
 * meets, this sets `holding` to what replication had put there, and returns true.
 */
bool holding_from_upstream(struct checking *checking, const struct timeline *timeline,
                           const struct unit *unit, int key, struct holding *holding);

/* In inheritance.c. Gives a key that has no versions yet those that the timeline can begin with. */
void timeline_inherit(struct checking *checking, struct timeline *timeline, int key);

/* Whether a script that the model lost track of may have written to the key meanwhile. */
bool holdings_are_in_doubt(const struct checking *checking, int node, int key, struct range during);
