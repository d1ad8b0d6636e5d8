/* True time at the start of a run: from --date, the scenario, or in the simulator its dumps. */
#pragma once

#include "harness/cli/cli.h"
#include "harness/scenario/scenario.h"

#define DATE_OPTION                                                                                \
    {                                                                                              \
        "date", "DATE", "Start at this true time, such as 2026-03-01T02:00:00Z", false             \
    }

/* Sets the scenario's date, unless the cluster's own is right. */
bool start_date_choose(struct scenario *scenario, const struct invocation *invocation,
                       bool is_simulated, struct error *error);
