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

#define PUSH_AND_PAUSE(ms)                                                                         \
    OP(1, a, "'MULTI'", 44, "'OK'")                                                                \
    OP(1, a, "'RPUSH','k','j'", 46, "'QUEUED'")                                                    \
    OP(1, a, "'CLIENT','PAUSE','" #ms "','WRITE'", 48, "'QUEUED'")                                 \
    OP(1, a, "'EXEC'", 50, "[1,'OK']")

Test(blocked_client, it_may_time_out_while_writes_are_paused)
{
    assert_check(check, VERDICT_PASS, NULL, BLPOP(0.1, 111, "null") PUSH_AND_PAUSE(70));
    assert_check(check, VERDICT_VIOLATION, "there was something to pop",
                 BLPOP(0.1, 111, "null") PUSH_AND_PAUSE(20));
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
    /* The look that sees the new role may have begun before the FAILOVER. */
    assert_check(check, VERDICT_PASS, NULL,
                 EVENT(start, a, 1, "") BLPOP(0.1, 111, "null") OP(
                     1, a, "'FAILOVER'", 40, "'OK'") "{'event':'follow','node':'a','peer':'b','"
                                                     "start':39000,'end':41000}\n" TAKEN_OVER(120));
}

#define HELD                                                                                       \
    EVENT(start, a, 1, "")                                                                         \
    CONFIG(a, "['replica-read-only','no']")                                                        \
    INFO(a, 2, 0, "'keys':0")                                                                      \
    OP(1, a, "'FAILOVER'", 4, "'OK'") EVENT(follow, a, 6, ",'peer':'b'") BLPOP(0.1, 1000, "null")

Test(blocked_client, its_timeout_on_a_writable_replica_starts_once_a_failover_is_over)
{
    assert_check(check, VERDICT_PASS, NULL, HELD TAKEN_OVER(900));
    assert_check(check, VERDICT_VIOLATION, "long past its timeout", HELD TAKEN_OVER(200));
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

/* So many writes went unanswered that the search knows k2 only from the pop's own timeout. */
static const char many_unanswered[] =
    "{'client':6,'node':'a','command':['CLIENT','PAUSE','2000','WRITE'],"
    "'connection':6,'start':1444691,'end':1444771,'reply':'OK'}\n"
    "{'client':5,'node':'a','command':['SELECT','1'],"
    "'connection':7,'start':1448409,'end':1448513,'reply':'OK'}\n"
    "{'client':5,'node':'a','command':['UNLINK','k0','k1','k2'],"
    "'connection':7,'start':1448414}\n"
    "{'client':3,'node':'a','command':['SELECT','1'],"
    "'connection':4,'start':1527859,'end':1527964,'reply':'OK'}\n"
    "{'client':3,'node':'a','command':['RESTORE','k1','372','','FREQ','1'],"
    "'connection':4,'start':1554043}\n"
    "{'client':1,'node':'a','command':['SELECT','1'],"
    "'connection':3,'start':1613007,'end':1613144,'reply':'OK'}\n"
    "{'client':1,'node':'a','command':['RPUSH','k1','m3','m3','m1'],"
    "'connection':3,'start':1613012}\n"
    "{'client':1,'node':'a','command':['PEXPIRE','k1','253'],'connection':3,'start':1613012}\n"
    "{'client':2,'node':'a','command':['SELECT','1'],"
    "'connection':5,'start':1898471,'end':1898585,'reply':'OK'}\n"
    "{'client':1,'node':'a','command':['SELECT','1'],"
    "'connection':13,'start':2275188,'end':2275313,'reply':'OK'}\n"
    "{'client':1,'node':'a','command':['RPUSH','k2','v1.6.1','m3'],"
    "'connection':13,'start':2275193}\n"
    "{'client':1,'node':'a','command':['PEXPIRE','k2','5600'],"
    "'connection':13,'start':2275193}\n"
    "{'client':1,'node':'a','command':['RENAME','k2','k1'],'connection':13,'start':2275193}\n"
    "{'client':3,'node':'a','command':['SELECT','2'],"
    "'connection':15,'start':2768147,'end':2768253,'reply':'OK'}\n"
    "{'client':3,'node':'a','command':['RPUSH','k2','m3','603','v3.6.1','v3.6.2'],"
    "'connection':15,'start':2768152}\n"
    "{'client':5,'node':'a','command':['SELECT','1'],"
    "'connection':12,'start':3023898,'end':3024009,'reply':'OK'}\n"
    "{'client':5,'node':'a','command':['MULTI'],"
    "'connection':12,'start':3023903,'end':3024009,'reply':'OK'}\n"
    "{'client':5,'node':'a','command':['LPOS','k2','m4'],"
    "'connection':12,'start':3023903,'end':3024009,'reply':'QUEUED'}\n"
    "{'client':5,'node':'a','command':['RENAMENX','k2','k0'],"
    "'connection':12,'start':3023903,'end':3444819,'reply':'QUEUED'}\n"
    "{'client':5,'node':'a','command':['COPY','k2','k2','DB','2'],"
    "'connection':12,'start':3023903,'end':3444819,'reply':'QUEUED'}\n"
    "{'client':5,'node':'a','command':['EXEC'],"
    "'connection':12,'start':3023903,'end':3444819,'reply':[null,{'error':'ERR no such key'},0]}\n"
    "{'client':4,'node':'a','command':['SELECT','1'],"
    "'connection':16,'start':3172733,'end':3172872,'reply':'OK'}\n"
    "{'client':4,'node':'a','command':['RPUSH','k0','604','v4.6.1'],"
    "'connection':16,'start':3172738,'end':3444814,'reply':2}\n"
    "{'client':2,'node':'a','command':['BRPOPLPUSH','k2','k0','0.5'],"
    "'connection':5,'start':3645929,'end':4146040,'reply':null}\n"
    "{'client':1,'node':'a','command':['SELECT','1'],"
    "'connection':17,'start':3792124,'end':3792253,'reply':'OK'}\n"
    "{'client':1,'node':'a','command':['PEXPIRE','k0','186'],"
    "'connection':17,'start':3792129,'end':3792253,'reply':1}\n"
    "{'client':3,'node':'a','command':['SELECT','1'],"
    "'connection':18,'start':4052314,'end':4052427,'reply':'OK'}\n"
    "{'client':1,'node':'a','command':['RPUSH','k0','m2','m4','v1.10.1'],"
    "'connection':17,'start':4072973,'end':4073107,'reply':3}\n"
    "{'event':'disconnect','client':5,'node':'a',"
    "'connection':7,'start':1448513,'end':1948518}\n"
    "{'event':'disconnect','client':1,'node':'a',"
    "'connection':13,'start':2275313,'end':2775318}\n";

Test(blocked_client, a_timeout_is_no_witness_against_itself)
{
    assert_check(check, VERDICT_PASS, NULL, many_unanswered);
}
