/* A reply that the values at hand do not explain, and what is wrong with it. */
#pragma once

#include "harness/check/states/attempt.h"

/* Which values those were. */
enum viewpoint {
    /* All that the node can have held, so this is a violation: */
    ON_PRIMARY,     /* or on a replica, with its local keys */
    ACROSS_TENURES, /* on a primary, by what it began with */
    ON_REPLICA,
    TOO_FAR_BEHIND, /* what its primary held, for longer than any fault accounts for */
    /* What one faultless server would have held, so this is an anomaly: */
    BY_WRONG_CLOCK,
    BY_LAG,
    BY_CHANGE_OF_PRIMARY,
};

enum surprise_shape {
    OUTLIVED, /* it showed what was due */
    MISSING,  /* it lacked what was not */
    RETURNED, /* it showed a key that was gone */
    DIFFERENT,
};

struct surprise {
    enum viewpoint viewpoint;
    enum surprise_shape shape;
    struct unit *unit;
    int key; /* NO_KEY if it has none */
    struct holding expected;
    struct model_deadline deadline; /* that it outlived or fell short of; or NO_DEADLINE */
    int64_t size_us;                /* by how much */
    int64_t lag_us;                 /* how far a replica was behind */
    bool was_hidden;                /* the replica stored the key, with a deadline */
    size_t cause;                   /* of an anomaly; otherwise NO_EVENT */
};

/* `attempt` fits none of the candidates. */
struct surprise surprise_of(struct attempt attempt, struct candidates *candidates);

static inline bool surprise_is_anomaly(const struct surprise *surprise)
{
    return surprise->viewpoint >= BY_WRONG_CLOCK;
}

/* With the surprise's key, verdict, cause and size, and the operations that show it. */
struct finding surprise_finding(const struct checking *checking, const struct surprise *surprise);
/* "v1 since 2.000 s" */
const char *surprise_expectation(struct checking *checking, const struct surprise *surprise);
/* ", so j1 was popped twice", or "". */
const char *surprise_consequence(struct checking *checking, const struct surprise *surprise);

/* Offers it to the checks, unless a script that was not followed may be behind it. In check.c. */
void surprise_report(struct checking *checking, const struct surprise *surprise);
