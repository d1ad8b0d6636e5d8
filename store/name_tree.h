/* Objects in the order of their names. Each begins with a struct named, and owns its name. */
#pragma once

#include "base/slice.h"
#include "base/tree.h"

struct named {
    struct tree_node node;
    struct slice name;
};

/* These three return NULL when there is none. */
void *name_tree_find(const struct tree *tree, struct slice name);

static inline void *name_tree_first(const struct tree *tree)
{
    return tree_first(tree);
}

static inline void *name_tree_next(const struct named *named)
{
    return tree_next(&named->node);
}

/* A zeroed object of `size` bytes under a new name. Both keep `*footprint` up to date. */
void *name_tree_add(struct tree *tree, struct slice name, size_t size, size_t *footprint);
void name_tree_delete(struct tree *tree, struct named *named, size_t *footprint);

/* Declares `item`, whose type has the member `named`. The body must not delete it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and declarators */
#define NAME_TREE_EACH(item, tree, type)                                                           \
    for (type *item = name_tree_first(tree); item != NULL; item = name_tree_next(&item->named))
/* NOLINTEND(bugprone-macro-parentheses) */
