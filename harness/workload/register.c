/* A few strings that every client reads and writes in every way, with and without TTLs. */
#include "harness/workload/kind.h"

static const struct move moves[] = {
    {20, MOVE_READS, .commands = "GET $key"},
    {15, MOVE_ON_REPLICA, .commands = "GET $key"},
    {3, MOVE_READS, .commands = "PTTL $key"},
    {8, MOVE_WRITES, .commands = "SET $key $value"},
    {8, MOVE_WRITES, .commands = "SET $key $value PX $ttl"},
    {3, MOVE_WRITES, .commands = "SET $key $value NX"},
    {3, MOVE_WRITES, .commands = "SET $key $value XX KEEPTTL"},
    {2, MOVE_WRITES, .commands = "SET $key $value GET"},
    {4, MOVE_READS | MOVE_SAME_KEY, .commands = "GET $key"},
    {6, MOVE_WRITES | MOVE_SAME_KEY, "SET $key $value IFEQ $seen", .needs = FEATURE_IFEQ},
    {3, MOVE_WRITES, .commands = "APPEND $key +$value"},
    {3, MOVE_WRITES, .commands = "PEXPIRE $key $ttl"},
    {2, MOVE_WRITES, .commands = "PERSIST $key"},
    {2, MOVE_WRITES, .commands = "DEL $key"},
    {1, MOVE_WRITES, .commands = "GETDEL $key"},
    {0},
};

const struct workload_definition register_workload = {
    .defaults = {.clients = 5, .keys = 5, .ttl_us = 100 * MILLISECOND, .rate = 200},
    .moves = moves,
};
