#include "tests/unit/harness/check/histories.h"

#define CHANNEL "'__keyevent@0__:expired'"
#define LISTENING(flags)                                                                           \
    CONFIG(a, "['notify-keyspace-events','" flags "']")                                            \
    OP(3, a, "'SUBSCRIBE'," CHANNEL, 1, "['subscribe'," CHANNEL ",1]") EXPIRED(5, 0)
#define EXPIRED(time, count) INFO(a, time, 0, "'expired_keys':" #count)
#define HEARD(time)                                                                                \
    "{'event':'message','client':3,'node':'a','time':" #time "000,'value':['message'," CHANNEL     \
    ",'k']}\n"

static const enum check_id check = CHECK_MISSED_EVENT;

Test(missed_event, each_expiry_is_heard_once)
{
    assert_check(check, VERDICT_PASS, NULL,
                 LISTENING("Ex") SET_PX(10, 100) HEARD(120) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_VIOLATION, "counted 1 as expired, but a subscriber heard of 0",
                 LISTENING("Ex") SET_PX(10, 100) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_VIOLATION, "heard of 2",
                 LISTENING("Ex") SET_PX(10, 100) HEARD(120) HEARD(121) EXPIRED(200, 1)
                     CLOSED(3, a, 900));
}

Test(missed_event, none_is_owed_unless_events_are_on_and_can_arrive)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") EVENT(power_loss, a, 7, "") EVENT(start, a, 8, "") SET_PX(10, 100)
                     EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ee") SET_PX(10, 100) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") SET_PX(10, 100) EXPIRED(200, 1) CLOSED(3, a, 600));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") SET_PX(10, 100) EVENT(partition, a, 50, ",'peer':'clients'")
                     EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") SET_PX(10, 100)
                     OP(1, a, "'CONFIG','SET','notify-keyspace-events',''", 50, "'OK'")
                         EXPIRED(200, 1) CLOSED(3, a, 900));
}

#define RESTORED(deadline)                                                                         \
    SET(a, 8, v)                                                                                   \
    OP(1, a, "'RESTORE','k','" #deadline "','\\u0000\\u0001w0123456789','REPLACE','ABSTTL'", 10,   \
       "'OK'")

Test(missed_event, a_restore_whose_deadline_has_passed_may_be_counted_with_no_event)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") RESTORED(1000010) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_VIOLATION, "heard of 0",
                 LISTENING("Ex") RESTORED(1000012) EXPIRED(200, 1) CLOSED(3, a, 900));
}

#define SET_PXAT(deadline) SET(a, 8, v) OP(1, a, "'SET','k','w','PXAT','" #deadline "'", 10, "'OK'")

Test(missed_event, a_set_whose_deadline_has_passed_may_be_counted_with_no_event)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") SET_PXAT(1000010) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_VIOLATION, "heard of 0",
                 LISTENING("Ex") SET_PXAT(1000012) EXPIRED(200, 1) CLOSED(3, a, 900));
    assert_check(check, VERDICT_VIOLATION, "heard of 0",
                 LISTENING("Ex") SET_PXAT(1000010) EXPIRED(200, 2) CLOSED(3, a, 900));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Ex") OP(1, a, "'INCREX','k','PXAT','1000010'", 10, "[1,1]")
                     EXPIRED(200, 1) CLOSED(3, a, 900));
}

Test(missed_event, a_key_that_lives_has_no_event)
{
    assert_check(check, VERDICT_VIOLATION, "key k had expired, which it had not",
                 LISTENING("Ex") SET_PX(10, 100) HEARD(108));
    assert_check(check, VERDICT_PASS, NULL, LISTENING("Ex") SET_PX(10, 100) HEARD(110));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 LISTENING("Ex") SET_PX(10, 100) SET(a, 50, w) HEARD(120));
}

#define RESTARTED SET_PX(10, 100) EVENT(kill, a, 20, "") EVENT(start, a, 30, "")
#define RESUBSCRIBED OP(3, a, "'SUBSCRIBE'," CHANNEL, 40, "['subscribe'," CHANNEL ",1]")
#define FOUND_DUE RESTARTED RESUBSCRIBED EXPIRED(45, 0) GET(a, 200, "null") HEARD(3000)

Test(missed_event, a_key_that_is_found_due_in_a_failover_is_reaped_after_it)
{
    assert_check(check, VERDICT_VIOLATION, "which it had not", FOUND_DUE);
    assert_check(check, VERDICT_PASS, NULL,
                 FOUND_DUE OP(1, a, "'FAILOVER'", 50, "'OK'")
                     OP(1, a, "'FAILOVER','ABORT'", 1000, "'OK'"));
}

