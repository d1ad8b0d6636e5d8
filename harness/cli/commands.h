/* The subcommands, each defined in the file of its name. */
#pragma once

#include "harness/cli/cli.h"

extern const struct cli_command cli_diff;
extern const struct cli_command cli_help;
extern const struct cli_command cli_inspect;
