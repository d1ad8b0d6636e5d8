/* Leases, taken with SET NX PX. A holder works, extends, releases, or dies and lets it run out. */
#include "harness/history/shapes.h"
#include "harness/workload/kind.h"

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
    {3, MOVE_WRITES | MOVE_SAME_KEY, "EVAL $script 1 $key $token $lease",
     .script = SHAPE_EXTEND_SCRIPT, .holds_after = was_extended},
    {2, MOVE_WRITES | MOVE_SAME_KEY, "EVAL $script 1 $key $token", .script = SHAPE_RELEASE_SCRIPT,
     .holds_after = never},
    {1, MOVE_READS | MOVE_SAME_KEY, "PTTL $key", .holds_after = never},
    {0},
};

const struct workload_definition lock_workload = {
    .defaults = {.clients = 5, .keys = 2, .ttl_us = 500 * MILLISECOND, .rate = 200},
    .moves = moves,
    .holder_moves = holder_moves,
};