#define DUE_IN_1 OP(1, a, "'SELECT','1'", 9, "'OK'") SET_PX(10, 100)
#define SWAP(first, second) OP(1, a, "'SWAPDB','" #first "','" #second "'", 115, "'OK'")

Test(missed_event, a_key_that_is_due_may_change_databases_before_it_is_reaped)
{
    assert_check(check, VERDICT_PASS, NULL,
                 LISTENING("Ex") DUE_IN_1 SWAP(0, 1) GET(a, 116, "null") HEARD(120));
    assert_check(check, VERDICT_VIOLATION, "which it had not",
                 LISTENING("Ex") DUE_IN_1 SWAP(2, 1) GET(a, 116, "null") HEARD(120));
}

#define RENAMED_IN_1                                                                               \
    OP(1, a, "'SELECT','1'", 9, "'OK'")                                                            \
    OP(1, a, "'SET','j','v','PX','100'", 10, "'OK'") OP(1, a, "'RENAME','j','k'", 11, "'OK'")

Test(missed_event, so_may_one_whose_deadline_came_with_a_rename)
{
    assert_check(check, VERDICT_PASS, NULL,
                 LISTENING("Ex") RENAMED_IN_1 SWAP(0, 1) GET(a, 116, "null") HEARD(120));
    assert_check(check, VERDICT_VIOLATION, "which it had not",
                 LISTENING("Ex") RENAMED_IN_1 SWAP(2, 1) GET(a, 116, "null") HEARD(120));
}

#define PASSED_OVER(time)                                                                          \
    OP(2, a, "'RPUSH','j','e'", 12, "1") OP(2, a, "'BLPOP','j','k','1'", time, "['j','e']")
#define LIST_PX(ms) OP(1, a, "'RPUSH','k','e'", 8, "1") OP(1, a, "'PEXPIRE','k','" #ms "'", 10, "1")

Test(missed_event, a_pop_that_stops_at_an_earlier_key_does_not_reap)
{
    assert_check(check, VERDICT_PASS, NULL,
                 LISTENING("Ex") LIST_PX(100) PASSED_OVER(120) HEARD(2000));
    assert_check(check, VERDICT_VIOLATION, "which it had not",
                 LISTENING("Ex") LIST_PX(100) OP(1, a, "'DEL','j','k'", 50, "1") HEARD(2000));
}

#define EVERY_KEY "'__keyspace@0__:*'"
#define LISTENING_BY_KEY(flags)                                                                    \
    CONFIG(a, "['notify-keyspace-events','" flags "']")                                            \
    OP(3, a, "'PSUBSCRIBE'," EVERY_KEY, 1, "['psubscribe'," EVERY_KEY ",1]")                       \
    EXPIRED(5, 0) SET_PX(10, 100) EXPIRED(200, 1) CLOSED(3, a, 900)
#define TOLD(event)                                                                                \
    "{'event':'message','client':3,'node':'a','time':120000,'value':['pmessage'," EVERY_KEY        \
    ",'__keyspace@0__:k','" #event "']}\n"

Test(missed_event, the_channels_of_keys_are_owed_the_same)
{
    assert_check(check, VERDICT_PASS, NULL, LISTENING_BY_KEY("Kx") TOLD(expired));
    assert_check(check, VERDICT_VIOLATION, "heard of 0", LISTENING_BY_KEY("Kx") TOLD(del));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LISTENING_BY_KEY("Ex"));
}

#define OVERWRITTEN(time, between)                                                                 \
    LISTENING("Ex")                                                                                \
    SET_PX(10, 100)                                                                                \
    between SET(a, time, w)                                                                        \
        OP(4, a, "'SUBSCRIBE','other'", 2,                                                         \
           "['subscribe','other',1]") "{'event':'message','client':4,'node':'a','time':9000,'"     \
                                      "value':['message','other','x']}\n" CLOSED(3, a, 900)

Test(missed_event, a_key_that_is_replaced_after_its_deadline_has_expired_whatever_the_counter_says)
{
    assert_check(check, VERDICT_VIOLATION, "had replaced key k", OVERWRITTEN(112, ""));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, OVERWRITTEN(110, ""));
    assert_check(check, VERDICT_PASS, NULL, OVERWRITTEN(112, HEARD(111)));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 OVERWRITTEN(112, OP(2, a, "'FLUSHALL'", 50, "'OK'")));
    assert_check(
        check, VERDICT_NOT_EXERCISED, NULL,
        OVERWRITTEN(
            113, OP(1, a, "'RESTORE','k','0','\\u0000\\u0001w0123456789','REPLACE'", 112, "'OK'")));
}
