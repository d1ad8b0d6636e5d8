#include "tests/unit/harness/check/histories.h"

#define SECONDS_LEFT(server, reply)                                                                \
    "{'event':'node','node':'a','server':'" server "'}\n" SET_PX(10, 1800)                         \
        OP(1, a, "'TTL','k'", 20, #reply)

Test(not_linearizable, only_lapse_server_promises_to_round_to_the_nearest_second)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, SECONDS_LEFT("lapse-server 0.1.0", 2));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 SECONDS_LEFT("lapse-server 0.1.0", 1));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, SECONDS_LEFT("Redis 7.0.15", 1));
}

#define RESTORED_DEAD_FIELD(server)                                                                \
    "{'event':'node','node':'a','server':'" server                                                 \
    "'}\n" OP(1, a, "'RESTORE','k','9000','\\u0016 fields'", 10, "'OK'")                           \
        OP(1, a, "'HGETALL','k'", 20, "[]") OP(1, a, "'HSET','k','f','v'", 30, "1")                \
            OP(1, a, "'PTTL','k'", 40, "8970")

Test(not_linearizable, a_restored_hash_of_dead_fields_may_keep_its_deadline)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, RESTORED_DEAD_FIELD("Valkey 9.1.0"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 RESTORED_DEAD_FIELD("lapse-server 0.1.0"));
}

#define HIDDEN_FIELD_READ(offset)                                                                  \
    OP(1, a, "'HSET','k','f','1','g','2'", 5, "2")                                                 \
    OP(1, a, "'HPEXPIRE','k','2','FIELDS','1','f'", 6, "[1]")                                      \
    OP(1, a, "'HGET','k','f'", 16, "null")                                                         \
    EVENT(clock, a, 20, ",'offset_us':" #offset) OP(1, a, "'HGET','k','f'", 30, "'1'")

Test(not_linearizable, a_field_that_was_only_hidden_is_back_when_the_clock_steps_back)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, HIDDEN_FIELD_READ(-1000000));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL, HIDDEN_FIELD_READ(1000000));
}

#define FIELD_SECONDS_LEFT(server, reply)                                                          \
    "{'event':'node','node':'a','server':'" server "'}\n" OP(1, a, "'HSET','k','f','v'", 5, "1")   \
        OP(1, a, "'HPEXPIRE','k','400','FIELDS','1','f'", 10, "[1]")                               \
            OP(1, a, "'HTTL','k','FIELDS','1','f'", 20, "[" #reply "]")

Test(not_linearizable, it_rounds_the_ttl_of_a_field_up_as_redis_does_and_valkey_does_not)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, FIELD_SECONDS_LEFT("lapse-server", 1));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 FIELD_SECONDS_LEFT("lapse-server", 0));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, FIELD_SECONDS_LEFT("Valkey 9.1.0", 0));
}

#define BAD_TIME(server, command)                                                                  \
    "{'event':'node','node':'a','server':'" server "'}\n" SET(a, 5, v)                             \
        OP(1, a, command, 10, "{'error':'ERR invalid expire time'}")

Test(not_linearizable, lapse_server_refuses_only_a_time_that_is_invalid)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 BAD_TIME("lapse-server", "'EXPIRE','k','-1'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 BAD_TIME("lapse-server", "'SETEX','k','-1','v'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 BAD_TIME("lapse-server", "'HEXPIRE','h','0','FIELDS','1','f'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 BAD_TIME("lapse-server", "'HPEXPIREAT','h','281474976710656','FIELDS','1','f'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 BAD_TIME("Other 1.0", "'EXPIRE','k','-1'"));
}

#define SCORED(client, score)                                                                      \
    "{'client':" #client ",'node':'a','command':['ZADD','z','" score "','m'],'start':10000,"       \
    "'end':11000}\n"
#define SIGN_SEEN                                                                                  \
    OP(3, a, "'EVAL','return redis.call([[zscore]],KEYS[1],[[m]])..[[!]]','1','z'", 30, "'-0!'")

Test(not_linearizable, a_score_of_minus_zero_is_not_merged_into_one_of_zero)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 SCORED(1, "0") SCORED(2, "-0") SIGN_SEEN);
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 SCORED(1, "-0") SCORED(2, "0") SIGN_SEEN);
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 SCORED(1, "0") SCORED(2, "0") SIGN_SEEN);
}
