#include "tests/unit/harness/check/histories.h"

#define CHANNEL "'__keyevent@0__:hexpired'"
#define LISTENING(flags)                                                                           \
    CONFIG(a, "['notify-keyspace-events','" flags "']")                                            \
    OP(3, a, "'SUBSCRIBE'," CHANNEL, 5, "['subscribe'," CHANNEL ",1]")
#define HASH "'HSET','k','f','1','g','2'"
#define DEADLINE "'HPEXPIREAT','k','1000900','FIELDS','1','f'"
#define REMOVED                                                                                    \
    LINKED OP(1, a, HASH, 10, "2") STREAM(HASH, 50, 11) OP(1, a, DEADLINE, 12, "[1]")              \
        STREAM(DEADLINE, 99, 13) STREAM("'HDEL','k','f'", 130, 901)
#define HEARD(time)                                                                                \
    "{'event':'message','client':3,'node':'a','time':" #time "000,'value':['message'," CHANNEL     \
    ",'k']}\n"

static const enum check_id check = CHECK_MISSED_EVENT;

Test(missed_field_event, a_reaped_field_is_heard_of_soon)
{
    assert_check(check, VERDICT_PASS, NULL, LISTENING("Eh") REMOVED HEARD(1401) CLOSED(3, a, 2000));
    assert_check(check, VERDICT_VIOLATION, "reaped a field of key k",
                 LISTENING("Eh") REMOVED HEARD(1402) CLOSED(3, a, 2000));
    assert_check(check, VERDICT_VIOLATION, NULL, LISTENING("Eh") REMOVED CLOSED(3, a, 1402));
}

Test(missed_field_event, none_is_owed_if_it_is_off_or_a_client_may_have_removed_the_field)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LISTENING("Ex") REMOVED CLOSED(3, a, 2000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LISTENING("Eh") REMOVED CLOSED(3, a, 1401));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Eh") REMOVED OP(1, a, "'HDEL','k','f'", 899, "1") CLOSED(3, a, 2000));
}
