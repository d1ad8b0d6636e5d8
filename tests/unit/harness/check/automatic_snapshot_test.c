#include "tests/unit/harness/check/histories.h"

#define REPORT(time, saves, rewrites, size)                                                        \
    OP(3, a, "'INFO'", time,                                                                       \
       "'aof_enabled:1\\nrdb_bgsave_in_progress:0\\naof_rewrite_in_progress:0\\n"                  \
       "rdb_changes_since_last_save:9\\naof_rewrite_scheduled:0\\naof_base_size:1000\\nrdb_"       \
       "saves:" #saves "\\naof_rewrites:" #rewrites "\\naof_current_size:" #size "\\n'")
#define WITH(settings) CONFIG(a, settings) INFO(a, 5, 0, "'memory':0")
#define GROWTH(percentage)                                                                         \
    WITH("['auto-aof-rewrite-min-size','1500'],['auto-aof-rewrite-percentage','" #percentage "']")

static void assert_wrong(const char *phrase, const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, phrase, lines);
}

static void assert_right(const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, lines);
}

Test(automatic_snapshot, an_aof_that_has_outgrown_both_limits_is_rewritten)
{
    assert_wrong("did not rewrite", GROWTH(100) REPORT(5000, 0, 0, 2100) REPORT(7401, 0, 0, 2100));
    assert_right(GROWTH(100) REPORT(5000, 0, 0, 2100) REPORT(7400, 0, 0, 2100));
    assert_right(GROWTH(100) REPORT(5000, 0, 0, 2100) REPORT(9000, 0, 1, 1000));
    assert_right(GROWTH(100) REPORT(5000, 0, 0, 2000) REPORT(9000, 0, 0, 2000));
    assert_right(GROWTH(10) REPORT(5000, 0, 0, 1500) REPORT(9000, 0, 0, 1500));
    assert_right(GROWTH(100) EVENT(disk_fault, a, 10, "") EVENT(disk_repair, a, 20, "")
                     REPORT(50000, 0, 0, 2100) REPORT(90000, 0, 0, 2100));
}

Test(automatic_snapshot, a_percentage_of_zero_turns_that_off)
{
    assert_right(GROWTH(0) REPORT(5000, 0, 0, 9000) REPORT(9000, 0, 0, 9000));
    assert_wrong("rewrote its AOF unasked",
                 GROWTH(0) REPORT(5000, 0, 0, 9000) REPORT(9000, 0, 1, 1000));
    assert_right(GROWTH(0) REPORT(5000, 0, 0, 9000) OP(1, a, "'BGREWRITEAOF'", 6000, "'OK'")
                     REPORT(9000, 0, 1, 1000));
}

#define STREAMED(time, rewrites, offset)                                                           \
    OP(3, a, "'INFO'", time,                                                                       \
       "'aof_enabled:1\\nrdb_bgsave_in_progress:0\\naof_rewrite_in_progress:0\\n"                  \
       "aof_rewrite_scheduled:0\\naof_current_size:100\\nrepl_backlog_active:1\\n"                 \
       "aof_rewrites:" #rewrites "\\nmaster_repl_offset:" #offset "\\n'")

Test(automatic_snapshot, an_aof_far_below_the_least_size_is_left_as_it_is)
{
    assert_wrong("smaller than", GROWTH(100) STREAMED(5000, 0, 0) STREAMED(9000, 1, 649));
    assert_right(GROWTH(100) STREAMED(5000, 0, 0) STREAMED(9000, 1, 650));
}

#define ASKED(reply) WITH("") REPORT(5000, 0, 0, 0) OP(1, a, "'BGREWRITEAOF'", 6000, reply)

Test(automatic_snapshot, a_rewrite_that_was_accepted_begins)
{
    assert_wrong("never began it", ASKED("'scheduled'") REPORT(8401, 0, 0, 0));
    assert_right(ASKED("'scheduled'") REPORT(8400, 0, 0, 0));
    assert_right(ASKED("'scheduled'") REPORT(9000, 0, 1, 0));
    assert_right(ASKED("{'error':'ERR busy'}") REPORT(9000, 0, 0, 0));
}

#define SAVED REPORT(5000, 0, 0, 0) REPORT(9000, 1, 0, 0)

Test(automatic_snapshot, nothing_is_saved_long_before_the_first_save_point)
{
    assert_wrong("saved unasked", WITH("['save','']") SAVED);
    assert_wrong("saved unasked", WITH("['save','3600 1']") SAVED);
    assert_right(WITH("['save','3600 1 9 1']") SAVED);
    assert_right(WITH("") SAVED);
}

Test(automatic_snapshot, an_idle_primary_stops_rewriting)
{
    assert_wrong("again and again", GROWTH(100) REPORT(5000, 0, 1, 1000) REPORT(9000, 0, 4, 1000));
    assert_right(GROWTH(100) REPORT(5000, 0, 1, 1000) REPORT(9000, 0, 3, 1000));
}

Test(automatic_snapshot, a_save_point_counts_from_the_last_save)
{
    assert_wrong("more often", WITH("['save','7 1']") REPORT(9000, 0, 0, 0) REPORT(12999, 3, 0, 0));
    assert_right(WITH("['save','7 1']") REPORT(9000, 0, 0, 0) REPORT(13000, 3, 0, 0));
    assert_right(WITH("['save','7 1']") REPORT(9000, 0, 0, 0) REPORT(10000, 2, 0, 0));
    assert_right(WITH("['save','7 1 1 9']") REPORT(9000, 0, 0, 0) REPORT(10000, 3, 0, 0));
}

#define COUNTED(time, saves, offset)                                                               \
    OP(3, a, "'INFO'", time,                                                                       \
       "'aof_enabled:0\\nrdb_bgsave_in_progress:0\\naof_rewrite_in_progress:0\\n"                  \
       "aof_rewrite_scheduled:0\\nrdb_changes_since_last_save:9\\nrepl_backlog_active:1\\n"        \
       "rdb_saves:" #saves "\\nmaster_repl_offset:" #offset "\\n'")
#define AFTER_100 WITH("['save','1 100']") COUNTED(5000, 0, 0) SET(a, 6000, v)

Test(automatic_snapshot, a_save_point_waits_for_its_changes)
{
    assert_wrong("fewer changes", AFTER_100 COUNTED(9000, 1, 545));
    assert_right(AFTER_100 COUNTED(9000, 1, 546));
    assert_right(AFTER_100 OP(1, a, "'LTRIM','l','0','0'", 7000, "'OK'") COUNTED(9000, 1, 60));
}
