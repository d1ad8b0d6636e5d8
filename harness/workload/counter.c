/* Counters that only grow. With a TTL they are a rate limiter's windows. */
#include "harness/workload/kind.h"

static const struct move moves[] = {
    {8, MOVE_WRITES, .commands = "INCR $key"},
    {2, MOVE_WRITES, .commands = "INCRBY $key $small"},
    {10, MOVE_WRITES, .commands = "MULTI; SET $key 0 NX PX $lease; INCR $key; EXEC"},
    {2, MOVE_WRITES, .commands = "INCR $key; PEXPIRE $key $lease NX", .needs = FEATURE_REDIS_7},
    {4, MOVE_READS, .commands = "GET $key"},
    {6, MOVE_ON_REPLICA, .commands = "GET $key"},
    {0},
};

const struct workload_definition counter_workload = {
    .defaults = {.clients = 5, .keys = 3, .rate = 200},
    .moves = moves,
};
