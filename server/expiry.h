/* Decides when a node reaps keys that nobody asks for. */
#pragma once

#include "base/host.h"

struct node;

struct expiry {
    bool is_disabled; /* by DEBUG SET-ACTIVE-EXPIRE 0 */
    struct timer *timer;
    bool is_armed;
    int64_t armed_for_ms;      /* the deadline that the timer waits for */
    uint64_t changes_at_slice; /* the node's count of changes after the last slice */
};

void expiry_start(struct node *node);
void expiry_stop(struct node *node);
void expiry_end_turn(struct node *node);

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
