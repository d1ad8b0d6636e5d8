/* A tenure is a stretch in which one process of a node had one role. */
#pragma once

#include "harness/check/check.h"

enum {
    NO_TENURE = -1
};

struct tenure {
    int node;
    int upstream;  /* NO_NODE for a primary */
    size_t cause;  /* the start or change of role that began it, or NO_EVENT */
    size_t ending; /* likewise */
    /* It lay somewhere in here. Where the role changed, neighbours overlap. */
    int64_t from;
    int64_t until;
    int64_t surely_until;
    int64_t process_until;
    int previous;        /* the node's tenure before this one, or NO_TENURE */
    bool starts_process; /* so its data came from files, and not from the previous tenure */
};

typedef ARRAY(struct tenure) tenure_array;

/* By node, and then by time. */
tenure_array tenures_of(const struct history *history);

static inline bool tenure_is_primary(const struct tenure *tenure)
{
    return tenure->upstream == NO_NODE;
}

static inline bool tenure_overlaps(const struct tenure *tenure, int node, int64_t start,
                                   int64_t end)
{
    return tenure->node == node && start <= tenure->until && end >= tenure->from;
}

/* The only tenure of the node that these times overlap, or NO_TENURE. */
int tenures_find(const tenure_array *tenures, int node, int64_t start, int64_t end);
/* The last one that the node had begun by that time, or NO_TENURE. */
int tenures_latest(const tenure_array *tenures, int node, int64_t time);
/* That of the primary at the head of the node's chain at that time, or NO_TENURE. */
int tenures_root(const tenure_array *tenures, int node, int64_t time);
/* By when the process that could have taken a command at that time had ended. */
int64_t tenures_process_end(const tenure_array *tenures, int node, int64_t time);
