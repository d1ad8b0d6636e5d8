/* What a cell may hold. A state stands for every content that fits it. */
#pragma once

#include "harness/check/model/access.h"

enum value_kind {
    VALUE_ANY, /* of any type */
    VALUE_BYTES,
    VALUE_NUMBER,
    VALUE_UNSEEN, /* a string that is not in the vocabulary; `bytes` has only its length */
};

struct state {
    bool may_be_absent;
    bool may_be_present; /* stored, whether or not it has expired */
    enum value_kind kind;
    struct slice bytes;
    int64_t number;
    struct range deadline;
    int64_t since; /* the node cannot have reaped it before this time */

    /* For findings only. */
    const struct access *writer; /* which set the value or removed it; may be NULL */
    const struct access *dater;  /* which set the deadline; may be NULL */
};

struct state state_absent(void);
struct state state_unknown(void);

static inline bool state_has_deadline(const struct state *state)
{
    return state->may_be_present && state->deadline.high != NO_DEADLINE;
}

/* Whether whatever fits `narrow` fits `wide`. */
bool state_covers(const struct state *wide, const struct state *narrow);
/* Widens `state` until it covers `other`. */
void state_join(struct state *state, const struct state *other);

enum {
    STATE_SET_SIZE = 16
};

/* A few states. When there are too many, they are joined. All zeroes is the empty set. */
struct state_set {
    size_t count;
    struct state states[STATE_SET_SIZE];
};

/* False if the set already covered it. */
bool state_set_add(struct state_set *set, const struct state *state);
void state_set_only(struct state_set *set, struct state state);
