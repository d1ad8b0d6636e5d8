/* Each excuse has a size and a witness: histories on both sides of each. */
#include "tests/unit/harness/check/histories.h"

#define EVICTING(policy) CONFIG(a, "['maxmemory','1mb'],['maxmemory-policy','" policy "']")
#define EVICTED(time, count)                                                                       \
    "{'event':'sample','node':'a','start':" #time "000,'end':" #time                               \
    "100,'is_replica':false,'evicted_keys':" #count "}\n"
#define VANISHED SET(a, 10, v) GET(a, 20, "null")

Test(excuses, eviction_needs_a_limit_a_policy_and_a_count)
{
    enum check_id check = CHECK_EARLY_EXPIRY;
    assert_check(check, VERDICT_PASS, NULL, EVICTING("allkeys-lru") VANISHED EVICTED(30, 1));
    assert_check(check, VERDICT_VIOLATION, NULL, EVICTING("allkeys-lru") VANISHED EVICTED(30, 0));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 EVICTING("allkeys-lru") EVICTED(5, 1) VANISHED EVICTED(30, 1));
    assert_check(check, VERDICT_VIOLATION, NULL, EVICTING("volatile-lru") VANISHED EVICTED(30, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 VANISHED OP(3, a, "'CONFIG','GET','maxmemory'", 30, "['maxmemory','0']"));
}

Test(excuses, eviction_is_asked_of_each_key_for_itself)
{
#define OLD_AND_NEW SET(a, 10, v) EVICTED(20, 1) OP(1, a, "'SET','new','w'", 30, "'OK'")
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 EVICTING("allkeys-lru") OLD_AND_NEW OP(1, a, "'RENAMENX','new','k'", 40, "1")
                     EVICTED(50, 1));
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_VIOLATION, NULL,
                 EVICTING("allkeys-lru") OLD_AND_NEW OP(1, a, "'MGET','k','new'", 40, "['v',null]")
                     EVICTED(50, 1));
}

#define DELAY(us) PAIR EVENT(link, a, 5, ",'peer':'b','delay_us':" #us) SET(a, 10, v)

Test(excuses, a_delay_excuses_lag_of_its_own_size)
{
    enum check_id check = CHECK_STALE_READ;
    assert_check(check, VERDICT_ANOMALY, "at least 990 ms behind",
                 DELAY(1000000) GET(b, 1000, "null"));
    assert_check(check, VERDICT_PASS, NULL, DELAY(1000) GET(b, 1000, "null"));
    assert_check(check, VERDICT_VIOLATION, "no fault accounts",
                 DELAY(1000) GET(b, 3600000, "null"));
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, NULL,
                 DELAY(1000) "{'event':'not_caught_up','node':'b','start':20000,'end':30020000}\n");
    assert_check(
        CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL,
        DELAY(20000000) "{'event':'not_caught_up','node':'b','start':20000,'end':30020000}\n");
}

#define HEALED                                                                                     \
    PAIR EVENT(partition, a, 5, ",'peer':'b'") SET(a, 10, v) EVENT(heal, a, 200000, ",'peer':'b'")

Test(excuses, a_partition_excuses_lag_until_two_minutes_after_it)
{
    assert_check(CHECK_STALE_READ, VERDICT_ANOMALY, "partitioned", HEALED GET(b, 319000, "null"));
    assert_check(CHECK_STALE_READ, VERDICT_VIOLATION, NULL, HEALED GET(b, 321000, "null"));
}

#define BOTH_SLOW                                                                                  \
    PAIR EVENT(clock, a, 3, ",'offset_us':-5000000") EVENT(clock, b, 3, ",'offset_us':-5000000")

Test(excuses, two_clocks_that_are_wrong_alike_explain_nothing)
{
    assert_check(CHECK_LATE_READ, VERDICT_PASS, NULL, BOTH_SLOW SET_PX(10, 100) GET(b, 100, "'v'"));
    assert_check(CHECK_LATE_READ, VERDICT_VIOLATION, NULL,
                 BOTH_SLOW SET_PX(10, 100) GET(b, 200, "'v'"));
    assert_check(CHECK_LATE_READ, VERDICT_ANOMALY, "partitioned",
                 BOTH_SLOW SET_PX(10, 9000) EVENT(partition, a, 15, ",'peer':'b'")
                     OP(1, a, "'PEXPIRE','k','100'", 20, "1") GET(b, 200, "'v'"));
}

Test(excuses, time_that_passes_for_clients_too_is_no_anomaly)
{
#define JUMP(node) EVENT(clock, node, 20, ",'offset_us':3600000000")
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 LOCK(1, a, 10) JUMP(a) JUMP(clients) LOCK(2, a, 30));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_ANOMALY, NULL, LOCK(1, a, 10) JUMP(a) LOCK(2, a, 30));
}

