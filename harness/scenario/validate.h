/* The parts of scenario_validate that the runner also applies, to steps that arrive as it runs. */
#pragma once

#include "harness/scenario/scenario.h"

enum node_condition {
    CONDITION_RUNNING,
    CONDITION_PAUSED,
    CONDITION_DOWN,
    CONDITION_CHANGING,
};

/* Refuses a step that can never work, such as a link from a node to itself. */
bool step_check(const struct step *step, struct error *error);

/* Refuses a step that cannot work on nodes in these conditions, or else updates them. */
bool step_check_nodes(const struct scenario *scenario, const struct step *step,
                      enum node_condition *conditions, struct error *error);
