/* Many short TTLs, read on replicas close to their deadlines. */
#include "harness/workload/kind.h"

static const struct move moves[] = {
    {16, MOVE_WRITES, .commands = "SET $key $value PX $ttl"},
    {1, MOVE_WRITES, .commands = "UNLINK $key"},
    {16, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "GET $key"},
    {2, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "MGET $key $peer"},
    {2, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "EXISTS $key"},
    {2, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "PTTL $key"},
    {1, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "STRLEN $key"},
    {3, MOVE_ON_REPLICA, .commands = "GET $key"},
    {3, MOVE_AIMED, .commands = "GET $key"},
    {0},
};

const struct workload_definition cache_workload = {
    .defaults = {.clients = 5, .keys = 100, .ttl_us = 200 * MILLISECOND, .rate = 500},
    .moves = moves,
};
