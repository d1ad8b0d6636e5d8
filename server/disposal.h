/* Frees what has left the keyspace, off the loop where that is asked for and worth it. */
#pragma once

#include "store/keyspace.h"

struct node;

/* What has been handed to the background thread and is not freed yet. */
struct disposal {
    size_t pending_objects;
    size_t pending_bytes;
};

void dispose_entry(struct node *node, struct entry *entry, enum removal_cause cause);
void dispose_database(struct node *node, struct database *database, bool lazily);
