/*
 * Hashes whose fields have TTLs. Most moves are aimed at a field that is about to expire, or has
 * just done so and is not yet reaped: that is where servers go wrong.
 */
#include "harness/workload/kind.h"

enum {
    AIMED_WRITE = MOVE_WRITES | MOVE_AIMED,
    AIMED_AT_REPLICA = MOVE_ON_REPLICA | MOVE_AIMED,
};

static const struct move moves[] = {
    {3, MOVE_WRITES, .commands = "HSET $key $field $value $other $value"},
    {1, MOVE_WRITES, .commands = "HSETNX $key $field $value"},
    {1, MOVE_WRITES, .commands = "HDEL $key $field"},
    {8, MOVE_WRITES, "HSET $key $field $value; HPEXPIRE $key $ttl FIELDS 1 $field",
     .needs = FEATURE_FIELD_TTLS},
    {8, MOVE_WRITES,
     "HSET $key $field $value $other $value; HPEXPIRE $key $long FIELDS 1 $other; "
     "HPEXPIRE $key $ttl FIELDS 1 $field",
     .needs = FEATURE_FIELD_TTLS},
    {2, MOVE_WRITES, "HSETEX $key PX $ttl FIELDS 1 $field $value", .needs = FEATURE_HSETEX},
    {3, AIMED_WRITE, "HPEXPIRE $key $long FIELDS 1 $field", .needs = FEATURE_FIELD_TTLS},
    {1, AIMED_WRITE, "HPEXPIRE $key $ttl GT FIELDS 2 $field $other", .needs = FEATURE_FIELD_TTLS},
    {1, AIMED_WRITE, "HEXPIRE $key $small XX FIELDS 1 $field", .needs = FEATURE_FIELD_TTLS},
    {2, AIMED_WRITE, "HPERSIST $key FIELDS 1 $field", .needs = FEATURE_FIELD_TTLS},
    {5, AIMED_WRITE, "HPERSIST $key FIELDS 2 $field $other", .needs = FEATURE_FIELD_TTLS},
    {1, AIMED_WRITE, "HGETEX $key PERSIST FIELDS 1 $field", .needs = FEATURE_HSETEX},
    {1, AIMED_WRITE, "HGETEX $key PX $ttl FIELDS 1 $field", .needs = FEATURE_HSETEX},
    {3, MOVE_SAME_KEY, .commands = "HGETALL $key"},
    {3, MOVE_ON_REPLICA | MOVE_SAME_KEY, .commands = "HGETALL $key"},
    {2, MOVE_AIMED, .commands = "HGET $key $field"},
    {3, AIMED_AT_REPLICA, .commands = "HMGET $key $field $other"},
    {1, AIMED_AT_REPLICA, .commands = "HEXISTS $key $field"},
    {1, MOVE_READS, "HPTTL $key FIELDS 2 $field $other", .needs = FEATURE_FIELD_TTLS},
    {1, AIMED_AT_REPLICA, "HPTTL $key FIELDS 1 $field", .needs = FEATURE_FIELD_TTLS},
    {0},
};

const struct workload_definition fields_workload = {
    .defaults = {.clients = 4, .keys = 12, .ttl_us = 100 * MILLISECOND, .rate = 400},
    .fields = 3,
    .turns_per_key = 16,
    .moves = moves,
};
