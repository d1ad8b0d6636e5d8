/* The scenarios that are built into the program. */
#pragma once

#include "harness/scenario/scenario.h"

struct builtin_scenario {
    const char *name;
    struct slice yaml;
    bool is_conformance; /* it comes from harness/scenarios/conformance/ */
};

/* Made by the build, in order of name, with those of conformance last. */
extern const struct builtin_scenario builtin_scenarios[];
extern const size_t builtin_scenario_count;

/* As scenario_parse. */
bool builtin_parse(struct scenario *scenario, const struct builtin_scenario *builtin,
                   struct error *error);
