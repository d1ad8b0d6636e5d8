#include "tests/unit/harness/check/histories.h"

#define PAUSE OP(3, a, "'CLIENT','PAUSE','1000','WRITE'", 20, "'OK'")

static const enum check_id check = CHECK_LOST_WRITE;

Test(pause, it_holds_the_writes_of_clients)
{
    assert_check(check, VERDICT_VIOLATION, "a changed key k", PAUSE SET(a, 21, v));
    assert_check(check, VERDICT_VIOLATION, NULL, PAUSE SET(a, 1017, v));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PAUSE SET(a, 20, v) SET(a, 1018, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PAUSE OP(3, a, "'CLIENT','UNPAUSE'", 30, "'OK'") SET(a, 30, v));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PAUSE EVENT(clock, a, 25, ",'offset_us':1000000") SET(a, 30, v));
}

#define REAPED(time)                                                                               \
    LINKED SET_PX(10, 5) STREAM("'SET','k','v','PXAT','1000015'", 50, 11)                          \
        PAUSE STREAM("'DEL','k'", 70, time)

Test(pause, it_holds_reaping)
{
    assert_check(check, VERDICT_VIOLATION, "a changed key k at 0.521 s", REAPED(521));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, REAPED(520));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, REAPED(1018));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 REAPED(521) EVENT(partition, a, 12, ",'peer':'b'")
                     EVENT(heal, a, 500, ",'peer':'b'"));
}
