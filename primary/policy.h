#pragma once

#include "store/policy.h"

extern const struct expiry_policy primary_client_policy;
extern const struct expiry_policy primary_paused_policy;
