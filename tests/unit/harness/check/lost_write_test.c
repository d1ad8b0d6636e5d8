#include "tests/unit/harness/check/histories.h"

#define WRITTEN LINKED SET(a, 10, v) STREAM("'SET','k','v'", 50, 11)
#define SCRIPT(text, reply) OP(1, a, "'EVAL','" text "','0'", 13, reply)
#define WAIT "redis.call(\\'wait\\',1,0)"
#define AOF CONFIG(a, "['appendonly','yes']") EVENT(start, a, 1, "")
#define RESTART EVENT(power_loss, a, 20, "") EVENT(start, a, 30, "")

static const enum check_id check = CHECK_LOST_WRITE;

Test(lost_write, wait_in_a_script_counts_only_replicas_that_have_the_write)
{
    assert_check(check, VERDICT_VIOLATION, "WAIT in a script on a counted 1",
                 WRITTEN SCRIPT("return " WAIT, "1"));
    assert_check(check, VERDICT_VIOLATION, NULL, WRITTEN SCRIPT("return 5 + " WAIT, "6"));
    assert_check(check, VERDICT_PASS, NULL, WRITTEN SCRIPT("return 1 + " WAIT, "1"));
    assert_check(check, VERDICT_PASS, NULL, WRITTEN ACK(12, 50) SCRIPT("return " WAIT, "1"));
}

#define WAITAOF(reply) OP(1, a, "'WAITAOF','0','0','0'", 13, reply)

Test(lost_write, what_waitaof_counts_survives)
{
    assert_check(check, VERDICT_VIOLATION, "surely held v",
                 AOF SET(a, 10, v) WAITAOF("[1,0]") RESTART GET(a, 40, "null"));
    assert_check(check, VERDICT_ANOMALY, NULL,
                 AOF SET(a, 10, v) WAITAOF("[0,0]") RESTART GET(a, 40, "null"));
    assert_check(check, VERDICT_ANOMALY, NULL,
                 AOF SET(a, 10, v) WAITAOF("[1,0]") SET(a, 15, w) RESTART GET(a, 40, "'v'"));
    assert_check(check, VERDICT_VIOLATION, "WAITAOF on a counted 1", WRITTEN WAITAOF("[0,1]"));
}

#define GUARDED CONFIG(a, "['min-replicas-to-write','1'],['min-replicas-max-lag','1']") LINKED

Test(lost_write, no_write_is_taken_without_enough_replicas)
{
    assert_check(check, VERDICT_VIOLATION, "under min-replicas-to-write 1",
                 GUARDED EVENT(partition, a, 10, ",'peer':'b'") SET(a, 3620, v));
    assert_check(check, VERDICT_PASS, NULL,
                 GUARDED EVENT(partition, a, 10, ",'peer':'b'") SET(a, 3600, v));
    assert_check(check, VERDICT_VIOLATION, NULL, GUARDED EVENT(pause, b, 10, "") SET(a, 3620, v));
    assert_check(check, VERDICT_PASS, NULL,
                 GUARDED EVENT(pause, b, 10, "") EVENT(resume, b, 3000, "") SET(a, 3620, v));
    assert_check(check, VERDICT_PASS, NULL, GUARDED SET(a, 9000, v));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 GUARDED EVENT(kill, a, 10, "") EVENT(start, a, 20, "") SET(a, 30, v));
}

#define SEEN(time)                                                                                 \
    "{'event':'sync','primary':'a','replica':'b','full':false,'id':" ID                            \
    ",'offset':0,'start':" #time "000}\n"

Test(lost_write, a_replica_counts_just_before_its_link_is_seen)
{
    assert_check(check, VERDICT_PASS, NULL,
                 GUARDED EVENT(kill, a, 10, "") EVENT(start, a, 20, "") SET(a, 30, v) SEEN(31));
    assert_check(check, VERDICT_VIOLATION, "under min-replicas-to-write 1",
                 GUARDED EVENT(kill, a, 10, "") EVENT(start, a, 20, "") SET(a, 30, v) SEEN(900));
}

#define FAILOVER(options)                                                                          \
    OP(1, a, "'FAILOVER'" options, 15, "'OK'")                                                     \
    EVENT(promote, b, 20, "") EVENT(follow, a, 18, ",'peer':'b'")

