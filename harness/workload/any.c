/*
 * Every command that the model knows for keys, with every option: alone, in transactions and in
 * scripts, at the moment of a deadline and away from it. A write is often followed by a look at
 * what it left, as the next write may cover its mistake.
 */
#include "harness/workload/kind.h"

#define LOOK "@follow; PTTL $last; @show"

enum {
    AIMED_WRITE = MOVE_WRITES | MOVE_AIMED,
    TIMED_WRITE = AIMED_WRITE | MOVE_TIMED,
    TIMED_READ = MOVE_AIMED | MOVE_TIMED,
};

static const char renew_script[] =
    "return {redis.call('pttl',KEYS[1]),redis.call('pexpire',KEYS[1],ARGV[1])}";

static const char probe_script[] =
    "return {redis.call('exists',KEYS[1]),redis.call('pttl',KEYS[1])}";

/* Some servers refuse WAIT in a script. */
static const char wait_script[] = "return redis.pcall('wait',1,0)";

static bool is_watching(const struct resp_value *reply)
{
    return reply->type != RESP_ERROR;
}

static bool never(const struct resp_value *reply)
{
    (void)reply;
    return false;
}

static const struct move moves[] = {
    {14, MOVE_WRITES, .commands = "@fill; @expire"},
    {4, MOVE_WRITES, .commands = "@fill; PEXPIRE $key $long"},
    {3, MOVE_WRITES, .commands = "@fill"},
    {8, MOVE_WRITES, .commands = "@fill; @expire; @write; " LOOK},
    {5, MOVE_WRITES, .commands = "DEL $key; @fill; PEXPIRE $key $long; @write; " LOOK},
    {7, MOVE_WRITES, .commands = "@write"},
    {12, AIMED_WRITE, .commands = "@write; " LOOK},
    {12, TIMED_WRITE, .commands = "@write; " LOOK},

    {5, MOVE_READS, .commands = "@read"},
    {7, TIMED_READ, .commands = "@read"},
    {4, MOVE_ON_REPLICA, .commands = "@read"},
    {10, MOVE_ON_REPLICA | TIMED_READ, .commands = "@read"},
    {3, MOVE_ON_REPLICA | MOVE_SAME_KEY, .commands = "PTTL $key; @show"},
    {1, MOVE_ON_REPLICA, .commands = "@write"},
    {1, MOVE_ON_REPLICA, .commands = "@script"},
    {2, MOVE_READS, "DUMP $key", .keeps_payload = true},

    {4, MOVE_WRITES | MOVE_BLOCKS, .commands = "@block"},
    {2, MOVE_WRITES | MOVE_BLOCKS, .commands = "DEL $key; @block"},

    {3, MOVE_WRITES, .commands = "MULTI; @fill; @expire; @write; EXEC"},
    {3, TIMED_WRITE, .commands = "MULTI; @read; @write; @write; EXEC"},
    {1, MOVE_WRITES, .commands = "MULTI; @write; @elsewhere; @fill; @block; EXEC"},
    {1, MOVE_READS, .commands = "MULTI; @write; DISCARD"},
    {2, MOVE_ON_REPLICA | TIMED_READ, .commands = "MULTI; @read; @read; EXEC"},
    {4, MOVE_AIMED, "WATCH $key; EXISTS $key", .holds_after = is_watching},

    {3, MOVE_WRITES, .commands = "@script"},
    {3, TIMED_WRITE, .commands = "@script; " LOOK},
    {2, MOVE_ON_REPLICA | TIMED_READ, .commands = "@read-script"},
    {1, AIMED_WRITE, "SCRIPT LOAD $script; EVALSHA $digest 1 $key $ttl", .script = renew_script},
    {1, MOVE_ON_REPLICA | MOVE_AIMED, "SCRIPT LOAD $script; EVALSHA_RO $digest 1 $key",
     .script = probe_script},

    {2, MOVE_READS, .commands = "@write; WAIT 1 200"},
    {1, MOVE_READS, .commands = "@script; WAIT 2 200"},
    {1, MOVE_READS, .commands = "MULTI; @fill; EXEC; WAIT 1 200"},
    {1, MOVE_READS, "@fill; EVAL $script 0", .script = wait_script},
    {1, MOVE_BLOCKS, .commands = "@fill; WAIT 1 900"},
    {1, MOVE_BLOCKS, .commands = "@fill; WAITAOF 1 0 1200"},
    {1, MOVE_BLOCKS, .commands = "@fill; WAITAOF 0 1 1200"},
    {0},
};

/* The key has had a turn's time to change or to expire. */
static const struct move watcher_moves[] = {
    {4, MOVE_WRITES | MOVE_SAME_KEY, "MULTI; @write; EXEC", .holds_after = never},
    {4, MOVE_WRITES | MOVE_SAME_KEY | MOVE_TIMED, "MULTI; @fill; EXEC", .holds_after = never},
    {1, MOVE_READS | MOVE_SAME_KEY, "UNWATCH", .holds_after = never},
    {0},
};

const struct workload_definition any_workload = {
    .defaults = {.clients = 4, .keys = 8, .ttl_us = 200 * MILLISECOND, .rate = 100},
    .fields = 3,
    .turns_per_key = 40,
    .is_generated = true,
    .moves = moves,
    .holder_moves = watcher_moves,
};
