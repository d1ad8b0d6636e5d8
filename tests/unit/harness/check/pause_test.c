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

#define FAILOVER(options)                                                                          \
    LINKED SET(a, 10, v) STREAM("'SET','k','v'", 27, 11) OP(3, a, "'FAILOVER'" options, 20, "'OK'")

Test(pause, a_failover_holds_writes_until_a_replica_is_level)
{
    assert_check(check, VERDICT_VIOLATION, "though FAILOVER held",
                 FAILOVER("") ACK(31, 27) SET(a, 30, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FAILOVER("") ACK(30, 27) SET(a, 30, w));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 FAILOVER("") OP(3, a, "'CLIENT','UNPAUSE'", 25, "'OK'") SET(a, 30, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 FAILOVER("") OP(3, a, "'FAILOVER','ABORT'", 25, "'OK'") SET(a, 30, w));
    assert_check(check, VERDICT_VIOLATION, NULL, FAILOVER(",'TIMEOUT','100'") SET(a, 117, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FAILOVER(",'TIMEOUT','100'") SET(a, 118, w));
}

#define STEPS_DOWN(time) EVENT(follow, a, time, ",'peer':'b'") EVENT(promote, b, 200, "")
#define FORCED FAILOVER(",'TO','b','1','TIMEOUT','100','FORCE'") GET(b, 300, "'v'")

Test(pause, a_forced_failover_waits_for_its_timeout)
{
    assert_check(check, VERDICT_VIOLATION, "stepped down", FORCED STEPS_DOWN(117));
    assert_check(check, VERDICT_VIOLATION, "stepped down", FORCED STEPS_DOWN(20));
    assert_check(check, VERDICT_PASS, NULL, FORCED STEPS_DOWN(118));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILOVER("") ACK(30, 27) GET(b, 300, "'v'") STEPS_DOWN(31));
}

#define SHRINKS(time)                                                                              \
    SET_PX(10, 100) PAUSE OP(2, a, "'DBSIZE'", 30, "1") OP(2, a, "'DBSIZE'", time, "0")

Test(pause, dbsize_shows_reaping_where_no_stream_does)
{
    assert_check(check, VERDICT_VIOLATION, "changed its number of keys", SHRINKS(1017));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SHRINKS(1018));
}

#define APPLIED(delivered, acknowledged)                                                           \
    LINKED OP(3, b, "'CLIENT','PAUSE','1000','WRITE'", 20, "'OK'") SET(a, 10, v)                   \
        STREAM("'SET','k','v'", 27, delivered) ACK(acknowledged, 27)

Test(pause, a_replica_holds_its_stream)
{
    assert_check(check, VERDICT_VIOLATION, "b changed key k", APPLIED(21, 1017));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, APPLIED(21, 1018));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, APPLIED(20, 30));
}
