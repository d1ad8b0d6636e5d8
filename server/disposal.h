/* Frees what has left the keyspace, off the loop where that is asked for and worth it. */
#pragma once

#include "store/keyspace.h"

struct node;

enum {
    DISPOSAL_BATCH = 64
};

struct disposal {
    /* What has been handed to the background thread and is not freed yet. */
    size_t pending_objects;
    size_t pending_bytes;
    /* Small strings are freed together, so that the allocator's cache misses overlap. */
    struct entry *batch[DISPOSAL_BATCH];
    size_t batch_count;
};

void disposal_free_batch(struct disposal *disposal);

void dispose_entry(struct node *node, struct entry *entry, enum removal_cause cause);
void dispose_database(struct node *node, struct database *database, bool lazily);
