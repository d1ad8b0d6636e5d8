#include "tests/unit/harness/check/histories.h"

#define EVERY(seconds) CONFIG(a, "['repl-ping-replica-period','" #seconds "']")
#define SILENT_UNTIL(time) LINKED STREAM("'PING'", 14, 1000) STREAM("'PING'", 28, time)

static const enum check_id check = CHECK_STUCK;

Test(missed_ping, a_sound_link_is_never_idle_for_long)
{
    assert_check(check, VERDICT_VIOLATION, "a sent b nothing", EVERY(2) SILENT_UNTIL(5601));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, EVERY(2) SILENT_UNTIL(5600));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SILENT_UNTIL(90000));
}

Test(missed_ping, a_period_counts_from_when_it_is_set)
{
#define SET_PERIOD(time) OP(1, a, "'CONFIG','SET','repl-ping-replica-period','1'", time, "'OK'")
    assert_check(check, VERDICT_VIOLATION, "period 1",
                 EVERY(60) SILENT_UNTIL(9000) SET_PERIOD(5399));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, EVERY(60) SILENT_UNTIL(9000) SET_PERIOD(5400));
}

Test(missed_ping, none_is_owed_through_a_fault_a_pause_or_a_shutdown)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 EVERY(2) SILENT_UNTIL(9000) EVENT(partition, a, 1001, ",'peer':'b'"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 EVERY(2) SILENT_UNTIL(9000) OP(1, a, "'CLIENT','PAUSE','7000'", 1001, "'OK'"));
    assert_check(
        check, VERDICT_NOT_EXERCISED, NULL,
        EVERY(2) SILENT_UNTIL(9000) "{'event':'stop','node':'a','start':1001000,'end':9001000}\n");
}