Test(lost_write, a_planned_failover_loses_nothing)
{
    assert_check(check, VERDICT_VIOLATION, "FAILOVER handed over to b",
                 LINKED SET(a, 10, v) FAILOVER(""));
    assert_check(check, VERDICT_PASS, NULL, WRITTEN ACK(12, 50) FAILOVER(""));
    assert_check(check, VERDICT_ANOMALY, NULL,
                 LINKED SET(a, 10, v) FAILOVER(",'TO','b','1','FORCE','TIMEOUT','1'"));
}

#define STRAY LINKED EVENT(promote, b, 10, "") SET(a, 20, v)

Test(lost_write, a_primary_loses_nothing_to_a_promotion_that_is_undone)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, STRAY EVENT(follow, b, 30, ",'peer':'a'"));
    assert_check(check, VERDICT_ANOMALY, "b was promoted",
                 STRAY EVENT(follow, a, 30, ",'peer':'b'"));
}

#define BOTH                                                                                       \
    AOF OP(1, a, "'MULTI'", 8, "'OK'") OP(1, a, "'SET','k','v'", 9, "'QUEUED'")                    \
        OP(1, a, "'SET','x','v'", 10, "'QUEUED'") OP(1, a, "'EXEC'", 11, "['OK','OK']") RESTART
#define READ(k, x) GET(a, 40, k) OP(2, a, "'GET','x'", 41, x)

Test(lost_write, a_reloaded_transaction_is_whole_or_absent)
{
    assert_check(check, VERDICT_VIOLATION, "half of a transaction", BOTH READ("'v'", "null"));
    assert_check(check, VERDICT_PASS, NULL, BOTH READ("'v'", "'v'"));
    assert_check(check, VERDICT_ANOMALY, NULL, BOTH READ("null", "null"));
}

Test(lost_write, waitaof_counts_only_replicas_that_have_an_aof)
{
    assert_check(check, VERDICT_VIOLATION, "but only 0", WRITTEN ACK(12, 50) WAITAOF("[0,1]"));
    assert_check(check, VERDICT_PASS, NULL,
                 CONFIG(b, "['appendonly','yes']") WRITTEN ACK(12, 50) WAITAOF("[0,1]"));
}

#define WAITED(deadline)                                                                           \
    WRITTEN ACK(12, 50) OP(1, a, "'SET','x','v','PXAT','" #deadline "'", 13, "'OK'")               \
        OP(1, a, "'WAIT','1','0'", 14, "1")

Test(lost_write, a_write_of_what_is_already_due_need_not_reach_a_replica)
{
    assert_check(check, VERDICT_PASS, NULL, WAITED(1000012));
    assert_check(check, VERDICT_VIOLATION, "WAIT on a counted 1", WAITED(1000020));
}

#define RESUMED(offset)                                                                            \
    PAIR "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                        \
         ",'offset':0,'start':3000,'closed':15000}\n" ACK(4, 0) SET(a, 10, v)                      \
             STREAM("'SET','k','v'", 27,                                                           \
                    11) "{'event':'sync','primary':'a','replica':'b','full':false,'id':" ID        \
                        ",'offset':" #offset ",'start':20000}\n"
#define COUNTED(time) OP(1, a, "'WAIT','1','0'", time, "1")

Test(lost_write, wait_counts_a_replica_that_resumes_by_the_offset_that_it_names)
{
    assert_check(CHECK_LOST_WRITE, VERDICT_PASS, NULL, RESUMED(27) COUNTED(21));
    assert_check(CHECK_LOST_WRITE, VERDICT_VIOLATION, "only 0 can have", RESUMED(0) COUNTED(21));
    assert_check(CHECK_LOST_WRITE, VERDICT_PASS, NULL, RESUMED(0) COUNTED(19));
}

#define SYNCED_AT(time)                                                                            \
    PAIR SET(a, 10, v) "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID          \
                       ",'offset':0,'start':" #time "000}\n" ACK(21, 0)                            \
                           OP(1, a, "'WAIT','1','0'", 22, "1")

Test(lost_write, a_later_snapshot_holds_a_write_that_moved_no_offset)
{
    assert_check(check, VERDICT_PASS, NULL, SYNCED_AT(20));
    assert_check(check, VERDICT_VIOLATION, "WAIT on a counted 1", SYNCED_AT(9));
}
