/* Which expiry policy each asker gets. The simulator swaps a row to plant a bug. */
#pragma once

#include "store/policy.h"

struct expiry_rules {
    const struct expiry_policy *primary_client;
    const struct expiry_policy *paused_primary_client;
    const struct expiry_policy *replica_client;
    const struct expiry_policy *writable_replica_client;
    const struct expiry_policy *replication_stream;
    const struct expiry_policy *primary_load;
    const struct expiry_policy *replica_load;
    const struct expiry_policy *aof_replay;
    const struct expiry_policy *snapshot;
};

extern const struct expiry_rules sound_expiry_rules;
