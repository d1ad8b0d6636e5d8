/* The table of subcommands. */
#include "harness/cli/commands.h"

const struct cli_command *const cli_commands[] = {
    &cli_diff,
    &cli_inspect,
    &cli_help,
    NULL,
};
