/* --config-file, for the commands that start nodes. */
#pragma once

#include "harness/cli/cli.h"
#include "harness/scenario/config_file.h"

#define CONFIG_FILE_OPTION                                                                         \
    {                                                                                              \
        "config-file", "FILE", "Start every node from this redis.conf", false                      \
    }

/* The option replaces the scenario's `config_file`. Then all its config files are read. */
static inline bool config_option_apply(struct scenario *scenario,
                                       const struct invocation *invocation, struct error *error)
{
    if (option_given(invocation, "config-file")) {
        scenario->config_file.path = option_text(invocation, "config-file");
    }
    return config_files_load(scenario, error);
}
