/* The subcommands, which harness/tools/ defines. */
#pragma once

#include "harness/cli/cli.h"

extern const struct cli_command cli_check;
extern const struct cli_command cli_clock;
extern const struct cli_command cli_diff;
extern const struct cli_command cli_down;
extern const struct cli_command cli_env;
extern const struct cli_command cli_explore;
extern const struct cli_command cli_failover;
extern const struct cli_command cli_follow;
extern const struct cli_command cli_heal;
extern const struct cli_command cli_help;
extern const struct cli_command cli_inspect;
extern const struct cli_command cli_kill;
extern const struct cli_command cli_link;
extern const struct cli_command cli_list;
extern const struct cli_command cli_move_slot;
extern const struct cli_command cli_partition;
extern const struct cli_command cli_pause;
extern const struct cli_command cli_promote;
extern const struct cli_command cli_reference;
extern const struct cli_command cli_reset;
extern const struct cli_command cli_resume;
extern const struct cli_command cli_run;
extern const struct cli_command cli_show;
extern const struct cli_command cli_start;
extern const struct cli_command cli_status;
extern const struct cli_command cli_stop;
extern const struct cli_command cli_sync;
extern const struct cli_command cli_up;
extern const struct cli_command cli_verdict;
