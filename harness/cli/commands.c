/* The table of subcommands. */
#include "harness/cli/commands.h"

const struct cli_command *const cli_commands[] = {
    &cli_run,       &cli_list,  &cli_show,    &cli_explore,   &cli_check,  &cli_up,
    &cli_status,    &cli_env,   &cli_verdict, &cli_reset,     &cli_down,   &cli_clock,
    &cli_partition, &cli_link,  &cli_heal,    &cli_sync,      &cli_kill,   &cli_stop,
    &cli_start,     &cli_pause, &cli_resume,  &cli_promote,   &cli_follow, &cli_failover,
    &cli_move_slot, &cli_diff,  &cli_inspect, &cli_reference, &cli_help,   NULL,
};
