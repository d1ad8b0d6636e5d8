/*
 * An intrusive weight-balanced tree. The subtree sizes that balance it also give ranks.
 * All zeroes is an empty tree.
 *
 * It knows nothing of keys: search with tree_partition, and insert at what that finds.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum tree_side {
    TREE_LEFT,
    TREE_RIGHT,
};

struct tree_node {
    struct tree_node *child[2];
    struct tree_node *parent;
    size_t size;
};

struct tree {
    struct tree_node *root;
};

static inline size_t tree_count(const struct tree *tree)
{
    return tree->root == NULL ? 0 : tree->root->size;
}

/* The last node for which `precedes` holds, or NULL. It must hold for a prefix of the nodes. */
static inline struct tree_node *
tree_partition(const struct tree *tree, bool (*precedes)(const struct tree_node *, const void *),
               const void *target)
{
    struct tree_node *last = NULL;
    struct tree_node *node = tree->root;
    while (node != NULL) {
        bool go_right = precedes(node, target);
        last = go_right ? node : last;
        node = node->child[go_right];
    }
    return last;
}

/* Inserts at the front when `previous` is NULL. */
void tree_insert_after(struct tree *tree, struct tree_node *previous, struct tree_node *node);
void tree_remove(struct tree *tree, struct tree_node *node);

/* These return NULL when there is no such node. */
struct tree_node *tree_first(const struct tree *tree);
struct tree_node *tree_last(const struct tree *tree);
struct tree_node *tree_next(const struct tree_node *node);
struct tree_node *tree_previous(const struct tree_node *node);
struct tree_node *tree_at(const struct tree *tree, size_t rank);

/* How many nodes come before this one. */
size_t tree_rank(const struct tree_node *node);
