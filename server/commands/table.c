#include "server/commands/groups.h"

/* In the order of the reference page. Neighbours with one title share a section. */
const struct command_group *const command_groups[] = {
    &string_write_commands,
    &string_read_commands,
    &string_range_commands,
    &counter_commands,
    &bit_commands,
    &key_commands,
    &database_commands,
    &ttl_commands,
    &transaction_commands,
    &connection_commands,
    &client_commands,
    &replication_commands,
    &config_commands,
    &server_commands,
    &introspection_commands,
    &debug_commands,
};

const size_t command_group_count = COUNT_OF(command_groups);
