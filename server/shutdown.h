/* Ends the node in order, for SHUTDOWN and for a signal. */
#pragma once

#include "server/node.h"

enum shutdown_flag {
    SHUTDOWN_SAVE = 1 << 0,
    SHUTDOWN_NO_SAVE = 1 << 1,
    SHUTDOWN_NOW = 1 << 2,
    SHUTDOWN_FORCE = 1 << 3,
};

/* The node stops at the end of this turn, after replicas have been sent what there is. */
bool shutdown_begin(struct node *node, unsigned flags, struct error *error);
