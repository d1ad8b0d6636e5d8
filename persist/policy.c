#include "persist/policy.h"

/* A snapshot is exactly the data at one offset. A primary that wants expired keys left out reaps
 * them first: leaving one out here would be an expiry decision that nobody hears of. */
const struct expiry_policy snapshot_policy = {.on_expired = EXPIRED_LIVE};

const struct expiry_policy primary_load_policy = {.on_expired = EXPIRED_REAP};

/* The primary may yet extend the deadline. */
const struct expiry_policy replica_load_policy = {.on_expired = EXPIRED_LIVE};

/* A later command in the file may extend the deadline, and every deletion is in there too. */
const struct expiry_policy aof_replay_policy = {.on_expired = EXPIRED_LIVE};
