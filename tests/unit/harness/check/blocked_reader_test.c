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
