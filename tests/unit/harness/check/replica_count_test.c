#include "tests/unit/harness/check/histories.h"

#define LISTS(time, count) INFO(a, time, 0, "'replicas':" #count)
#define CUT_OFF(settings) CONFIG(a, settings) LINKED EVENT(partition, a, 10, ",'peer':'b'")
#define TIMEOUT "['repl-timeout','4']"

static const enum check_id check = CHECK_STUCK;

Test(replica_count, a_replica_with_a_sound_link_is_listed)
{
    assert_check(check, VERDICT_VIOLATION, "more had sound links", LINKED LISTS(2505, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LINKED LISTS(2504, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LINKED LISTS(9000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF("") LISTS(9000, 0));
}

Test(replica_count, one_that_is_silent_for_a_given_timeout_is_not)
{
    assert_check(check, VERDICT_VIOLATION, "heard from fewer", CUT_OFF(TIMEOUT) LISTS(6611, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF(TIMEOUT) LISTS(6610, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF(TIMEOUT) LISTS(9000, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, CUT_OFF("") LISTS(90000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 CUT_OFF(TIMEOUT) EVENT(pause, a, 20, "") EVENT(resume, a, 8000, "")
                     LISTS(9000, 1));
}
