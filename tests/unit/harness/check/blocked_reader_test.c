#include "tests/unit/harness/check/histories.h"

#define IN_VAIN(node)                                                                              \
    "{'client':3,'node':'" #node "','command':['XREAD','BLOCK','2000','STREAMS','k','$'],"         \
    "'start':10000,'end':2010000,'reply':null}\n"
#define ADD "'XADD','k','1-1','n','1'"
#define ADDED(time) OP(1, a, ADD, time, "'1-1'")
#define STREAMED LINKED ADDED(900) STREAM(ADD, 50, 901)

static const enum check_id check = CHECK_BLOCKED_CLIENT;

Test(blocked_reader, it_gets_an_entry_that_surely_came_while_it_waited)
{
    assert_check(check, VERDICT_VIOLATION, "an entry was added", IN_VAIN(a) ADDED(511));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, IN_VAIN(a) ADDED(510));
    assert_check(check, VERDICT_VIOLATION, NULL, IN_VAIN(a) ADDED(1509));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, IN_VAIN(a) ADDED(1510));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 IN_VAIN(a) ADDED(900) OP(2, a, "'DEL','k'", 900, "1"));
}

Test(blocked_reader, so_does_one_on_a_replica_whose_link_is_sound)
{
    assert_check(check, VERDICT_VIOLATION, "b kept a client", STREAMED IN_VAIN(b));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 STREAMED EVENT(pause, b, 800, "") EVENT(resume, b, 2009, "") IN_VAIN(b));
}

#define SYNCED(acknowledged)                                                                       \
    PAIR ADDED(900) "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID             \
                    ",'offset':50,'start':1000000}\n" ACK(acknowledged, 50)

Test(blocked_reader, also_if_the_entry_comes_in_a_snapshot)
{
    assert_check(check, VERDICT_VIOLATION, "b kept a client", SYNCED(1509) IN_VAIN(b));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SYNCED(1510) IN_VAIN(b));
}

#define CREATE "'XGROUP','CREATE','k','g','0','MKSTREAM'"
#define GROUP_READ(server, reaped)                                                                 \
    "{'event':'node','node':'a','server':'" server                                                 \
    "'}\n" LINKED OP(1, a, CREATE, 5, "'OK'") OP(1, a, "'PEXPIREAT','k','1000300'", 7, "1")        \
        STREAM(CREATE, 50, 6) STREAM("'PEXPIREAT','k','1000300'", 90, 8)                           \
            STREAM("'DEL','k'", 110, reaped) "{'client':3,'node':'a','command':['XREADGROUP','"    \
                                             "GROUP','g','c','BLOCK','2000','STREAMS','k',"        \
                                             "'>'],'start':10000,'end':2010000,'reply':null}\n"

Test(blocked_reader, the_reader_of_a_group_is_told_when_its_stream_goes)
{
    assert_check(check, VERDICT_VIOLATION, "had gone", GROUP_READ("Redis 7.0.15", 1509));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, GROUP_READ("Redis 7.0.15", 1510));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, GROUP_READ("Redis 6.2.6", 1509));
}
