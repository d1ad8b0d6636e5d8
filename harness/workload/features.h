/* Commands that only some servers have. */
#pragma once

#include "harness/run/cluster.h"

enum server_feature {
    FEATURE_NONE,
    FEATURE_EXPIRE_OPTIONS,
    FEATURE_IFEQ,
    FEATURE_FIELD_TTLS,
    FEATURE_HSETEX, /* and HGETEX */
};

bool server_has(const struct server_identity *server, enum server_feature feature);
