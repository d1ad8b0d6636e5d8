/* The groups of rows that make up the command table, one for each file here. */
#pragma once

#include "server/call.h"

extern const struct command_group string_write_commands;
extern const struct command_group string_read_commands;
extern const struct command_group string_range_commands;
extern const struct command_group counter_commands;
extern const struct command_group bit_commands;
extern const struct command_group bit_algebra_commands;
extern const struct command_group bit_field_commands;
extern const struct command_group lcs_commands;
extern const struct command_group key_commands;
extern const struct command_group database_commands;
extern const struct command_group dump_commands;
extern const struct command_group sort_commands;
extern const struct command_group ttl_commands;
extern const struct command_group hash_commands;
extern const struct command_group hash_deadline_commands;
extern const struct command_group hash_combined_commands;
extern const struct command_group list_commands;
extern const struct command_group list_pop_commands;
extern const struct command_group set_commands;
extern const struct command_group set_algebra_commands;
extern const struct command_group sorted_set_commands;
extern const struct command_group sorted_set_range_commands;
extern const struct command_group sorted_set_pop_commands;
extern const struct command_group sorted_set_algebra_commands;
extern const struct command_group stream_add_commands;
extern const struct command_group stream_remove_commands;
extern const struct command_group stream_range_commands;
extern const struct command_group stream_read_commands;
extern const struct command_group stream_group_commands;
extern const struct command_group stream_claim_commands;
extern const struct command_group stream_pending_commands;
extern const struct command_group stream_info_commands;
extern const struct command_group stream_producer_commands;
extern const struct command_group transaction_commands;
extern const struct command_group script_commands;
extern const struct command_group pubsub_commands;
extern const struct command_group connection_commands;
extern const struct command_group client_commands;
extern const struct command_group tracking_commands;
extern const struct command_group replication_commands;
extern const struct command_group sync_commands;
extern const struct command_group server_commands;
extern const struct command_group config_commands;
extern const struct command_group introspection_commands;
extern const struct command_group diagnostic_commands;
extern const struct command_group object_commands;
extern const struct command_group debug_commands;

/* The usual combinations of flags. */
enum {
    READS = COMMAND_READONLY,
    READS_FAST = COMMAND_READONLY | COMMAND_FAST,
    WRITES = COMMAND_WRITE,
    WRITES_FAST = COMMAND_WRITE | COMMAND_FAST,
    GROWS = COMMAND_WRITE | COMMAND_DENY_OOM,
    GROWS_FAST = COMMAND_WRITE | COMMAND_DENY_OOM | COMMAND_FAST,
    SESSION = COMMAND_NO_SCRIPT | COMMAND_ANY_STATE,
    ADMINISTERS = COMMAND_ADMIN | COMMAND_NO_SCRIPT | COMMAND_ANY_STATE,
};

/* The two rows that every command with subcommands begins with. */
#define CONTAINER_ROWS(name) {name, NULL, -2, 0, NO_KEYS, "", ""}, HELP_ROW(name)
#define HELP_ROW(name)                                                                             \
    {                                                                                              \
        name "|help", reply_help, 2, COMMAND_ANY_STATE, NO_KEYS, "", "Lists the subcommands"       \
    }
