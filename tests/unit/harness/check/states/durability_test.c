#include "tests/unit/harness/check/histories.h"

/* A snapshot of this much is allowed 1.4 s. */
#define SIZED INFO(a, 5, 0, "'memory':1000000")
#define WRITTEN_ON(server, settings)                                                               \
    "{'event':'node','node':'a','server':'" server "','config':[" settings                         \
    "]}\n" EVENT(start, a, 1, "") SIZED                                                            \
    SET(a, 10, v)
#define WRITTEN(settings) WRITTEN_ON("lapse-server", settings)
#define GONE(ending, time)                                                                         \
    EVENT(ending, a, time, "") EVENT(start, a, 20000, "") GET(a, 20010, "null")
#define AOF(policy) "['appendonly','yes'],['appendfsync','" #policy "']"
#define BAD_DISK(from, until) EVENT(disk_fault, a, from, "") EVENT(disk_repair, a, until, "")

static void assert_kept(const char *lines)
{
    assert_check(CHECK_LOST_WRITE, VERDICT_VIOLATION, "surely held v", lines);
}

static void assert_excused(const char *lines)
{
    assert_check(CHECK_LOST_WRITE, VERDICT_ANOMALY, NULL, lines);
}

Test(durability, everysec_excuses_only_the_last_seconds_before_a_power_loss)
{
    assert_excused(WRITTEN(AOF(everysec)) GONE(power_loss, 2610));
    assert_kept(WRITTEN(AOF(everysec)) GONE(power_loss, 2611));
    assert_kept(WRITTEN(AOF(everysec)) GONE(kill, 11));
    assert_excused(WRITTEN(AOF(no)) GONE(power_loss, 19000));
    assert_excused(WRITTEN(AOF(everysec)) EVENT(pause, a, 2000, "") EVENT(resume, a, 7000, "")
                       GONE(power_loss, 9000));
}

Test(durability, a_power_loss_after_the_end_takes_what_a_kill_had_left_unsynced)
{
    assert_excused(WRITTEN(AOF(no)) EVENT(kill, a, 20, "") GONE(power_loss, 30));
    assert_kept(WRITTEN(AOF(no)) EVENT(stop, a, 20, "") GONE(power_loss, 30));
}

Test(durability, other_servers_may_put_off_the_write_too)
{
    assert_excused(WRITTEN_ON("Valkey 9.1.0", AOF(everysec)) GONE(kill, 2610));
    assert_kept(WRITTEN_ON("Valkey 9.1.0", AOF(everysec)) GONE(kill, 2611));
    assert_kept(WRITTEN_ON("Valkey 9.1.0", AOF(everysec)) GONE(stop, 11));
    assert_kept(WRITTEN_ON("Valkey 9.1.0", AOF(no)) GONE(kill, 11));
}

Test(durability, a_bad_disk_excuses_what_was_written_meanwhile_until_the_node_has_recovered)
{
    assert_excused(WRITTEN(AOF(everysec)) BAD_DISK(8, 100) GONE(kill, 6500));
    assert_kept(WRITTEN(AOF(everysec)) BAD_DISK(8, 100) GONE(kill, 6501));
    assert_kept(WRITTEN(AOF(everysec)) BAD_DISK(11, 100) GONE(kill, 50));
    assert_kept(WRITTEN(AOF(always)) BAD_DISK(8, 100) GONE(power_loss, 50));
}

#define PROMOTED                                                                                   \
    CONFIG(a, AOF(always))                                                                         \
    EVENT(start, a, 1, ",'peer':'b'") SIZED EVENT(promote, a, 8, "") SET(a, 10, v)
#define APPENDS(value, time) OP(1, a, "'CONFIG','SET','appendonly','" #value "'", time, "'OK'")

