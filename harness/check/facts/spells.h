/* The stretches in which one process of a node had one role. */
#pragma once

#include "harness/check/check.h"

struct spell {
    int node;
    int upstream;  /* NO_NODE for a primary */
    size_t cause;  /* the start or change of role that began it, or NO_EVENT */
    size_t ending; /* likewise */
    /* It lay somewhere in here. Where the role changed, neighbours overlap. */
    int64_t from;
    int64_t until;
    int64_t surely_until;
    int64_t process_until;
    int previous; /* the node's spell before this one, or NO_SPELL */
};

typedef ARRAY(struct spell) spell_array;

/* By node, and then by time. */
spell_array spells_of(const struct history *history);

static inline bool spell_is_primary(const struct spell *spell)
{
    return spell->upstream == NO_NODE;
}

static inline bool spell_overlaps(const struct spell *spell, int node, int64_t start, int64_t end)
{
    return spell->node == node && start <= spell->until && end >= spell->from;
}

/* The only spell of the node that these times overlap, or NO_SPELL. */
int spells_find(const spell_array *spells, int node, int64_t start, int64_t end);
/* By when the process that could have taken a command at that time had ended. */
int64_t spells_process_end(const spell_array *spells, int node, int64_t time);
