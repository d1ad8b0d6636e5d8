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
    assert_excused(DROPPED EVENT(power_loss, b, 100, "") EVENT(start, b, 200, ",'peer':'a'"));
    assert_excused(DROPPED EVENT(reset, a, 19999, ",'peer':'b'"));
    assert_excused(DROPPED OP(1, b, "'CLIENT','KILL','TYPE','master'", 19999, "1"));
    assert_needless(DROPPED OP(1, b, "'CLIENT','KILL','TYPE','master'", 7000, "0"));
}

#define PARTED(from, until)                                                                        \
    CONFIG(b, "['repl-timeout','20']")                                                             \
    EVENT(partition, a, from, ",'peer':'b'") EVENT(heal, a, until, ",'peer':'b'")

Test(dropped_link, a_fault_excuses_it_only_if_the_silence_can_have_lasted_for_the_timeout)
{
    assert_excused(PARTED(11500, 20000) DROPPED);
    assert_needless(PARTED(11501, 20000) DROPPED);
    assert_excused(PARTED(10, 7400) DROPPED);
    assert_needless(PARTED(10, 7399) DROPPED);
}

Test(dropped_link, a_primary_that_is_promoted_again_keeps_it)
{
    assert_needless(DROPPED EVENT(promote, a, 19999, ""));
}

Test(dropped_link, lapse_server_may_give_up_a_stream_that_clashes_with_its_own_keys)
{
    assert_excused("{'event':'node','node':'b','server':'lapse-server','config':[['replica-read-"
                   "only','no']]}\n" DROPPED SET(b, 100, v));
}

Test(dropped_link, a_limit_that_may_have_been_reached_excuses_it_and_so_do_rare_pings)
{
    assert_excused(USES(67108864) BREAKS SYNC(21000, ""));
    assert_excused(CONFIG(a, "['client-output-buffer-limit','replica 1kb 0 0']") DROPPED);
    assert_needless(CONFIG(a, "['client-output-buffer-limit','replica 0 0 0']") DROPPED);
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

#define RESTARTED USES(1000) PAIR EVENT(kill, b, 100, "") EVENT(start, b, 200, ",'peer':'a'")
#define CLOSED_AT_ONCE(time) SYNC(time, ",'closed':" #time "100")

Test(dropped_link, one_sync_may_be_the_answer_to_a_process_that_has_ended)
{
    assert_excused(RESTARTED CLOSED_AT_ONCE(5000) SYNC(9000, ""));
    assert_needless(RESTARTED CLOSED_AT_ONCE(5000) CLOSED_AT_ONCE(7000) SYNC(9000, ""));
}

#define PAUSE(node) OP(1, node, "'CLIENT','PAUSE','9000','WRITE'", 15000, "'OK'")

Test(dropped_link, a_pause_silences_a_primary_but_does_not_deafen_a_replica)
{
    assert_excused(DROPPED PAUSE(a));
    assert_needless(DROPPED PAUSE(b));
}

#define FEEDS(is_full, start, rest)                                                                \
    "{'event':'sync','primary':'c','replica':'a','full':" is_full ",'id':" ID                      \
    ",'offset':0,'start':" #start "000" rest "}\n"
#define TRIO                                                                                       \
    EVENT(start, c, 1, "") EVENT(start, a, 1, ",'peer':'c'") EVENT(start, b, 2, ",'peer':'a'")
#define UPPER FEEDS("true", 2, ",'closed':19000000") ACK(3, 0) EVENT(reset, c, 19000, ",'peer':'a'")
#define LOWER SYNC(5, ",'closed':20000000") ACK(6, 0) STREAM("'PING'", 14, 15000)
#define AGAIN(is_full) FEEDS(is_full, 19999, "") ACK(20100, 0) SYNC(21000, "")
#define CHAIN(is_full) USES(1000) TRIO UPPER LOWER AGAIN(is_full)

Test(dropped_link, a_replica_keeps_its_own_replicas_unless_it_gets_a_new_history)
{
    assert_needless(CHAIN("false"));
    assert_excused(CHAIN("true"));
}

#define TIMEOUT(seconds)                                                                           \
    CONFIG(a, "['repl-ping-replica-period','1']") CONFIG(b, "['repl-timeout','" #seconds "']")
#define LATE_PING STREAM("'PING'", 28, 19900)

Test(dropped_link, a_replica_with_nothing_to_pass_on_lets_its_own_replica_time_out)
{
    assert_excused(TIMEOUT(6) CHAIN("false"));
    assert_needless(TIMEOUT(7) CHAIN("false"));
    assert_excused(TIMEOUT(6) USES(1000) TRIO UPPER LOWER LATE_PING AGAIN("false"));
}
