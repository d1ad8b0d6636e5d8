/* Which of its replicas a node can have heard from. */
#pragma once

#include "harness/check/facts/stalls.h"

enum {
    ROUNDING_SECONDS = 2 /* silence is counted in whole seconds, and once a second */
};

/* How long a silence must last before a node has surely seen it pass a limit of so many seconds. */
int64_t silence_noticed_within(const struct stalls *stalls, int node, int64_t seconds,
                               struct range during);
/* How many links may have brought an acknowledgement, during the stretch, to the process that ran
 * at `alive_at`. It stops counting at `enough`. */
int64_t links_maybe_heard(const struct stalls *stalls, int primary, struct range during,
                          int64_t alive_at, int64_t enough);
/* How many were sound throughout. */
int64_t links_surely_heard(const struct stalls *stalls, int primary, struct range during);
