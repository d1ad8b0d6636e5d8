#include "tests/unit/harness/check/histories.h"

#define BLPOP(timeout, end, reply)                                                                 \
    "{'client':3,'node':'a','command':['BLPOP','k','" #timeout "'],'start':10000,'end':" #end      \
    "000,'reply':" reply "}\n"
#define WAITING INFO(a, 5, 0, "'keys':0") LOST(3, a, "'BLPOP','k','0'", 10)
#define PUSH(start) OP(1, a, "'RPUSH','k','j'", start, "1")

static const enum check_id check = CHECK_BLOCKED_CLIENT;

Test(blocked_client, it_is_woken_by_a_push)
{
    assert_check(check, VERDICT_VIOLATION, "there was something to pop",
                 BLPOP(0.1, 111, "null") PUSH(50));
    assert_check(check, VERDICT_PASS, NULL, BLPOP(0.1, 111, "null") PUSH(110));
    assert_check(check, VERDICT_PASS, NULL, BLPOP(0.1, 51, "['k','j']") PUSH(50));
    assert_check(check, VERDICT_PASS, NULL,
                 BLPOP(0.1, 111, "null") PUSH(50) OP(1, a, "'LPOP','k'", 50, "'j'"));
}

Test(blocked_client, it_is_told_of_a_demotion)
{
    assert_check(check, VERDICT_VIOLATION, "had become a replica",
                 WAITING EVENT(follow, a, 50, ",'peer':'b'") CLOSED(3, a, 700));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WAITING EVENT(follow, a, 50, ",'peer':'b'") CLOSED(3, a, 600));
}

#define HANDING_OVER                                                                               \
    EVENT(start, a, 1, "")                                                                         \
    BLPOP(0.1, 111, "null") OP(1, a, "'FAILOVER'", 40, "'OK'") EVENT(follow, a, 50, ",'peer':'b'")
#define TAKEN_OVER(time)                                                                           \
    "{'event':'sync','primary':'b','replica':'a','full':false,'id':" ID                            \
    ",'offset':0,'start':" #time "000}\n" ACK(time, 0)

Test(blocked_client, it_may_time_out_until_a_failover_has_handed_over)
{
    assert_check(check, VERDICT_PASS, NULL, HANDING_OVER TAKEN_OVER(120));
    assert_check(check, VERDICT_VIOLATION, "had become a replica", HANDING_OVER TAKEN_OVER(60));
}

Test(blocked_client, it_times_out_neither_early_nor_late)
{
    assert_check(check, VERDICT_VIOLATION, "before its timeout", BLPOP(0.1, 100, "null"));
    assert_check(check, VERDICT_PASS, NULL,
                 BLPOP(0.1, 100, "null") EVENT(clock, a, 99, ",'offset_us':1000000"));
    assert_check(check, VERDICT_VIOLATION, "long past its timeout",
                 INFO(a, 5, 0, "'keys':0") BLPOP(0.1, 720, "null"));
    assert_check(check, VERDICT_PASS, NULL, INFO(a, 5, 0, "'keys':0") BLPOP(0.1, 700, "null"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 INFO(a, 5, 0, "'keys':0")
                     BLPOP(0.1, 11, "{'error':'MISCONF Errors writing to the AOF file'}")
                         CLOSED(3, a, 900));
    assert_check(check, VERDICT_PASS, NULL,
                 INFO(a, 5, 0, "'keys':0") BLPOP(0.1, 720, "null") EVENT(pause, a, 50, "")
                     EVENT(resume, a, 719, ""));
}
