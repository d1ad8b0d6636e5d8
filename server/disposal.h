/* Frees what has left the keyspace, off the loop where that is asked for and worth it. */
#pragma once

#include "server/node.h"

void dispose_entry(struct node *node, struct entry *entry, enum removal_cause cause);
void dispose_database(struct node *node, struct database *database, bool lazily);
