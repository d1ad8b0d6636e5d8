/* The passes that follow keys through a history, each in the file of its name. */
#pragma once

#include "harness/check/states/holdings.h"
#include "harness/check/states/surprise.h"

/* Finishes every timeline, and reports each reply that its node cannot have given. */
void timelines_follow(struct checking *checking);
void timelines_free(struct checking *checking);

/* For timelines_follow, once the timelines that began before the tenure's end are finished. */
void replicas_judge(struct checking *checking, int tenure);
void progress_gather(struct checking *checking, int tenure);
/* Notes that by `known` the replica had applied a write to the key that began at `start`. */
void progress_note_write(struct progress *progress, int key, int64_t known, int64_t start);

/* Reports the replies that were possible, but that one faultless server would not have given. */
void anomalies_find(struct checking *checking);

/* In acknowledged.c. Appends what the key would have held in that stretch if the node's family had
 * been one server, which kept every write that any primary acknowledged before `unit`. */
void holdings_acknowledged(struct checking *checking, const struct unit *unit, int key,
                           holding_array *out);
