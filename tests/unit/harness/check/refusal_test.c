#include "tests/unit/harness/check/histories.h"

#define REFUSED(time, error) OP(1, a, "'SET','k','v'", time, "{'error':'" error "'}")
#define NEEDS(count) CONFIG(a, "['min-replicas-to-write','" #count "']") LINKED
#define SIZED INFO(a, 5, 0, "'memory':1000000")

static const enum check_id check = CHECK_STUCK;

Test(refusal, too_few_replicas_must_be_true)
{
    assert_check(check, VERDICT_VIOLATION, "for want of replicas",
                 NEEDS(1) REFUSED(3505, "NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, NEEDS(1) REFUSED(3504, "NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, NEEDS(2) REFUSED(9000, "NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 NEEDS(1) EVENT(pause, b, 10, "") REFUSED(19000, "NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 NEEDS(1) EVENT(power_loss, a, 9000, "") EVENT(start, a, 9010, "")
                     REFUSED(9020, "NOREPLICAS"));
}

#define MISCONF(time) REFUSED(time, "MISCONF Errors writing to the AOF file")
#define BAD_DISK SIZED EVENT(disk_fault, a, 10, "")

Test(refusal, so_must_a_bad_disk)
{
    assert_check(check, VERDICT_VIOLATION, "its disk was mended",
                 BAD_DISK EVENT(disk_repair, a, 100, "") MISCONF(7901));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 BAD_DISK EVENT(disk_repair, a, 100, "") MISCONF(7900));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, BAD_DISK MISCONF(9000));
}

#define HELD(until) LOST(1, a, "'SET','k','v'", 30) CLOSED(1, a, until)
#define PAUSE SIZED OP(3, a, "'CLIENT','PAUSE','1000','WRITE'", 20, "'OK'")
#define FAILOVER(options)                                                                          \
    PAIR SIZED EVENT(partition, a, 10, ",'peer':'b'") OP(3, a, "'FAILOVER'" options, 20, "'OK'")

Test(refusal, a_write_goes_on_when_a_pause_or_a_failover_is_over)
{
    assert_check(check, VERDICT_VIOLATION, "long after its pause", PAUSE HELD(2421));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PAUSE HELD(2420));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PAUSE EVENT(clock, a, 1100, ",'offset_us':-5000000") HELD(6000));
    assert_check(check, VERDICT_VIOLATION, NULL, FAILOVER(",'TIMEOUT','1000'") HELD(2421));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 FAILOVER("") OP(3, a, "'FAILOVER','ABORT'", 1020, "'OK'") HELD(2421));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FAILOVER("") HELD(9000));
}

#define SAVED(reply) BAD_DISK EVENT(disk_repair, a, 100, "") OP(3, a, "'SAVE'", 200, reply)

Test(refusal, a_save_that_works_ends_the_refusal_of_one_that_failed)
{
    assert_check(check, VERDICT_VIOLATION, "could save again",
                 SAVED("'OK'") REFUSED(201, "MISCONF"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SAVED("'OK'") REFUSED(200, "MISCONF"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVED("{'error':'ERR'}") REFUSED(201, "MISCONF"));
}

Test(refusal, a_write_goes_on_when_a_shutdown_has_failed)
{
    assert_check(check, VERDICT_VIOLATION, "long after its pause",
                 SIZED OP(3, a, "'SHUTDOWN'", 20, "{'error':'ERR'}") HELD(2000));
}

#define FULL(command, time) OP(1, a, command, time, "{'error':'OOM command not allowed'}")
#define LIMITED CONFIG(a, "['maxmemory','1']")

Test(refusal, making_room_takes_no_memory_outside_a_transaction)
{
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, "needs none",
                 LIMITED FULL("'EXPIRE','k','1'", 10));
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, LIMITED FULL("'SET','k','1'", 10));
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL,
                 LIMITED OP(1, a, "'MULTI'", 9, "'OK'") FULL("'EXPIRE','k','1'", 10));
}

#define CANNOT_SAVE(settings)                                                                      \
    CONFIG(a, settings)                                                                            \
    EVENT(disk_fault, a, 5, "")                                                                    \
    OP(1, a, "'SET','k','v'", 10, "{'error':'MISCONF Redis is configured to save'}")

Test(refusal, a_failed_save_stops_writes_only_under_the_settings_that_say_so)
{
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, CANNOT_SAVE("['save','1 1']"));
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, CANNOT_SAVE(""));
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, "ask for none", CANNOT_SAVE("['save','']"));
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, NULL,
                 CANNOT_SAVE("['save','1 1'],['stop-writes-on-bgsave-error','no']"));
}

Test(refusal, a_replica_needs_no_replicas)
{
#define ON_REPLICA(error) PAIR OP(1, b, "'SET','k','v'", 20, "{'error':'" error "'}")
    assert_check(check, VERDICT_VIOLATION, "a replica itself", ON_REPLICA("NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ON_REPLICA("READONLY"));
}

Test(refusal, nor_does_a_command_that_changes_no_key)
{
    assert_check(check, VERDICT_VIOLATION, "changes no key",
                 NEEDS(2) OP(1, a, "'PUBLISH','news','x'", 20, "{'error':'NOREPLICAS'}"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 NEEDS(2) OP(1, a, "'EVAL','return 1','0'", 20, "{'error':'NOREPLICAS'}"));
}

Test(refusal, a_lag_of_zero_turns_the_need_for_replicas_off)
{
#define LAG(seconds)                                                                               \
    CONFIG(a, "['min-replicas-to-write','1'],['min-replicas-max-lag','" #seconds "']")
    assert_check(check, VERDICT_VIOLATION, "for want of replicas",
                 LAG(0) REFUSED(9000, "NOREPLICAS"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LAG(1) REFUSED(9000, "NOREPLICAS"));
}

#define TURNED_AWAY(command, error) LINKED OP(1, b, command, 10, "{'error':'" error "'}")

Test(refusal, what_changes_no_key_needs_no_primary_and_no_disk)
{
    assert_check(check, VERDICT_VIOLATION, "the role of primary",
                 TURNED_AWAY("'PUBLISH','c','m'", "READONLY"));
    assert_check(check, VERDICT_VIOLATION, "a disk", TURNED_AWAY("'GET','k'", "MISCONF"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, TURNED_AWAY("'PING'", "MISCONF"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, TURNED_AWAY("'FUNCTION','FLUSH'", "READONLY"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, TURNED_AWAY("'DEL','k'", "READONLY"));
}

Test(refusal, a_failover_holds_writes_until_the_heir_has_answered)
{
#define DEMOTED FAILOVER("") EVENT(follow, a, 1100, ",'peer':'b'") EVENT(promote, b, 1200, "")
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, DEMOTED HELD(6000));
    assert_check(
        check, VERDICT_VIOLATION, "long after its pause",
        DEMOTED HELD(6000) "{'event':'sync','primary':'b','replica':'a','full':false,'id':" ID
                           ",'offset':0,'start':1300000}\n" ACK(1400, 0));
}
