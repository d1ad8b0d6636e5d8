#include "replica/policy.h"

/* A replica never reaps its primary's keys: its clock may be ahead, and the primary may yet extend
 * the deadline. Local keys may be left from a time when it was writable. */
const struct expiry_policy replica_client_policy = {.on_expired = EXPIRED_HIDE,
                                                    .reaps_local = true};

/* The primary will never send a deletion for a deadline that was set here. */
const struct expiry_policy writable_replica_client_policy = {
    .on_expired = EXPIRED_HIDE, .reaps_local = true, .writes_local = true};

/* The primary found the key alive, or it would have sent a deletion first. */
const struct expiry_policy replica_stream_policy = {.on_expired = EXPIRED_LIVE, .sweeps = false};
