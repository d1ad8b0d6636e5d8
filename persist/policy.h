/* What writers and loaders do with expired keys. */
#pragma once

#include "store/policy.h"

extern const struct expiry_policy snapshot_policy;
extern const struct expiry_policy primary_load_policy;
extern const struct expiry_policy replica_load_policy;
extern const struct expiry_policy aof_replay_policy;
