/*
 * Invariants that only the simulator can see, checked after a node's turns. A breach shows here
 * even if a later write or resync wipes it out before any client looks.
 *
 * - Equal replication ID and offset mean equal keys, values and deadlines, on any node at any time,
 *   until a replica is writable. Nor does that hold beside another server, as Redis and Valkey
 *   stream less about consumers than their snapshots hold.
 * - No replica is further along a history than the primary that wrote it.
 */
#pragma once

#include "harness/scenario/scenario.h"

struct node;

/* Set `scenario` and zero the rest. */
struct audit {
    const struct scenario *scenario;
    bool is_off;
    bool data_may_differ;
    ARRAY(struct ledger *) ledgers;
    struct audited {
        struct ledger *ledger;
        int64_t offset;
        uint64_t changes;
        bool is_primary;
    } nodes[SCENARIO_MAX_NODES];
    char *breach; /* a sentence on the first, or NULL */
};

void audit_node(struct audit *audit, size_t index, const struct node *node);
void audit_free(struct audit *audit);
