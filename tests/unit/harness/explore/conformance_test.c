#include "harness/explore/conformance.h"

#include <criterion/criterion.h>

#include "harness/scenario/builtin.h"

enum {
    DEFAULT_SEEDS = 1000
};

Test(conformance, the_default_seeds_reach_every_scenario_once)
{
    size_t next = 0;
    while (!builtin_scenarios[next].is_conformance) {
        next++;
    }
    for (int64_t seed = 0; seed <= DEFAULT_SEEDS; seed++) {
        struct scenario plan;
        if (conformance_plan(&plan, seed, &(struct subject){0})) {
            cr_assert_str_eq(plan.conformance, builtin_scenarios[next++].name);
            cr_assert(plan.about != NULL && plan.variants.count == 0, "%s", plan.conformance);
            scenario_free(&plan);
        }
    }
    cr_assert_eq(next, builtin_scenario_count);
}
