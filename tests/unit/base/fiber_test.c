#include <criterion/criterion.h>

#include "base/fiber.h"

struct counter {
    struct fiber *fiber;
    int count;
};

static void count_down(struct counter *counter, int depth)
{
    if (depth > 0) {
        count_down(counter, depth - 1);
        counter->count += depth;
        fiber_yield(counter->fiber);
    }
}

static void run(void *context)
{
    count_down(context, 3);
}

Test(fiber, continues_at_the_depth_where_it_yielded_and_can_run_again)
{
    struct counter counter = {0};
    counter.fiber = fiber_new(run, &counter);
    for (int round = 0; round < 2; round++) {
        counter.count = 0;
        for (int depth = 1; depth <= 3; depth++) {
            cr_assert_not(fiber_resume(counter.fiber));
            cr_assert_eq(counter.count, depth * (depth + 1) / 2);
        }
        cr_assert(fiber_resume(counter.fiber));
    }
    fiber_free(counter.fiber);
}
