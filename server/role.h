/* Connects a node to its feed and its upstream, and changes its role. */
#pragma once

#include "server/node.h"

/* As a primary with no replicas. */
void role_start(struct node *node);
void role_stop(struct node *node);

/* The only way to change role: follows `primary`, or with NULL becomes one. The data, the
 * backlog and the IDs stay, so that a partial resync remains possible in either direction. */
void role_change(struct node *node, const struct address *primary);
