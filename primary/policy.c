#include "primary/policy.h"

/* The primary owns every expiry decision, and each one goes to the stream and the AOF. */
const struct expiry_policy primary_client_policy = {.on_expired = EXPIRED_REAP, .sweeps = true};

/* A pause promises that the offset stands still, so that a replica can catch up with it. */
const struct expiry_policy primary_paused_policy = {.on_expired = EXPIRED_HIDE, .sweeps = false};
