/* An AOF says what it holds only once it is replayed, so that is done in a scratch node. */
#pragma once

#include "harness/tools/inspect/inspection.h"

struct aof_replay;

struct aof_replay *aof_replay_new(struct inspection *inspection);
struct playback_consumer *aof_replay_consumer(struct aof_replay *replay);
/* Shows the outcome to the inspection's census, and frees the replay. */
bool aof_replay_finish(struct aof_replay *replay, struct error *error);
