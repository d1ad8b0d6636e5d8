#include "tests/unit/harness/check/histories.h"

#define SERVES(value, link)                                                                        \
    CONFIG(b, "['replica-serve-stale-data','" #value "']")                                         \
    PAIR "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                        \
         ",'offset':0,'start':3000" link "}\n" ACK(4, 0)
#define CLOSED_LINK ",'closed':10000"

static const enum check_id check = CHECK_STALE_READ;

Test(stale_data, a_replica_that_is_told_so_serves_nothing_without_a_link)
{
    assert_check(check, VERDICT_VIOLATION, "with no link",
                 SERVES(no, CLOSED_LINK) GET(b, 511, "null"));
    assert_check(check, VERDICT_PASS, NULL, SERVES(no, CLOSED_LINK) GET(b, 510, "null"));
    assert_check(check, VERDICT_PASS, NULL, SERVES(no, "") GET(b, 511, "null"));
    assert_check(check, VERDICT_PASS, NULL, SERVES(yes, CLOSED_LINK) GET(b, 511, "null"));
    assert_check(check, VERDICT_PASS, NULL,
                 SERVES(no, CLOSED_LINK) EVENT(partition, a, 9, ",'peer':'b'") GET(b, 511, "null"));
#define PAUSED(length) OP(1, b, "'CLIENT','PAUSE','" #length "','WRITE'", 9, "'OK'")
    assert_check(check, VERDICT_PASS, NULL,
                 SERVES(no, CLOSED_LINK) PAUSED(3000) GET(b, 3500, "null"));
    assert_check(check, VERDICT_VIOLATION, "with no link",
                 SERVES(no, CLOSED_LINK) PAUSED(3000) GET(b, 3510, "null"));
}

#define CUT_OFF                                                                                    \
    CONFIG(b, "['repl-timeout','4']") LINKED SET(a, 5, v) EVENT(partition, a, 10, ",'peer':'b'")
#define STATUS(time, is_up)                                                                        \
    "{'event':'sample','node':'b','start':" #time "000,'end':" #time                               \
    "100,'is_replica':true,'link_up':" #is_up "}\n"

Test(stale_data, a_silent_link_is_given_up)
{
    assert_check(check, VERDICT_VIOLATION, "longer than repl-timeout", CUT_OFF STATUS(6511, true));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF STATUS(6510, true));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF STATUS(6511, false));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 CUT_OFF EVENT(pause, b, 20, "") EVENT(resume, b, 6000, "") STATUS(6511, true));
}

#define FEEDS_C                                                                                    \
    EVENT(start, c, 2, ",'peer':'b'")                                                              \
    SET(a, 5, v)                                                                                   \
    "{'event':'sync','primary':'b','replica':'c','full':true,'id':" ID                             \
    ",'offset':0,'start':900000}\n" ACK(901, 0)

Test(stale_data, a_replica_feeds_no_other_before_it_has_been_fed)
{
    assert_check(check, VERDICT_VIOLATION, "had not yet reached", PAIR FEEDS_C);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LINKED FEEDS_C);
}

#define LOADS_UNTIL(time)                                                                          \
    CONFIG(b, "['replica-serve-stale-data','no']")                                                 \
    PAIR "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                        \
         ",'offset':0,'start':3000}\n" ACK(time, 0) GET(b, 500, "null")

Test(stale_data, nor_does_it_serve_while_its_snapshot_is_on_the_way)
{
    assert_check(check, VERDICT_VIOLATION, "with no link", LOADS_UNTIL(2001));
    assert_check(check, VERDICT_PASS, NULL, LOADS_UNTIL(2000));
    assert_check(check, VERDICT_PASS, NULL,
                 LOADS_UNTIL(9000) EVENT(partition, a, 9, ",'peer':'b'"));
}

#define DOWN_FOR(time, seconds)                                                                    \
    "{'event':'sample','node':'b','start':" #time "000,'end':" #time                               \
    "100,'is_replica':true,'link_down_seconds':" #seconds "}\n"
#define DOWN SERVES(yes, CLOSED_LINK) SET(a, 5, v) DOWN_FOR(1000, 1)

Test(stale_data, the_time_that_a_link_has_been_down_goes_on_growing)
{
    assert_check(check, VERDICT_VIOLATION, "down for 7 s", DOWN DOWN_FOR(11001, 7));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, DOWN DOWN_FOR(11001, 8));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 DOWN EVENT(follow, b, 9000, ",'peer':'c'") DOWN_FOR(11001, 1));
}

#define SCRIPT(text) SERVES(no, CLOSED_LINK) OP(2, b, "'EVAL','" text "','1','k'", 511, "null")

Test(stale_data, nor_through_a_script_unless_that_may_have_caught_the_refusal)
{
    assert_check(check, VERDICT_VIOLATION, "with no link",
                 SCRIPT("return redis.call(\\u0027get\\u0027,KEYS[1])"));
    assert_check(check, VERDICT_PASS, NULL, SCRIPT("redis.pcall(\\u0027get\\u0027,KEYS[1])"));
}
