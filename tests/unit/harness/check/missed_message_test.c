#include "tests/unit/harness/check/histories.h"

#define PUBLISHED(time)                                                                            \
    LINKED OP(3, b, "'SUBSCRIBE','news'", 10, "['subscribe','news',1]")                            \
        OP(1, a, "'PUBLISH','news','m'", time, "0")
#define HEARD                                                                                      \
    "{'event':'message','client':3,'node':'b','time':21000,'value':['message','news','m']}\n"

static const enum check_id check = CHECK_MISSED_EVENT;

Test(missed_message, it_reaches_a_subscriber_on_a_replica)
{
    assert_check(check, VERDICT_PASS, NULL, PUBLISHED(20) HEARD CLOSED(3, b, 521));
    assert_check(check, VERDICT_VIOLATION, "did not get a message",
                 PUBLISHED(20) CLOSED(3, b, 521));
}

Test(missed_message, none_is_owed_to_one_that_came_late_left_early_or_was_cut_off)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PUBLISHED(10) CLOSED(3, b, 2000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PUBLISHED(20) CLOSED(3, b, 520));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PUBLISHED(20) EVENT(partition, a, 15, ",'peer':'b'") CLOSED(3, b, 2000));
}

#define SHARDED(publish)                                                                           \
    LINKED OP(3, b, "'SSUBSCRIBE','news'", 10, "['ssubscribe','news',1]")                          \
        OP(1, a, "'" #publish "','news','m'", 20, "0") CLOSED(3, b, 2000)

Test(missed_message, a_shard_channel_is_apart_from_a_plain_one_of_its_name)
{
    assert_check(check, VERDICT_VIOLATION, "did not get a message", SHARDED(SPUBLISH));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SHARDED(PUBLISH));
}
