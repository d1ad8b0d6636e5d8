/* How recent the files that a process started from must have been. */
#pragma once

#include "harness/check/checking.h"

struct saving {
    int64_t since; /* they show the node as it was then, or later. INT64_MIN: there may be none */
    const struct unit *write; /* which they have taken in, or NULL */
    int64_t until;            /* they show nothing later. 0: they may */
};

struct save_point {
    int64_t within_us; /* a save begins so soon after that many changes */
    int64_t changes;
};

/* From the value of `save`. */
bool save_point_take(struct slice *points, struct save_point *point);
/* It may unless `save` is given. */
bool save_point_may_be_due(const struct stalls *stalls, int node, struct range during);

/* The tenure must start a process, and follow another. */
const struct saving *saving_before(struct checking *checking, const struct tenure *tenure);
