#include "harness/model/rope.h"

#include <criterion/criterion.h>

#include "base/array.h"
#include "base/random.h"

Test(rope, follows_an_array_and_hashes_alike_whatever_its_shape)
{
    static const struct rope_item items[] = {{1}, {2}, {3}, {4}, {5}};
    struct random random = random_stream(1, "rope");
    struct pool pool = {0};
    ARRAY(const struct rope_item *) array = {0};
    const struct rope *rope = NULL;
    for (int step = 0; step < 600; step++) {
        const struct rope *before = rope;
        size_t index = random_below(&random, array.count + 1);
        if (index < array.count && random_chance(&random, 0.3)) {
            rope = rope_remove(&pool, rope, index);
            ARRAY_REMOVE(&array, index);
        } else {
            const struct rope_item *item = &items[random_below(&random, COUNT_OF(items))];
            rope = rope_insert(&pool, rope, index, item);
            ARRAY_PUSH(&array, item);
            for (size_t i = array.count - 1; i > index; i--) {
                array.items[i] = array.items[i - 1];
            }
            array.items[index] = item;
        }
        const struct rope *appended = NULL;
        cr_assert_eq(rope_size(rope), array.count);
        for (size_t i = 0; i < array.count; i++) {
            cr_assert_eq(rope_at(rope, i), array.items[i]);
            appended = rope_insert(&pool, appended, i, array.items[i]);
        }
        cr_assert_eq(rope_hash(rope), rope_hash(appended));
        cr_assert_neq(rope_hash(rope), rope_hash(before));
        cr_assert(rope_ends_with(appended, rope_part(&pool, rope, index, array.count)));
    }
    cr_assert_leq(rope->height, 11);
    ARRAY_FREE(&array);
    pool_free(&pool);
}
