#include "tests/unit/harness/check/histories.h"

#define SAYS(offset)                                                                               \
    "{'event':'sample','node':'b','start':50000,'end':50100,'is_replica':true,'link_up':false,"    \
    "'offset':" #offset "}\n"
#define ACKED LINKED ACK(10, 90)

static const enum check_id check = CHECK_STALE_READ;

Test(replica_offset, it_is_no_lower_than_the_last_that_was_acknowledged)
{
    assert_check(check, VERDICT_VIOLATION, "offset as 89", ACKED SAYS(89));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ACKED SAYS(90));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ACKED ACK(51, 99) SAYS(90));
}

Test(replica_offset, until_a_restart_or_a_full_sync)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ACKED EVENT(kill, b, 20, "") EVENT(start, b, 30, ",'peer':'a'") SAYS(0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ACKED "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID
                       ",'offset':200,'start':40000}\n" SAYS(0));
}

#define LISTS(offset) OP(1, a, "'INFO'", 50, "'slave0:port=1,offset=" #offset ",lag=0\\n'")

Test(replica_offset, its_primary_lists_none_higher)
{
    assert_check(check, VERDICT_VIOLATION, "at offset 91", ACKED ACK(51, 91) LISTS(91));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ACKED ACK(50, 91) LISTS(91));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PAIR LISTS(91));
}
