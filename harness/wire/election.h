/* Reads along on the connections that Sentinels make, to learn which of them promoted a node. */
#pragma once

#include "harness/scenario/scenario.h"
#include "harness/wire/frames.h"

enum {
    SENTINEL_ID_SIZE = 41
};

/* All zeroes is one in which nothing has happened. */
struct elections {
    /* For each Sentinel, its latest term as a candidate, and who has voted for it in that. */
    int64_t terms[SCENARIO_MAX_NODES];
    uint32_t voters[SCENARIO_MAX_NODES];
    uint32_t promoters[SCENARIO_MAX_NODES]; /* of each node */
};

/* Set the first three and zero the rest. */
struct election_watch {
    struct elections *elections;
    size_t sentinel;
    size_t callee;
    struct frames frames;
};

/* The ID that the Sentinel with this index must be given. */
void election_id_of(size_t sentinel, char id[SENTINEL_ID_SIZE]);
/* Feed a watch only one of these: what is sent to a node, or what another Sentinel replies. */
void election_read_orders(struct election_watch *watch, struct slice bytes);
void election_read_votes(struct election_watch *watch, struct slice bytes);
/* The Sentinel that last promoted the node, and those that voted for it. Forgets them. */
uint32_t election_take_promoters(struct elections *elections, size_t node);
