#include "tests/unit/harness/check/histories.h"

#define WAITS(seconds) CONFIG(a, "['shutdown-timeout','" #seconds "']") LINKED SET(a, 10, v)
#define DELIVERED(time)                                                                            \
    "{'event':'stream','command':['SET','k','v'],'offset':27,'seen':11000,'delivered':" #time      \
    "000}\n"
#define STOP(start, end) "{'event':'stop','node':'a','start':" #start "000,'end':" #end "000}\n"

static const enum check_id check = CHECK_LOST_WRITE;

Test(hasty_stop, a_primary_waits_for_a_replica_that_is_behind)
{
    assert_check(check, VERDICT_VIOLATION, "shut down at once",
                 WAITS(5) DELIVERED(22) STOP(20, 21));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(5) DELIVERED(21) STOP(20, 21));
    assert_check(check, VERDICT_VIOLATION, NULL, WAITS(5) DELIVERED(9000) STOP(20, 520));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(5) DELIVERED(9000) STOP(20, 521));
}

Test(hasty_stop, unless_it_is_told_not_to_or_may_have_lost_the_replica)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(0) DELIVERED(22) STOP(20, 21));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WAITS(5) DELIVERED(22) LOST(3, a, "'SHUTDOWN','NOW'", 20) STOP(20, 21));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(5) DELIVERED(9000) STOP(2005, 2006));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WAITS(5) DELIVERED(22) OP(3, a, "'CLIENT','KILL','TYPE','replica'", 15, "1")
                     STOP(20, 21));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WAITS(5) DELIVERED(22) EVENT(partition, a, 11, ",'peer':'b'") STOP(20, 21));
}

Test(hasty_stop, it_takes_no_writes_while_it_waits)
{
    assert_check(check, VERDICT_VIOLATION, "after it was told",
                 WAITS(5) STOP(20, 3000) SET(a, 621, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(5) STOP(20, 3000) SET(a, 620, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, WAITS(0) STOP(20, 3000) SET(a, 621, w));
}