Test(durability, a_new_aof_counts_once_there_was_time_to_write_it)
{
    assert_excused(PROMOTED GONE(kill, 1408));
    assert_kept(PROMOTED GONE(kill, 1409));
    assert_excused(WRITTEN(AOF(always)) APPENDS(no, 8) GONE(kill, 9000));
    assert_excused(WRITTEN(AOF(always)) APPENDS(no, 8) APPENDS(yes, 20) GONE(kill, 1420));
    assert_kept(WRITTEN(AOF(always)) APPENDS(no, 8) APPENDS(yes, 20) GONE(kill, 1421));
}

#define BGSAVE(time) OP(1, a, "'BGSAVE'", time, "'Background saving started'")

Test(durability, so_does_a_bgsave)
{
    assert_excused(WRITTEN("") BGSAVE(20) GONE(power_loss, 1420));
    assert_kept(WRITTEN("") BGSAVE(20) GONE(power_loss, 1421));
    assert_excused(WRITTEN("") BGSAVE(9) GONE(power_loss, 9000));
    assert_excused(WRITTEN("") BGSAVE(20) BAD_DISK(30, 40) GONE(power_loss, 19000));
}

Test(durability, a_save_point_needs_its_time_and_its_changes)
{
    assert_excused(WRITTEN("['save','1 1']") GONE(kill, 3910));
    assert_kept(WRITTEN("['save','3600 1 1 1']") GONE(kill, 3911));
    assert_excused(WRITTEN("['save','1 2']") GONE(kill, 19000));
    assert_kept(WRITTEN("['save','1 2']") OP(1, a, "'SET','x','1'", 20, "'OK'")
                    OP(1, a, "'SET','x','2'", 30, "'OK'") GONE(kill, 19000));
}

#define FLUSHED(points, time)                                                                      \
    WRITTEN("['save','" points "']")                                                               \
    OP(1, a, "'FLUSHDB'", 20, "'OK'")                                                              \
    EVENT(kill, a, time, "") EVENT(start, a, 20000, "") GET(a, 20010, "'v'")

Test(durability, a_flush_is_a_change)
{
    assert_check(CHECK_RESURRECTION, VERDICT_VIOLATION, NULL, FLUSHED("1 1", 3921));
    assert_check(CHECK_RESURRECTION, VERDICT_ANOMALY, NULL, FLUSHED("1 1", 3920));
    assert_check(CHECK_RESURRECTION, VERDICT_ANOMALY, NULL, FLUSHED("1 3", 9000));
}

Test(durability, a_shutdown_saves_if_there_are_save_points)
{
    assert_kept(WRITTEN("['save','3600 1']") GONE(stop, 20));
    assert_excused(WRITTEN("") GONE(stop, 20));
    assert_excused(WRITTEN("['save','3600 1']") LOST(1, a, "'SHUTDOWN','NOSAVE'", 20)
                       GONE(stop, 20));
}

#define COPIED(settings)                                                                           \
    CONFIG(b, settings)                                                                            \
    LINKED SIZED SET(a, 10, v) STREAM("'SET','k','v'", 30, 11) ACK(12, 30)
#define FULL_SYNC(time)                                                                            \
    "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                             \
    ",'offset':60,'start':" #time "000}\n"
#define GONE_FROM_REPLICA(ending, time)                                                            \
    EVENT(ending, b, time, "")                                                                     \
    EVENT(start, b, 20000, ",'peer':'a'") GET(b, 20010, "null") FULL_SYNC(21000)
