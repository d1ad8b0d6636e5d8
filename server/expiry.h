/* Decides when a node reaps keys that nobody asks for. */
#pragma once

#include "primary/sampling.h"

struct node;

struct expiry {
    bool is_disabled; /* by DEBUG SET-ACTIVE-EXPIRE 0 */
    struct timer *timer;
    bool is_armed;
    int64_t armed_for_ms;      /* the deadline that the timer waits for */
    uint64_t changes_at_slice; /* the node's count of changes after the last slice */
    struct mono_time cycle_began;
    bool has_ticked; /* the timer fired in this turn */
    struct sampling sampling;
    struct wall_time snapshot_time; /* when the last snapshot was cleared to start */
};

void expiry_start(struct node *node);
void expiry_stop(struct node *node);
void expiry_end_turn(struct node *node);
/* `hz`, as dynamic-hz has raised it. */
int64_t expiry_hz(const struct node *node);
/* However long that takes. The client policy must be one that reaps. */
void expiry_reap_all(struct node *node);

/*
 * Leaving an expired key out of a snapshot is an expiry decision. So under `snapshot-expired-keys
 * skip` a primary first reaps what is due, in the ordinary way, and the writer then writes all that
 * is stored. Every file matches one offset, and no clock step can bring a missing key back.
 *
 * The first call reaps one slice and tells whether a snapshot may start in this turn. Call it
 * between units; if it says no, another turn follows at once. The second reaps everything.
 */
bool expiry_ready_for_snapshot(struct node *node);
void expiry_reap_for_snapshot(struct node *node);
