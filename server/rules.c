#include "server/rules.h"

#include "persist/policy.h"
#include "primary/policy.h"
#include "replica/policy.h"

const struct expiry_rules sound_expiry_rules = {
    .primary_client = &primary_client_policy,
    .paused_primary_client = &primary_paused_policy,
    .replica_client = &replica_client_policy,
    .writable_replica_client = &writable_replica_client_policy,
    .replication_stream = &replica_stream_policy,
    .primary_load = &primary_load_policy,
    .replica_load = &replica_load_policy,
    .aof_replay = &aof_replay_policy,
    .snapshot = &snapshot_policy,
};
