#pragma once

#include "store/policy.h"

extern const struct expiry_policy replica_client_policy;
extern const struct expiry_policy writable_replica_client_policy;
extern const struct expiry_policy replica_stream_policy;
