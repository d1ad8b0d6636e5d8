/*
 * Every type of value, in transactions, scripts and three databases. It favours commands whose
 * outcome depends on time, chance or floats, which a primary must not pass on as they came.
 */
#include "harness/workload/kind.h"

static const char stamp_script[] =
    "redis.call('set',KEYS[1],redis.call('time')[2],'px',ARGV[1]) return 1";

static const char transfer_script[] =
    "local member=redis.call('spop',KEYS[1]) if member then redis.call('rpush',KEYS[2],member) "
    "redis.call('pexpire',KEYS[2],ARGV[1]) end return member";

static const char count_script[] =
    "local before=redis.call('exists',KEYS[1]) "
    "return redis.call('hincrby',KEYS[2],'seen',before+redis.call('exists',KEYS[1]))";

static const struct move moves[] = {
    {4, MOVE_WRITES, .commands = "SET $key:string $value PX $ttl"},
    {2, MOVE_WRITES, .commands = "SET $key:string $value EX $small"},
    {2, MOVE_WRITES | MOVE_AIMED, .commands = "APPEND $key:string $value"},
    {1, MOVE_WRITES | MOVE_AIMED, .commands = "SETRANGE $key:string $small $value"},
    {2, MOVE_WRITES | MOVE_AIMED, .commands = "GETEX $key:string PX $long"},
    {1, MOVE_WRITES | MOVE_AIMED, .commands = "PERSIST $key:string"},
    {1, MOVE_WRITES, .commands = "MSET $key:string $value $peer:string $value"},
    {2, MOVE_WRITES, .commands = "INCRBYFLOAT $key:number 0.$small"},
    {1, MOVE_WRITES, .commands = "PEXPIRE $key:number $ttl"},

    {3, MOVE_WRITES, .commands = "HSET $key:hash $field $value"},
    {2, MOVE_WRITES, .commands = "HINCRBYFLOAT $key:hash total 0.$small"},
    {1, MOVE_WRITES, .commands = "HDEL $key:hash $field"},
    {1, MOVE_WRITES, .commands = "PEXPIRE $key:hash $long"},

    {3, MOVE_WRITES, .commands = "RPUSH $key:list $value $small"},
    {1, MOVE_WRITES, .commands = "LPOP $key:list"},
    {1, MOVE_WRITES, .commands = "LMOVE $key:list $peer:list LEFT RIGHT"},
    {1, MOVE_WRITES, .commands = "LTRIM $key:list 0 $small"},

    {3, MOVE_WRITES, .commands = "SADD $key:set $value $small"},
    {2, MOVE_WRITES, .commands = "SPOP $key:set"},
    {1, MOVE_WRITES | MOVE_AIMED, .commands = "SUNIONSTORE $peer:set $key:set $peer:set"},

    {3, MOVE_WRITES, .commands = "ZADD $key:sorted $small $value"},
    {1, MOVE_WRITES, .commands = "ZINCRBY $key:sorted 0.$small $field"},
    {1, MOVE_WRITES, .commands = "ZPOPMIN $key:sorted"},
    {1, MOVE_WRITES, .commands = "PEXPIRE $key:sorted $ttl"},

    {1, MOVE_WRITES | MOVE_AIMED, .commands = "RENAME $key:string $peer:string"},
    {1, MOVE_WRITES | MOVE_AIMED, .commands = "COPY $key:set $peer:set REPLACE"},
    {1, MOVE_WRITES | MOVE_AIMED, .commands = "MOVE $key:string 3"},
    {1, MOVE_WRITES, .commands = "UNLINK $key:list $key:sorted"},

    {2, MOVE_WRITES, .commands = "MULTI; SADD $key:set $value; PEXPIRE $key:set $ttl; EXEC"},
    {2, MOVE_WRITES | MOVE_AIMED,
     .commands = "MULTI; LPUSH $key:list $value; PEXPIRE $key:list $ttl; GET $key:string; EXEC"},
    {1, MOVE_WRITES, "EVAL $script 1 $key:string $long", .script = stamp_script},
    {1, MOVE_WRITES, "EVAL $script 2 $key:set $key:list $long", .script = transfer_script},
    {1, MOVE_WRITES | MOVE_AIMED, "EVAL $script 2 $key:string $key:hash", .script = count_script},

    {2, MOVE_AIMED, .commands = "GET $key:string"},
    {2, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "GET $key:string"},
    {1, MOVE_ON_REPLICA, .commands = "HGETALL $key:hash"},
    {1, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "LRANGE $key:list 0 -1"},
    {1, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "SCARD $key:set"},
    {1, MOVE_ON_REPLICA | MOVE_AIMED, .commands = "ZRANGE $key:sorted 0 -1 WITHSCORES"},
    {0},
};

const struct workload_definition mixed_workload = {
    .defaults = {.clients = 4, .keys = 8, .ttl_us = 100 * MILLISECOND, .rate = 300},
    .fields = 3,
    .databases = 3,
    .turns_per_key = 60,
    .moves = moves,
};