#define PROMOTED EVENT(kill, a, 40, "") EVENT(promote, b, 50, "") GET(b, 60, "null")

Test(excuses, a_promotion_excuses_only_what_the_heir_may_have_lacked)
{
    enum check_id check = CHECK_LOST_WRITE;
    assert_check(check, VERDICT_ANOMALY, "b was promoted", PAIR SET(a, 10, v) PROMOTED);
    assert_check(check, VERDICT_ANOMALY, NULL,
                 PAIR SET(a, 10, v) OP(1, a, "'WAIT','1','9'", 20, "0") PROMOTED);
    assert_check(check, VERDICT_VIOLATION, NULL,
                 PAIR SET(a, 10, v) OP(1, a, "'WAIT','1','9'", 20, "1") PROMOTED);
    assert_check(check, VERDICT_VIOLATION, NULL, PAIR SET(a, 10, v) GET(b, 20, "'v'") PROMOTED);
    assert_check(check, VERDICT_VIOLATION, NULL,
                 PAIR SET(a, 10, v) EVENT(caught_up, b, 20, "") PROMOTED);
}

#define STARTED EVENT(start, a, 1, "") SET(a, 10, v)
#define RESTARTED EVENT(kill, a, 40, "") EVENT(start, a, 50, "")

Test(excuses, a_restart_excuses_only_what_was_not_saved)
{
    enum check_id check = CHECK_LOST_WRITE;
    assert_check(check, VERDICT_ANOMALY, NULL, STARTED RESTARTED GET(a, 60, "null"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 STARTED OP(1, a, "'SAVE'", 20, "'OK'") RESTARTED GET(a, 60, "null"));
    assert_check(check, VERDICT_VIOLATION, NULL, STARTED RESTARTED GET(a, 60, "'never written'"));
}

Test(excuses, an_unknown_command_blinds_only_the_keys_that_it_names)
{
    enum check_id check = CHECK_NOT_LINEARIZABLE;
    assert_check(check, VERDICT_PASS, NULL,
                 SET(a, 10, v) OP(1, a, "'X.SET','k'", 20, "1") GET(a, 30, "'w'"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 SET(a, 10, v) OP(1, a, "'X.SET','j'", 20, "1") GET(a, 30, "'w'"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 OP(1, a, "'X.SET','k'", 20, "1") GET(a, 30, "'w'") GET(a, 40, "'x'"));
}

Test(excuses, a_script_excuses_other_keys_only_if_it_cannot_be_followed)
{
    enum check_id check = CHECK_NOT_LINEARIZABLE;
    assert_check(check, VERDICT_PASS, NULL,
                 SET(a, 10, v) OP(1, a, "'EVALSHA','0f','0'", 20, "1") GET(a, 30, "'w'"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 SET(a, 10, v) OP(1, a, "'EVAL','return 1','0'", 20, "1") GET(a, 30, "'w'"));
#define ROAMS OP(1, a, "'EVAL','redis.call([[set]], [[k]], [[w]])','0'", 20, "null")
    assert_check(check, VERDICT_PASS, NULL, SET(a, 10, v) ROAMS GET(a, 30, "'w'"));
    assert_check(check, VERDICT_VIOLATION, "should have held w",
                 SET(a, 10, v) ROAMS GET(a, 30, "'v'"));
}

#define GAVE_UP                                                                                    \
    LOST(3, a, "'SET','k','late'", 5)                                                              \
    "{'event':'disconnect','client':3,'node':'a','start':6000,'end':6100}\n"

Test(excuses, an_unanswered_write_cannot_land_long_after_its_connection_closed)
{
    enum check_id check = CHECK_NOT_LINEARIZABLE;
    assert_check(check, VERDICT_PASS, NULL, GAVE_UP GET(a, 1000, "null") GET(a, 1010, "'late'"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 GAVE_UP GET(a, 1000, "null") GET(a, 1010, "null") GET(a, 1020, "null")
                     GET(a, 1030, "null") GET(a, 1040, "'late'"));
}

#define CUT_OFF EVENT(partition, a, 4, ",'peer':'clients'") GAVE_UP
#define HEALED_AT(time) "{'event':'heal','start':" #time "000,'end':" #time "000}\n"
#define ABSENT(time) GET(a, time, "null")
#define LANDS_LATE ABSENT(1000) ABSENT(1010) ABSENT(1020) ABSENT(1030) GET(a, 1040, "'late'")

Test(excuses, a_partition_holds_an_unanswered_write_only_until_it_heals)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, CUT_OFF HEALED_AT(990) LANDS_LATE);
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL,
                 CUT_OFF HEALED_AT(100) LANDS_LATE);
}
