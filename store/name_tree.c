#include "store/name_tree.h"

#include "base/alloc.h"
#include "store/footprint.h"

static bool is_at_or_before(const struct tree_node *node, const void *name)
{
    return slice_compare(((const struct named *)node)->name, *(const struct slice *)name) <= 0;
}

void *name_tree_find(const struct tree *tree, struct slice name)
{
    struct named *named = (struct named *)tree_partition(tree, is_at_or_before, &name);
    return named != NULL && slice_equal(named->name, name) ? named : NULL;
}

void *name_tree_add(struct tree *tree, struct slice name, size_t size, size_t *footprint)
{
    struct named *named = allocate_zeroed(1, size + name.length);
    char *copy = (char *)named + size;
    if (name.length > 0) {
        memcpy(copy, name.data, name.length);
    }
    named->name = (struct slice){copy, name.length};
    tree_insert_after(tree, tree_partition(tree, is_at_or_before, &name), &named->node);
    *footprint += footprint_of(size + name.length);
    return named;
}

void name_tree_delete(struct tree *tree, struct named *named, size_t *footprint)
{
    *footprint -= footprint_of((size_t)(named->name.data - (char *)named) + named->name.length);
    tree_remove(tree, &named->node);
    free(named);
}
