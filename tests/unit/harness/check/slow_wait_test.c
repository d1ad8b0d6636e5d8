#include "tests/unit/harness/check/histories.h"

#define WAIT(count, end)                                                                           \
    "{'client':1,'node':'a','command':['WAIT','" #count "','1000'],'start':20000,'end':" #end      \
    "000,'reply':1}\n"
#define ANSWERED(time)                                                                             \
    LINKED SET(a, 10, v) STREAM("'SET','k','v'", 27, 11) STREAM("'REPLCONF','GETACK','*'", 64, 21) \
        ACK(time, 27)

static const enum check_id check = CHECK_STUCK;

Test(slow_wait, it_returns_soon_after_the_last_acknowledgement_that_it_needs)
{
    assert_check(check, VERDICT_VIOLATION, "could have had enough", ANSWERED(30) WAIT(1, 531));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ANSWERED(30) WAIT(1, 530));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ANSWERED(30) WAIT(2, 1020));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ANSWERED(900) WAIT(1, 1020));
}

Test(slow_wait, the_primary_asks_for_that_acknowledgement)
{
    assert_check(check, VERDICT_VIOLATION, "could have had enough", LINKED WAIT(1, 521));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LINKED WAIT(1, 520));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LINKED OP(3, b, "'CLIENT','PAUSE','900','WRITE'", 10, "'OK'") WAIT(1, 900));
}

Test(slow_wait, a_fault_may_keep_the_acknowledgement_from_the_primary)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ANSWERED(30) EVENT(link, b, 15, ",'peer':'a','delay_us':900000") WAIT(1, 1020));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ANSWERED(30) EVENT(pause, a, 25, "") WAIT(1, 1020));
}

Test(slow_wait, no_replica_acknowledges_a_write_that_a_full_sync_has_replaced)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 OP(1, a, "'SET','old','v'", 1,
                    "'OK'") "{'event':'sync','primary':'c','replica':'a','full':true,'id':" ID
                            ",'offset':0,'start':2500}\n" ANSWERED(30) WAIT(1, 1020));
}

Test(slow_wait, it_does_not_give_up_before_its_timeout)
{
    assert_check(check, VERDICT_VIOLATION, "before its timeout", ANSWERED(30) WAIT(2, 1017));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ANSWERED(30) WAIT(2, 1018));
}

#define SYNCED_AT(policy, end)                                                                     \
    CONFIG(a, "['appendonly','yes'],['appendfsync','" #policy "']")                                \
    LINKED INFO(a, 5, 0, "'memory':1000000") SET(                                                  \
        a, 10,                                                                                     \
        v) "{'client':1,'node':'a','command':['WAITAOF','1','0','0'],'start':20000,'end':" #end    \
           "000,'reply':[1,0]}\n"

Test(slow_wait, waitaof_returns_once_the_node_has_had_time_to_sync)
{
    assert_check(check, VERDICT_VIOLATION, "in WAITAOF", SYNCED_AT(everysec, 4421));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SYNCED_AT(everysec, 4420));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SYNCED_AT(no, 9000));
}
