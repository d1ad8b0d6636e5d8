/*
 * Takes a script's writes back when a limit ends it. Each key is copied before its first change.
 * That must cost a script little, so a change to a large key makes the writes final instead. So
 * does whatever another client may have heard of.
 */
#pragma once

#include "server/call.h"

/* All zeroes is one with nothing to take back. */
struct undo {
    bool has_begun;
    bool is_final;
    bool is_writing;             /* the command that is running */
    struct effects_mark start;   /* of the first write's effects */
    struct effects_mark command; /* of the running command's */
    struct effects reapings;     /* by reads since then, which stand either way */
    struct table saved;
    size_t saved_bytes;
    struct buffer name;
};

/* Around each command of the script. */
void undo_prepare(struct undo *undo, const struct call *call);
void undo_settle(struct undo *undo, const struct call *call);
void undo_note_change(struct undo *undo, unsigned db, struct slice key);

/* The memory that the writes take while they can be undone, their effects included. */
size_t undo_footprint(const struct undo *undo, const struct node *node);
/* Restores the keys and withdraws the effects. They must not be final. */
void undo_writes(struct undo *undo, struct node *node);
void undo_free(struct undo *undo);
