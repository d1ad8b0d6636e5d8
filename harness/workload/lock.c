/* Leases, taken with SET NX PX. A holder works, extends, releases, or dies and lets it run out. */
#include "harness/workload/kind.h"

static const char release_script[] =
    "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) "
    "else return 0 end";

static const char extend_script[] =
    "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('pexpire',KEYS[1],ARGV[2]) "
    "else return 0 end";

static bool was_granted(const struct resp_value *reply)
{
    return reply->type == RESP_STATUS;
}

static bool was_extended(const struct resp_value *reply)
{
    return reply->type == RESP_INTEGER && reply->integer == 1;
}

static bool never(const struct resp_value *reply)
{
    (void)reply;
    return false;
}

static const struct move moves[] = {
    {4, MOVE_WRITES, "SET $key $value NX PX $lease", .holds_after = was_granted},
    {1, MOVE_ON_REPLICA, .commands = "GET $key"},
    {0},
};

static const struct move holder_moves[] = {
    {14, MOVE_READS | MOVE_SAME_KEY, .commands = "GET $key"},
    {3, MOVE_WRITES | MOVE_SAME_KEY, "EVAL $script 1 $key $token $lease", .script = extend_script,
     .holds_after = was_extended},
    {2, MOVE_WRITES | MOVE_SAME_KEY, "EVAL $script 1 $key $token", .script = release_script,
     .holds_after = never},
    {1, MOVE_READS | MOVE_SAME_KEY, "PTTL $key", .holds_after = never},
    {0},
};

const struct workload_definition lock_workload = {
    .defaults = {.clients = 5, .keys = 2, .ttl_us = 500 * MILLISECOND, .rate = 200},
    .moves = moves,
    .holder_moves = holder_moves,
};
