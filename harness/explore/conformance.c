#include "harness/explore/conformance.h"

#include <inttypes.h>

#include "base/contract.h"
#include "harness/scenario/builtin.h"

static const struct builtin_scenario *scenario_of(int64_t seed)
{
    int64_t reached = 0;
    for (size_t i = 0; i < builtin_scenario_count; i++) {
        if (builtin_scenarios[i].is_conformance && (reached += CONFORMANCE_STRIDE) == seed) {
            return &builtin_scenarios[i];
        }
    }
    return NULL;
}

bool conformance_plan(struct scenario *plan, int64_t seed, const struct subject *subject)
{
    const struct builtin_scenario *builtin = scenario_of(seed);
    if (builtin == NULL) {
        return false;
    }
    struct error ignored;
    bool is_well_formed = builtin_parse(plan, builtin, &ignored);
    REQUIRE(is_well_formed);
    struct launch launch = subject_launch(subject);
    launch.request.scenario = plan;
    if (!run_supports(plan, launch.is_simulated, &ignored) ||
        launch_lacks(&launch, &(struct need){0})) {
        scenario_free(plan);
        return false;
    }
    char *name = text_format("seed-%" PRId64, seed);
    plan->name = scenario_keep(plan, slice_of(name));
    free(name);
    plan->seed = GIVEN(seed);
    plan->conformance = builtin->name;
    return true;
}
