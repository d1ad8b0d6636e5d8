/*
 * The unit of execution: a command, a transaction, a script or a slice of reaping. It has one
 * policy and one time sample, and its effects go out together. One runs at a time.
 */
#pragma once

#include "primary/effects.h"
#include "store/keyspace.h"

struct node;

struct unit {
    struct access access; /* its context is the node */
    struct effects effects;
    bool is_open;
    bool records_effects;   /* whether anything would read them */
    bool is_divisible;      /* its effects stand alone, and need no MULTI around them */
    unsigned withheld_from; /* the readers that a script has turned off */
    size_t message_count;   /* of the effects, those that change no data */
};

struct access *unit_begin(struct node *node, const struct expiry_policy *policy);
struct access *unit_begin_at(struct node *node, const struct expiry_policy *policy,
                             struct wall_time now);
/* Sends its effects to their readers. */
void unit_end(struct node *node);

/* For a command that changes the role or replaces the data: what came before it is committed, and
 * what follows is a new unit. The first returns whether one was open, for the second. */
bool unit_interrupt(struct node *node);
void unit_continue(struct node *node, bool was_open);

/* Where to append one command as an effect, or NULL when nothing would read it. */
static inline struct buffer *unit_add_effect(struct unit *unit, unsigned db, unsigned withheld_from)
{
    if (!unit->records_effects) {
        return NULL;
    }
    effects_withhold(&unit->effects, withheld_from);
    return effects_add(&unit->effects, db);
}

/* Adds the DEL or UNLINK that announces the primary's decision to remove a key. */
void unit_add_deletion(const struct access *access, struct slice key, bool lazily);
