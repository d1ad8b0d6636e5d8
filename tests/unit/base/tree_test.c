#include <criterion/criterion.h>

#include "base/array.h"
#include "base/random.h"
#include "base/tree.h"

static size_t height_of(const struct tree_node *node)
{
    if (node == NULL) {
        return 0;
    }
    size_t left = height_of(node->child[TREE_LEFT]);
    size_t right = height_of(node->child[TREE_RIGHT]);
    return MAX(left, right) + 1;
}

Test(tree, matches_an_array_under_random_changes)
{
    static struct tree_node nodes[4000];
    ARRAY(struct tree_node *) model = {0};
    struct random random = random_stream(1, "tree");
    struct tree tree = {0};

    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        size_t at = random_below(&random, model.count + 1);
        tree_insert_after(&tree, at == 0 ? NULL : tree_at(&tree, at - 1), &nodes[i]);
        ARRAY_PUSH(&model, NULL);
        memmove(&model.items[at + 1], &model.items[at], (model.count - 1 - at) * sizeof(void *));
        model.items[at] = &nodes[i];
        if (random_chance(&random, 0.4)) {
            at = random_below(&random, model.count);
            tree_remove(&tree, model.items[at]);
            ARRAY_REMOVE(&model, at);
        }
    }

    cr_assert_eq(tree_count(&tree), model.count);
    struct tree_node *node = tree_first(&tree);
    for (size_t rank = 0; rank < model.count; rank++, node = tree_next(node)) {
        cr_assert_eq(node, model.items[rank]);
        cr_assert_eq(tree_rank(node), rank);
        cr_assert_eq(tree_previous(node), rank == 0 ? NULL : model.items[rank - 1]);
    }
    cr_assert_null(node);
    ARRAY_FREE(&model);
}

Test(tree, stays_shallow_when_filled_in_order)
{
    static struct tree_node nodes[1 << 14];
    struct tree tree = {0};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        tree_insert_after(&tree, tree_last(&tree), &nodes[i]);
    }
    cr_assert_leq(height_of(tree.root), 2 * 14);
}
