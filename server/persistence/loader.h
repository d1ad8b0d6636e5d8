/* Fills the node from its AOF or RDB, a slice a turn, so that it can answer LOADING meanwhile. */
#pragma once

#include "persist/playback.h"
#include "persist/rdb_load.h"
#include "primary/effects.h"

struct node;

struct loader {
    struct node *node;
    struct playback playback;
    struct playback_consumer consumer;
    const struct expiry_policy *policy;
    struct rdb_loader *rdb;
    struct client *client;    /* runs the AOF's commands */
    struct effects deletions; /* of what a primary dropped, for replicas that resume */
    struct mono_time began;
    struct mono_time last_report;
};

/* At start. It fails at once for what shows at once; a later failure stops the host. */
bool loader_begin(struct node *node, struct error *error);
void loader_end_turn(struct node *node);
void loader_stop(struct node *node);

/* Writes the RDB, or syncs the AOF, and loads it back, all on the loop. On failure the data stay.
 */
bool loader_reload(struct node *node, bool from_aof, struct error *error);
