/*
 * What one command did to one cell, and what its reply told about it. A cell is a key, or one field
 * of a hash. Past the decoder, the checks know only accesses and never commands.
 */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Both ends are included. */
struct range {
    int64_t low;
    int64_t high;
};

/* Deadlines are Unix milliseconds. Having none sorts last, as it does for EXPIRE's GT and LT. */
#define NO_DEADLINE INT64_MAX
#define FAR_AWAY (INT64_MAX / 4)

enum {
    NO_LINK = -1,
    NO_SPELL = -1,
    ANY_DB = -1,
};

enum deadline_kind {
    DEADLINE_UNSTATED,
    DEADLINE_NONE,
    DEADLINE_AFTER, /* counted from the node's clock */
    DEADLINE_AT,
};

struct deadline {
    enum deadline_kind kind;
    struct range ms;
};

enum presence {
    SAW_EITHER,
    SAW_ABSENT,
    SAW_PRESENT,
    SAW_NO_STRING, /* MGET's nil, which also stands for a key of another type */
};

/* What the reply says of the cell before the command. The details hold only if it was present. */
struct sight {
    enum presence presence;
    bool has_length;
    size_t length;
    struct slice value; /* `data` is NULL if it was not shown */
    struct deadline deadline;
};

enum guard {
    IF_ABSENT = 1 << 0,
    IF_PRESENT = 1 << 1,
    IF_EQUAL = 1 << 2,
    IF_NO_DEADLINE = 1 << 3,
    IF_DEADLINE = 1 << 4,
    IF_LATER = 1 << 5,
    IF_SOONER = 1 << 6,
    IF_OTHER = 1 << 7, /* a condition on something besides this cell */
};

#define DEADLINE_GUARDS (IF_NO_DEADLINE | IF_DEADLINE | IF_LATER | IF_SOONER)

enum outcome {
    OUTCOME_EITHER,
    OUTCOME_APPLIED,
    OUTCOME_REFUSED,
};

enum change {
    CHANGE_NONE,
    CHANGE_SET,
    CHANGE_APPEND,
    CHANGE_ADD,
    CHANGE_DELETE,
    CHANGE_ANYTHING,
};

enum scope {
    SCOPE_KEY,
    SCOPE_FIELD,
    SCOPE_OTHER_FIELDS, /* those that HGETALL's reply leaves out */
    SCOPE_DATABASE,
};

struct access {
    enum scope scope;
    int db;
    struct slice key;
    struct slice field;

    int node;     /* NO_NODE for unrecorded writes, which may be anywhere */
    int link;     /* of a command in a replica's stream, or NO_LINK */
    int spell;    /* in which it surely ran, or NO_SPELL */
    bool certain; /* false if it may never have run */
    /* Indexes the history's operations or the link's commands. `answer` is the operation that has
     * the reply: the same one, or its EXEC. */
    size_t source;
    size_t answer;
    int64_t offset; /* in a stream, where its unit ends */
    int64_t start;
    int64_t end;
    struct range wall; /* the node's clock in between */

    struct sight saw;
    unsigned guards;
    enum outcome outcome;
    struct slice expected; /* for IF_EQUAL */
    enum change change;
    bool is_unseen; /* no reply shows `value`, whole or as a prefix */
    struct slice value;
    int64_t amount;
    struct deadline deadline; /* unstated keeps the old one */
};

static inline bool access_writes(const struct access *access)
{
    return access->outcome != OUTCOME_REFUSED &&
           (access->change != CHANGE_NONE || access->deadline.kind != DEADLINE_UNSTATED);
}

/* Whether its reply rules out any state of the cell. */
static inline bool access_observes(const struct access *access)
{
    const struct sight *saw = &access->saw;
    return saw->presence != SAW_EITHER || saw->has_length || saw->value.data != NULL ||
           (access->guards != 0 && access->outcome != OUTCOME_EITHER);
}

/* Whether it can follow any state, and leaves no trace of it. */
static inline bool access_is_blind(const struct access *access)
{
    return access->guards == 0 && !access_observes(access) &&
           (access->change == CHANGE_DELETE || access->change == CHANGE_ANYTHING ||
            (access->change == CHANGE_SET && access->deadline.kind != DEADLINE_UNSTATED));
}

/* `deadline` must be stated. `wall` is the clock that a relative one counts from. */
static inline struct range deadline_resolve(const struct deadline *deadline, struct range wall)
{
    if (deadline->kind == DEADLINE_NONE) {
        return (struct range){NO_DEADLINE, NO_DEADLINE};
    }
    if (deadline->kind == DEADLINE_AT) {
        return deadline->ms;
    }
    return (struct range){wall.low + deadline->ms.low, wall.high + deadline->ms.high};
}
