/* A stage with one node, whose end of each connection the test holds. */
#pragma once

#include "harness/cluster/stage.h"
#include "tests/support/host_rig.h"

/* It must stay where it is while it is open. */
struct played_node {
    struct host_rig *rig;
    struct cluster cluster;
    struct history history;
    struct stage stage;
    struct acceptor acceptor;
    struct speaker speaker;
};

void played_node_open(struct played_node *node, enum host_rig_kind kind);
/* Waits for a connection, and gives it to `speaker`. */
void played_node_accept(struct played_node *node);
void played_node_close(struct played_node *node);
