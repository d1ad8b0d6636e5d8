/* Sessions whose TTL slides with each use. They are used so seldom that some lapse. */
#include "harness/workload/kind.h"

static const struct move moves[] = {
    {4, MOVE_WRITES, .commands = "SET $key $value NX PX $lease"},
    {4, MOVE_WRITES, .commands = "GETEX $key PX $lease"},
    {2, MOVE_WRITES | MOVE_AIMED, .commands = "PEXPIRE $key $lease"},
    {2, MOVE_WRITES, .commands = "SET $key $value XX KEEPTTL"},
    {1, MOVE_WRITES, .commands = "DEL $key"},
    {2, MOVE_READS, .commands = "GET $key"},
    {4, MOVE_ON_REPLICA, .commands = "GET $key"},
    {3, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "GET $key"},
    {1, MOVE_ON_REPLICA, .commands = "PTTL $key"},
    {0},
};

const struct workload_definition session_workload = {
    .defaults = {.clients = 5, .keys = 20, .ttl_us = 300 * MILLISECOND, .rate = 200},
    .moves = moves,
};
