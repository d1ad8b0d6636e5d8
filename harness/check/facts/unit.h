/* A unit is what takes effect at one moment: a command, a script or a transaction. */
#pragma once

#include "harness/check/facts/keys.h"
#include "harness/model/model.h"

#define NO_OPERATION SIZE_MAX

enum {
    NO_LINK = -1
};

/* How far the checks got with a unit. A later one replaces an earlier one. */
enum coverage {
    COVERAGE_NONE,
    COVERAGE_JUDGED,
    COVERAGE_GUESSED, /* its reply was accepted for want of knowledge */
};

/* What a unit found in a key, which makes it evidence for one check or another. */
enum encounter {
    MET_DEADLINE = 1 << 0,
    MET_LIVE = 1 << 1,
    MET_GONE = 1 << 2,      /* one that had been deleted, or was due */
    MET_INHERITED = 1 << 3, /* one that was last written in an earlier tenure */
};

/* As far as its text shows. Each takes in those before it. */
enum script_reach {
    REACHES_DECLARED_KEYS,
    REACHES_OTHER_DATABASES, /* but only keys of the names that it declares */
    REACHES_ANY_KEY,
};

struct unit {
    /* With no calls, it is not understood, and leaves its keys unknown if it writes. */
    const struct model_call *calls;
    size_t call_count;
    int *keys; /* each once. Those that a script does not declare are added as they are met */
    size_t key_count;

    int node;
    int tenure; /* NO_TENURE if it may lie in either of two, or came on a link */
    int link;   /* that it came on, or NO_LINK if a client sent it */
    int64_t start;
    int64_t end;
    struct range wall; /* the node's clock meanwhile */
    int64_t offset;    /* on a link: after its last byte */
    size_t first;      /* the operation to cite beside the answer; on a link, its last command */
    size_t answer;     /* the operation whose reply it got; NO_OPERATION if it is not a client's */

    bool is_certain; /* it ran. If not, it may have run */
    bool writes;     /* it may */
    bool is_transaction;
    bool is_script;
    bool is_transfer; /* it is one end of a key's move between shards, and no client's doing */
    enum script_reach reach;
    bool is_wide;   /* it writes to every key, as FLUSHALL does, and lists none */
    bool is_part;   /* it is what a dump, a listing or a wide unit says of one key */
    bool is_glance; /* it can find a key expired without deleting it, as KEYS does */

    /* What the judging finds out */
    enum coverage coverage;
    unsigned met;
    bool is_lost;       /* it may roam, and the model could not follow it */
    bool may_be_idle;   /* though it may write, it may have changed nothing */
    bool is_impossible; /* nothing explains its reply */
};

typedef ARRAY(struct unit *) unit_array;

/* Whether it is one command that can change deadlines and nothing else. Accepts NULL. */
bool unit_only_sets_deadlines(const struct unit *unit);
/* Whether it is a SWAPDB of that database. */
bool unit_swaps(const struct unit *unit, int db);
/* Whether they are the same commands with the same arguments. */
bool unit_same_command(const struct unit *a, const struct unit *b);

static inline bool unit_may_roam(const struct unit *unit)
{
    return unit->reach != REACHES_DECLARED_KEYS;
}

static inline bool unit_may_write_to(const struct unit *unit, int key)
{
    bool reaches_key = unit->is_wide || unit_may_roam(unit);
    for (size_t i = 0; i < unit->key_count; i++) {
        reaches_key |= unit->keys[i] == key;
    }
    return reaches_key && unit->writes;
}

static inline bool unit_surely_wrote(const struct unit *unit)
{
    return unit->writes && unit->is_certain && unit->coverage == COVERAGE_JUDGED &&
           !unit->may_be_idle && !unit->is_impossible && !unit->is_wide && unit->key_count > 0;
}
