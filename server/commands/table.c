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
    &dump_commands,
    &ttl_commands,
    &hash_commands,
    &hash_deadline_commands,
    &list_commands,
    &list_pop_commands,
    &set_commands,
    &sorted_set_commands,
    &sorted_set_range_commands,
    &sorted_set_pop_commands,
    &sorted_set_algebra_commands,
    &member_commands,
    &transaction_commands,
    &script_commands,
    &pubsub_commands,
    &connection_commands,
    &client_commands,
    &replication_commands,
    &sync_commands,
    &server_commands,
    &config_commands,
    &introspection_commands,
    &diagnostic_commands,
    &object_commands,
    &debug_commands,
};

const size_t command_group_count = COUNT_OF(command_groups);
