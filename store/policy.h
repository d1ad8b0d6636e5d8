/*
 * What happens to an expired key depends on who is asking. Each asker has one row, defined beside
 * the code that it serves: primary/policy.c, replica/policy.c and persist/.
 */
#pragma once

#include <stdbool.h>

enum on_expired {
    EXPIRED_REAP, /* delete it, and tell the observer */
    EXPIRED_HIDE, /* act as if it were absent, and keep it */
    EXPIRED_LIVE, /* pay no attention to deadlines */
};

struct expiry_policy {
    enum on_expired on_expired;
    bool sweeps; /* whether an engine reaps keys that nobody asks for */
    /* For an asker that hides. See store/local_keys.h. */
    bool reaps_local;  /* local keys are reaped all the same, asked for or not */
    bool writes_local; /* it may write. The deadlines that it sets make keys local */
};

static inline bool policy_allows_writes(const struct expiry_policy *policy)
{
    return policy->on_expired != EXPIRED_HIDE || policy->writes_local;
}
