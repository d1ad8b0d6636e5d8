#include "tests/unit/harness/check/histories.h"

#define TRACKING(node, options)                                                                    \
    OP(2, node, "'HELLO','3'", 5, "['proto',3]")                                                   \
    OP(2, node, "'CLIENT','TRACKING','ON'" options, 6, "'OK'")
#define CACHED(node)                                                                               \
    LINKED SET_PX(10, 890) STREAM("'SET','k','v','PXAT','1000900'", 50, 11) GET(node, 20, "'v'")   \
        STREAM("'DEL','k'", 70, 901)
#define TOLD(time, keys)                                                                           \
    "{'event':'message','client':2,'node':'a','time':" #time "000,'value':['invalidate'," keys     \
    "]}\n"
#define ON_PRIMARY TRACKING(a, "") CACHED(a) CLOSED(2, a, 2000)

static const enum check_id check = CHECK_MISSED_EVENT;

Test(missed_invalidation, a_cache_is_told_soon_after_its_key_is_reaped)
{
    assert_check(check, VERDICT_PASS, NULL, ON_PRIMARY TOLD(1401, "['k']"));
    assert_check(check, VERDICT_PASS, NULL, ON_PRIMARY TOLD(1401, "null"));
    assert_check(check, VERDICT_VIOLATION, "did not tell", ON_PRIMARY TOLD(1402, "['k']"));
    assert_check(check, VERDICT_VIOLATION, NULL, ON_PRIMARY TOLD(901, "['j']"));
}

Test(missed_invalidation, a_replica_owes_it_once_it_has_acknowledged_the_deletion)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 TRACKING(b, "") CACHED(b) ACK(1000, 70) CLOSED(2, b, 1501));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 TRACKING(b, "") CACHED(b) ACK(1000, 70) CLOSED(2, b, 1500));
}

Test(missed_invalidation, none_is_owed_unless_every_read_is_tracked)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 TRACKING(a, ",'OPTIN'") CACHED(a) CLOSED(2, a, 2000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ON_PRIMARY OP(2, a, "'CLIENT','TRACKING','OFF'", 30, "'OK'"));
}

#define READ_TWICE(value)                                                                          \
    TRACKING(a, "")                                                                                \
    SET(a, 10, v) GET(a, 20, "'v'") SET(a, 30, value) GET(a, 40, "'" #value "'") CLOSED(2, a, 2000)

Test(missed_invalidation, a_second_read_shows_a_change_that_no_stream_has)
{
    assert_check(check, VERDICT_VIOLATION, "did not tell", READ_TWICE(w));
    assert_check(check, VERDICT_PASS, NULL, READ_TWICE(w) TOLD(31, "['k']"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, READ_TWICE(v));
}

Test(missed_invalidation, noloop_spares_only_what_the_connection_may_have_caused)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 TRACKING(a, ",'BCAST'") CACHED(a) CLOSED(2, a, 2000));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 TRACKING(a, ",'NOLOOP'") CACHED(a) CLOSED(2, a, 2000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 TRACKING(a, ",'NOLOOP'") CACHED(a) GET(a, 901, "null") CLOSED(2, a, 2000));
}
