/*
 * A kind of workload, declared as tables of moves. On each turn a client draws one move, sends its
 * commands to one node in a pipeline, and waits for the last reply.
 */
#pragma once

#include "base/clock.h"
#include "harness/driver/server.h"
#include "proto/value.h"

enum move_flag {
    MOVE_READS = 0,      /* on the primary */
    MOVE_ON_REPLICA = 1, /* or on the primary, when no replica runs */
    MOVE_WRITES = 2,     /* WAIT follows, if the plan asks for it */
    MOVE_AIMED = 4,      /* at the key or field whose deadline is nearest, before or after */
    MOVE_SAME_KEY = 8,   /* as on the client's last turn */
    MOVE_TIMED = 16,     /* if the target is due soon, the turn is put off until about then */
    MOVE_BLOCKS = 32,    /* its replies may take seconds */
};

/*
 * `commands` are separated by semicolons and their words by spaces. Words may hold:
 *
 *   $key, $peer      the turn's key, and another that is in use
 *   $field, $other   the turn's field, and another of the same key
 *   $value           a value that no other turn writes
 *   $seen, $token    the last string that the client read, and the $value that won its lease
 *   $small           a number from 1 to 9
 *   $ttl, $long      milliseconds: the plan's TTL give or take a half, and twenty times the TTL
 *   $lease           the plan's TTL exactly
 *   $script, $digest `script`, as one word, and its SHA-1
 *   $last            the key that the turn's last drawn command wrote to
 *
 * A command that starts with @ is drawn by the generator.
 * A move is left out when some node lacks what it `needs`, or it names a TTL and there is none.
 */
struct move {
    int weight;
    unsigned flags;
    const char *commands;
    enum feature needs;
    const char *script;
    bool keeps_payload; /* the reply to its last command, for RESTORE */
    /* Given the reply to the last command, whether the client now holds a lease or watches a
     * key. May be NULL. */
    bool (*holds_after)(const struct resp_value *reply);
};

struct workload_definition {
    struct workload_plan defaults;
    int fields;        /* of each key, if it has any */
    int databases;     /* if more than one, each turn begins with SELECT */
    bool is_generated; /* the generator draws its commands and its databases */
    /* After this many turns a key is left alone and a new one takes its place, so that a wrong
     * state lasts until the nodes are compared. 0 keeps keys for good. */
    int turns_per_key;
    const struct move *moves;        /* ends with {0} */
    const struct move *holder_moves; /* while `holds_after` is true; may be NULL */
};

#define WORKLOAD(id, name) extern const struct workload_definition name##_workload;
#include "harness/scenario/workload_table.h"
