#include "base/tree.h"

/* The only integer parameters that keep such a tree balanced (Hirai and Yamamoto, 2011). */
enum {
    MAX_IMBALANCE = 3,
    DOUBLE_ROTATION_RATIO = 2,
};

static size_t size_of(const struct tree_node *node)
{
    return node == NULL ? 0 : node->size;
}

static size_t weight_of(const struct tree_node *node)
{
    return size_of(node) + 1;
}

static void recount(struct tree_node *node)
{
    node->size = size_of(node->child[TREE_LEFT]) + size_of(node->child[TREE_RIGHT]) + 1;
}

static enum tree_side opposite(enum tree_side side)
{
    return side == TREE_LEFT ? TREE_RIGHT : TREE_LEFT;
}

static enum tree_side side_of(const struct tree_node *node)
{
    return node->parent->child[TREE_LEFT] == node ? TREE_LEFT : TREE_RIGHT;
}

static void adopt(struct tree_node *parent, enum tree_side side, struct tree_node *child)
{
    parent->child[side] = child;
    if (child != NULL) {
        child->parent = parent;
    }
}

static void replace(struct tree *tree, const struct tree_node *old, struct tree_node *successor)
{
    if (old->parent != NULL) {
        adopt(old->parent, side_of(old), successor);
        return;
    }
    tree->root = successor;
    if (successor != NULL) {
        successor->parent = NULL;
    }
}

/* Lifts the child on `side` above `node`, and returns it. */
static struct tree_node *rotate(struct tree *tree, struct tree_node *node, enum tree_side side)
{
    struct tree_node *lifted = node->child[side];
    replace(tree, node, lifted);
    adopt(node, side, lifted->child[opposite(side)]);
    adopt(lifted, opposite(side), node);
    recount(node);
    recount(lifted);
    return lifted;
}

static void rebalance_upward(struct tree *tree, struct tree_node *node)
{
    for (; node != NULL; node = node->parent) {
        recount(node);
        enum tree_side heavy = size_of(node->child[TREE_LEFT]) > size_of(node->child[TREE_RIGHT])
                                   ? TREE_LEFT
                                   : TREE_RIGHT;
        enum tree_side light = opposite(heavy);
        struct tree_node *child = node->child[heavy];
        if (child == NULL || weight_of(child) <= MAX_IMBALANCE * weight_of(node->child[light])) {
            continue;
        }
        if (child->child[light] != NULL &&
            weight_of(child->child[light]) >=
                DOUBLE_ROTATION_RATIO * weight_of(child->child[heavy])) {
            rotate(tree, child, light);
        }
        node = rotate(tree, node, heavy);
    }
}

static struct tree_node *outermost(struct tree_node *node, enum tree_side side)
{
    while (node != NULL && node->child[side] != NULL) {
        node = node->child[side];
    }
    return node;
}

void tree_insert_after(struct tree *tree, struct tree_node *previous, struct tree_node *node)
{
    *node = (struct tree_node){.size = 1};
    if (previous != NULL && previous->child[TREE_RIGHT] == NULL) {
        adopt(previous, TREE_RIGHT, node);
    } else if (tree->root == NULL) {
        tree->root = node;
    } else {
        struct tree_node *later = previous != NULL ? previous->child[TREE_RIGHT] : tree->root;
        adopt(outermost(later, TREE_LEFT), TREE_LEFT, node);
    }
    rebalance_upward(tree, node->parent);
}

void tree_remove(struct tree *tree, struct tree_node *node)
{
    struct tree_node *left = node->child[TREE_LEFT];
    struct tree_node *right = node->child[TREE_RIGHT];
    if (left == NULL || right == NULL) {
        replace(tree, node, left != NULL ? left : right);
        rebalance_upward(tree, node->parent);
        return;
    }
    struct tree_node *successor = outermost(right, TREE_LEFT);
    struct tree_node *lowest_changed = successor;
    if (successor != right) {
        lowest_changed = successor->parent;
        replace(tree, successor, successor->child[TREE_RIGHT]);
        adopt(successor, TREE_RIGHT, right);
    }
    adopt(successor, TREE_LEFT, left);
    replace(tree, node, successor);
    rebalance_upward(tree, lowest_changed);
}

struct tree_node *tree_first(const struct tree *tree)
{
    return outermost(tree->root, TREE_LEFT);
}

struct tree_node *tree_last(const struct tree *tree)
{
    return outermost(tree->root, TREE_RIGHT);
}

static struct tree_node *neighbour(const struct tree_node *node, enum tree_side side)
{
    if (node->child[side] != NULL) {
        return outermost(node->child[side], opposite(side));
    }
    while (node->parent != NULL && side_of(node) == side) {
        node = node->parent;
    }
    return node->parent;
}

struct tree_node *tree_next(const struct tree_node *node)
{
    return neighbour(node, TREE_RIGHT);
}

struct tree_node *tree_previous(const struct tree_node *node)
{
    return neighbour(node, TREE_LEFT);
}

struct tree_node *tree_at(const struct tree *tree, size_t rank)
{
    struct tree_node *node = tree->root;
    while (node != NULL) {
        size_t before = size_of(node->child[TREE_LEFT]);
        if (rank == before) {
            break;
        }
        node = node->child[rank > before];
        rank -= rank > before ? before + 1 : 0;
    }
    return node;
}

size_t tree_rank(const struct tree_node *node)
{
    size_t rank = size_of(node->child[TREE_LEFT]);
    for (; node->parent != NULL; node = node->parent) {
        if (side_of(node) == TREE_RIGHT) {
            rank += weight_of(node->parent->child[TREE_LEFT]);
        }
    }
    return rank;
}
