/* Sends one snapshot to the replicas that wait for it, straight from the snapshot's stream. */
#pragma once

#include "primary/feed.h"

/* Once a turn: starts a sync when one is due, and paces a running one by its slowest replica. */
void full_sync_advance(struct feed *feed);
/* Does nothing when none runs. Its links must be dropped too. */
void full_sync_cancel(struct feed *feed);