#define WAITED_FOR(replicas)                                                                       \
    OP(1, a, "'SET','x','1'", 20, "'OK'")                                                          \
    STREAM("'SET','x','1'", 60, 21)                                                                \
    ACK(22, 60) OP(1, a, "'WAITAOF','0','1','1'", 23, "[0," #replicas "]")

static bool must_keep(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    bool must = judgement.verdict == VERDICT_VIOLATION;
    judgement_free(&judgement);
    return must;
}

Test(durability, a_replica_keeps_what_it_had_acknowledged_and_had_time_to_sync)
{
    cr_assert_not(must_keep(COPIED(AOF(everysec)) GONE_FROM_REPLICA(power_loss, 2612)));
    cr_assert(must_keep(COPIED(AOF(everysec)) GONE_FROM_REPLICA(power_loss, 2613)));
    cr_assert_not(must_keep(COPIED(AOF(no)) GONE_FROM_REPLICA(power_loss, 9000)));
    cr_assert(must_keep(COPIED(AOF(no)) GONE_FROM_REPLICA(kill, 9000)));
    cr_assert_not(must_keep(COPIED("") GONE_FROM_REPLICA(kill, 9000)));
}

Test(durability, a_replica_keeps_what_it_saved_or_was_counted_for)
{
    cr_assert(
        must_keep(COPIED("") OP(1, b, "'SAVE'", 13, "'OK'") GONE_FROM_REPLICA(power_loss, 30)));
    cr_assert_not(
        must_keep(COPIED("") OP(1, b, "'SAVE'", 11, "'OK'") GONE_FROM_REPLICA(power_loss, 30)));
    cr_assert(must_keep(COPIED(AOF(no)) WAITED_FOR(1) GONE_FROM_REPLICA(power_loss, 30)));
    cr_assert_not(must_keep(COPIED(AOF(no)) WAITED_FOR(0) GONE_FROM_REPLICA(power_loss, 30)));
}

Test(durability, a_full_sync_under_way_leaves_nothing_sure_of_the_files)
{
    cr_assert_not(must_keep(COPIED(AOF(everysec)) FULL_SYNC(8900) GONE_FROM_REPLICA(kill, 9000)));
}

#define ORDER(command, reply) OP(1, a, command, 20, "'" reply "'")

Test(durability, a_stop_saves_as_its_flags_say)
{
    assert_kept(WRITTEN("['save',''],['shutdown-on-sigterm','now save']") GONE(stop, 30));
    assert_excused(WRITTEN("['save','3600 1'],['shutdown-on-sigterm','nosave']") GONE(stop, 30));
    assert_kept(WRITTEN("['save','']") LOST(3, a, "'SHUTDOWN','SAVE'", 30) GONE(stop, 30));
    assert_excused(WRITTEN("['shutdown-on-sigterm','save']") LOST(3, a, "'SHUTDOWN'", 30)
                       GONE(stop, 30));
}

#define UNSAVED(points, time, reply)                                                               \
    WRITTEN("['save','" points "']")                                                               \
    ORDER("'SAVE'", "OK")                                                                          \
    SET(a, time, w)                                                                                \
    LOST(3, a, "'SHUTDOWN','NOSAVE'", 9000)                                                        \
    EVENT(stop, a, 9000, "") EVENT(start, a, 20000, "") GET(a, 20010, reply)

Test(durability, shutdown_nosave_keeps_a_late_write_out_of_the_file)
{
    assert_kept(UNSAVED("3600 1", 2821, "'w'"));
    assert_check(CHECK_LOST_WRITE, VERDICT_PASS, NULL, UNSAVED("3600 1", 2820, "'w'"));
    assert_check(CHECK_LOST_WRITE, VERDICT_PASS, NULL, UNSAVED("5 1", 2821, "'w'"));
    assert_excused(UNSAVED("3600 1", 2821, "'v'"));
}

Test(durability, a_scheduled_save_has_the_time_of_two)
{
    assert_excused(WRITTEN("") ORDER("'BGSAVE','SCHEDULE'", "Background saving scheduled")
                       GONE(kill, 2820));
    assert_kept(WRITTEN("") ORDER("'BGSAVE','SCHEDULE'", "Background saving scheduled")
                    GONE(kill, 2821));
}

Test(durability, a_setting_counts_from_when_it_was_changed)
{
    assert_kept(WRITTEN("") ORDER("'CONFIG','SET','save','1 1'", "OK") GONE(kill, 3921));
    assert_excused(WRITTEN("") ORDER("'CONFIG','SET','save','1 1'", "OK") GONE(kill, 3920));
    assert_kept(WRITTEN(AOF(no)) ORDER("'CONFIG','SET','appendfsync','everysec'", "OK")
                    GONE(power_loss, 2621));
    assert_excused(WRITTEN(AOF(no)) ORDER("'CONFIG','SET','appendfsync','everysec'", "OK")
                       GONE(power_loss, 2620));
}

Test(durability, an_aof_that_is_turned_off_has_what_came_before)
{
    assert_kept(WRITTEN(AOF(no)) ORDER("'CONFIG','SET','appendonly','no'", "OK") GONE(kill, 30));
    assert_excused(WRITTEN(AOF(no)) OP(1, a, "'CONFIG','SET','appendonly','no'", 8, "'OK'")
                       GONE(kill, 30));
}

#define RESTARTED(ending) EVENT(ending, a, 100, "") EVENT(start, a, 200, "")

Test(durability, what_an_earlier_process_had_synced_stays)
{
    assert_kept(WRITTEN("") ORDER("'SAVE'", "OK") RESTARTED(kill) GONE(power_loss, 300));
    assert_excused(WRITTEN("") RESTARTED(kill) GONE(power_loss, 300));
    assert_kept(WRITTEN(AOF(no)) RESTARTED(stop) GONE(power_loss, 300));
    assert_excused(WRITTEN(AOF(no)) RESTARTED(kill) GONE(power_loss, 300));
}

#define LASTSAVE(time, reply) OP(1, a, "'LASTSAVE'", time, #reply)

Test(durability, a_lastsave_that_moves_on_vouches_for_a_save)
{
    assert_kept(WRITTEN("") LASTSAVE(1411, 1) LASTSAVE(3000, 2) GONE(kill, 3001));
    assert_excused(WRITTEN("") LASTSAVE(1410, 1) LASTSAVE(3000, 2) GONE(kill, 3001));
    assert_excused(WRITTEN("") LASTSAVE(1411, 1) LASTSAVE(3000, 1) GONE(kill, 3001));
}

Test(durability, a_replica_has_save_points_too)
{
    cr_assert(must_keep(COPIED("['save','1 1']") GONE_FROM_REPLICA(kill, 3913)));
    cr_assert_not(must_keep(COPIED("['save','1 1']") GONE_FROM_REPLICA(kill, 3912)));
    cr_assert_not(must_keep(COPIED("['save','1 2']") GONE_FROM_REPLICA(kill, 9000)));
}

#define UNANSWERED(settings, streamed)                                                             \
    CONFIG(a, settings)                                                                            \
    LINKED SIZED SET(a, 10, old) STREAM("'SET','k','old'", 30, 11) LOST(1, a, "'SET','k','v'", 20) \
        streamed                                                                                   \
        EVENT(kill, a, 30, "") EVENT(start, a, 40, "") GET(a, 50, "'old'")

Test(durability, under_always_a_write_that_was_streamed_was_synced)
{
    cr_assert(must_keep(UNANSWERED(AOF(always), STREAM("'SET','k','v'", 60, 21))));
    cr_assert_not(must_keep(UNANSWERED(AOF(always), "")));
    cr_assert_not(must_keep(UNANSWERED(AOF(everysec), STREAM("'SET','k','v'", 60, 21))));
}

#define SETS_AOF(value) OP(2, a, "'CONFIG','SET','appendonly','" #value "'", 8, "'OK'")

Test(durability, a_config_set_that_changes_nothing_excuses_nothing)
{
    assert_kept(WRITTEN(AOF(always)) SETS_AOF(yes) GONE(kill, 11));
    assert_excused(WRITTEN(AOF(always)) SETS_AOF(no) GONE(kill, 11));
}
