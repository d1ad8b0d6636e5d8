#include "replica/policy.h"

/* A replica never reaps: its clock may be ahead, and the primary may yet extend the deadline. */
const struct expiry_policy replica_client_policy = {.on_expired = EXPIRED_HIDE, .sweeps = false};

/* The primary found the key alive, or it would have sent a deletion first. */
const struct expiry_policy replica_stream_policy = {.on_expired = EXPIRED_LIVE, .sweeps = false};
