/* Reads the reply to CLUSTER NODES. */
#pragma once

#include "base/buffer.h"

/* Its text is borrowed from the reply. */
struct cluster_node {
    struct slice id;
    struct slice upstream_id; /* empty for a primary */
    struct slice slots;       /* such as "0-5460 6000 [6001->-ID]" */
    bool is_myself;
    bool is_sound; /* it has been met, and is not thought to be down */
};

/* Takes the next line. False at the end. */
bool cluster_nodes_take(struct slice *text, struct cluster_node *node);
/* By its ID, or with an empty one the node that replied. */
bool cluster_nodes_find(struct slice text, struct slice id, struct cluster_node *node);
/* The same, but for a replica it finds its primary. */
bool cluster_nodes_find_primary(struct slice text, struct slice id, struct cluster_node *node);

bool cluster_node_owns(const struct cluster_node *node, int slot);
/* The ID of the node that the slot is moving to, or nothing. A node tells only of its own moves. */
struct slice cluster_node_recipient(const struct cluster_node *node, int slot);
/* Appends "0-5460, 6000", without the moves, or "none". */
void cluster_node_describe_slots(struct buffer *out, const struct cluster_node *node);
