#include "tests/unit/harness/check/histories.h"

#define WATCH(start) OP(3, a, "'WATCH','k'", start, "'OK'")
#define EXEC(start, reply)                                                                         \
    OP(3, a, "'MULTI'", start, "'OK'")                                                             \
    OP(3, a, "'SET','x','1'", start, "'QUEUED'") OP(3, a, "'EXEC'", start, reply)
#define RAN "['OK']"

static const enum check_id check = CHECK_NOT_LINEARIZABLE;

Test(watch, a_change_must_stop_the_transaction)
{
    assert_check(check, VERDICT_VIOLATION, "key k had changed",
                 WATCH(10) SET(a, 20, 1) EXEC(30, RAN));
    assert_check(check, VERDICT_VIOLATION, "key k had changed",
                 SET(a, 5, 1) WATCH(10) SET(a, 20, 2) SET(a, 25, 1) EXEC(30, RAN));
    assert_check(check, VERDICT_PASS, NULL, WATCH(10) SET(a, 20, 1) EXEC(30, "null"));
    assert_check(check, VERDICT_PASS, NULL, WATCH(10) SET(a, 10, 1) EXEC(30, RAN));
    assert_check(check, VERDICT_PASS, NULL, WATCH(10) SET(a, 30, 1) EXEC(30, RAN));
    assert_check(check, VERDICT_PASS, NULL,
                 WATCH(10) SET(a, 20, 1) OP(3, a, "'UNWATCH'", 25, "'OK'") EXEC(30, RAN));
}

Test(watch, so_must_an_expiry)
{
    assert_check(check, VERDICT_VIOLATION, "key k had expired",
                 SET_PX(10, 100) WATCH(20) EXEC(112, RAN));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) WATCH(20) EXEC(110, RAN));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) WATCH(120) EXEC(130, RAN));
}

Test(watch, a_hash_whose_fields_are_gone_cannot_expire)
{
    assert_check(check, VERDICT_PASS, NULL,
                 OP(1, a, "'HSET','k','f','1','g','2'", 5, "2")
                     OP(1, a, "'HPEXPIRE','k','2','FIELDS','1','f'", 6, "[1]")
                         OP(1, a, "'PEXPIRE','k','100'", 10, "1")
                             OP(1, a, "'HDEL','k','g'", 15, "1") WATCH(20) EXEC(130, RAN));
}

#define REVIVED_UNTIL(deadline)                                                                    \
    SET_PX(10, 5)                                                                                  \
    WATCH(20) OP(1, a, "'SET','k','w','PXAT','" #deadline "'", 30, "'OK'") EXEC(40, RAN)

Test(watch, a_dead_value_in_place_of_a_dead_value_is_no_change)
{
    assert_check(check, VERDICT_PASS, NULL, REVIVED_UNTIL(1000030));
    assert_check(check, VERDICT_VIOLATION, "key k had changed", REVIVED_UNTIL(1000900));
}

Test(watch, nothing_else_may)
{
    assert_check(check, VERDICT_VIOLATION, "nothing had touched key k",
                 SET_PX(10, 100) WATCH(20) EXEC(108, "null"));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) WATCH(20) EXEC(110, "null"));
    assert_check(check, VERDICT_PASS, NULL, SET(a, 5, 1) WATCH(10) SET(a, 20, 1) EXEC(30, "null"));
}

#define FIELD_MISSED(server)                                                                       \
    "{'event':'node','node':'a','server':'" server                                                 \
    "'}\n" OP(1, a, "'HSET','k','f','1','g','2'", 5, "2")                                          \
        OP(1, a, "'HPEXPIRE','k','2','FIELDS','1','f'", 6, "[1]")                                  \
            OP(1, a, "'HSET','k','g','3'", 15, "0") OP(1, a, "'HGET','k','f'", 16, "null")         \
                WATCH(20) EXEC(130, "null")

Test(watch, but_for_the_reaping_of_a_field_that_was_only_hidden)
{
    assert_check(check, VERDICT_PASS, NULL, FIELD_MISSED("Valkey 9.1.0"));
    assert_check(check, VERDICT_VIOLATION, "nothing had touched", FIELD_MISSED("lapse-server"));
}

#define ON_REPLICA(start)                                                                          \
    LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11) ACK(12, 50)            \
        OP(3, b, "'WATCH','k'", 20, "'OK'") OP(3, b, "'MULTI'", start, "'OK'")                     \
            OP(3, b, "'EXEC'", start, "[]")

Test(watch, a_key_that_a_replica_only_hides_has_expired_too)
{
    assert_check(check, VERDICT_VIOLATION, "b ran a transaction", ON_REPLICA(112));
    assert_check(check, VERDICT_PASS, NULL, ON_REPLICA(109));
}

#define DEAD_ON(server)                                                                            \
    "{'event':'node','node':'a','server':'" server "'}\n" SET_PX(10, 5) WATCH(20) EXEC(30, "null")

Test(watch, since_redis_7_a_key_that_had_already_expired_does_not_stop_it)
{
    assert_check(check, VERDICT_VIOLATION, "nothing had touched", DEAD_ON("Redis 7.0.15"));
    assert_check(check, VERDICT_PASS, NULL, DEAD_ON("Redis 6.2.6"));
}

#define READ_ON_REPLICA(second)                                                                    \
    LINKED SET(a, 10, v) STREAM("'SET','k','v'", 50, 11) OP(3, b, "'WATCH','k'", 20, "'OK'")       \
        OP(3, b, "'GET','k'", 21, "'v'") SET(a, 30, w) STREAM("'SET','k','w'", 99, 31)             \
            OP(3, b, "'GET','k'", 40, "'" #second "'") OP(3, b, "'MULTI'", 41, "'OK'")             \
                OP(3, b, "'EXEC'", 42, "[]")

Test(watch, on_a_replica_the_watchers_own_reads_prove_a_change)
{
    assert_check(check, VERDICT_VIOLATION, "key k had changed", READ_ON_REPLICA(w));
    assert_check(check, VERDICT_PASS, NULL, READ_ON_REPLICA(v));
}

#define LOADS_UNTIL(time) "{'event':'start','node':'a','start':1000,'end':" #time "000}\n"

Test(watch, a_key_may_be_loaded_after_its_watch)
{
    assert_check(check, VERDICT_VIOLATION, "nothing had touched",
                 LOADS_UNTIL(19) WATCH(20) EXEC(90, "null") SET(a, 99, v));
    assert_check(check, VERDICT_PASS, NULL,
                 LOADS_UNTIL(20) WATCH(20) EXEC(90, "null") SET(a, 99, v));
}

#define HASH_UNTIL_110(count, fields)                                                              \
    OP(1, a, "'HSET','k','f','1','g','2'", 5, "2")                                                 \
    OP(1, a, "'HPEXPIRE','k','100','FIELDS'," fields, 10, count) WATCH(20)

Test(watch, a_hash_expires_with_its_last_field)
{
    assert_check(check, VERDICT_VIOLATION, "key k had expired",
                 HASH_UNTIL_110("[1,1]", "'2','f','g'") EXEC(112, RAN));
    assert_check(check, VERDICT_PASS, NULL, HASH_UNTIL_110("[1,1]", "'2','f','g'") EXEC(110, RAN));
    assert_check(check, VERDICT_PASS, NULL, HASH_UNTIL_110("[1]", "'1','f'") EXEC(112, RAN));
}
