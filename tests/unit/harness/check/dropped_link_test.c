#include "tests/unit/harness/check/histories.h"

#define SYNC(start, rest)                                                                          \
    "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                             \
    ",'offset':0,'start':" #start "000" rest "}\n"
#define USES(bytes) INFO(a, 5, 0, "'memory_peak':" #bytes)
#define BREAKS PAIR SYNC(3, ",'closed':20000000") ACK(4, 0)
#define DROPPED USES(1000) BREAKS SYNC(21000, "")

static void assert_needless(const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, "nothing had broken it", lines);
}

static void assert_excused(const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, lines);
}

Test(dropped_link, a_link_that_is_still_wanted_closes_only_for_a_cause)
{
    assert_needless(DROPPED);
    assert_excused(USES(1000) BREAKS);
    assert_excused(DROPPED EVENT(reset, a, 19999, ",'peer':'b'"));
    assert_excused(DROPPED OP(1, b, "'CLIENT','KILL','TYPE','master'", 19999, "1"));
    assert_needless(DROPPED OP(1, b, "'CLIENT','KILL','TYPE','master'", 7000, "0"));
}

#define PARTED_UNTIL(time)                                                                         \
    EVENT(partition, a, 10, ",'peer':'b'") EVENT(heal, a, time, ",'peer':'b'")

Test(dropped_link, a_fault_excuses_it_until_the_next_ping_has_come)
{
    assert_excused(DROPPED PARTED_UNTIL(7400));
    assert_needless(DROPPED PARTED_UNTIL(7399));
}

Test(dropped_link, so_do_a_limit_that_may_have_been_reached_and_pings_that_are_too_rare)
{
    assert_excused(USES(67108864) BREAKS SYNC(21000, ""));
    assert_excused(CONFIG(a, "['client-output-buffer-limit','replica 1kb 0 0']") DROPPED);
    assert_excused(CONFIG(b, "['repl-timeout','11']") DROPPED);
    assert_needless(CONFIG(b, "['repl-timeout','12']") DROPPED);
}

#define UNFINISHED USES(1000) PAIR SYNC(3, ",'closed':20000000") SYNC(21000, "")

Test(dropped_link, a_full_sync_is_finished_unless_it_outlasts_the_timeout_or_a_disk_fails)
{
    assert_needless(UNFINISHED);
    assert_excused(CONFIG(b, "['repl-timeout','20']") UNFINISHED);
    assert_excused(UNFINISHED EVENT(disk_fault, b, 10, "") EVENT(disk_repair, b, 20, ""));
}
