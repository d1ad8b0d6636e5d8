/* Replicas with and without a recorded stream, and the stream against its primary. */
#include "tests/unit/harness/check/histories.h"

Test(replicas, with_no_stream_show_only_what_their_primary_had)
{
    enum check_id check = CHECK_STALE_READ;
    assert_check(check, VERDICT_PASS, NULL, PAIR SET(a, 10, 1) SET(a, 20, 2) GET(b, 30, "'1'"));
    assert_check(check, VERDICT_VIOLATION, NULL, PAIR SET(a, 10, 1) GET(b, 30, "'never written'"));
    assert_check(check, VERDICT_VIOLATION, NULL, PAIR GET(b, 5, "'1'") SET(a, 10, 1));
    assert_check(CHECK_LATE_READ, VERDICT_VIOLATION, NULL, PAIR SET_PX(10, 100) GET(b, 200, "'v'"));
}

#define OTHER_KEY OP(1, a, "'SET','j','1'", 20, "'OK'")

Test(replicas, with_no_stream_never_go_back)
{
    enum check_id check = CHECK_STALE_READ;
    assert_check(check, VERDICT_VIOLATION, NULL,
                 PAIR SET(a, 10, 1) SET(a, 20, 2) GET(b, 30, "'2'") GET(b, 40, "'1'"));
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_VIOLATION, NULL,
                 PAIR SET(a, 10, 1) OTHER_KEY OP(2, b, "'GET','j'", 30, "'1'") GET(b, 40, "null"));
    assert_check(check, VERDICT_PASS, NULL,
                 PAIR SET(a, 10, 1) OTHER_KEY GET(b, 30, "'1'") OP(2, b, "'GET','j'", 40, "null"));
}

#define BOTH LINKED OP(1, a, "'MSET','j','1','k','1'", 10, "'OK'")
#define WRAPPED                                                                                    \
    STREAM("'MULTI'", 15, 11)                                                                      \
    STREAM("'SET','j','1'", 40, 11) STREAM("'SET','k','1'", 65, 11) STREAM("'EXEC'", 80, 11)

Test(replicas, show_a_transaction_whole_or_not_at_all)
{
    enum check_id check = CHECK_STALE_READ;
    assert_check(check, VERDICT_PASS, NULL,
                 BOTH WRAPPED OP(2, b, "'MGET','j','k'", 20, "[null,null]"));
    assert_check(check, VERDICT_PASS, NULL,
                 BOTH WRAPPED OP(2, b, "'MGET','j','k'", 20, "['1','1']"));
    struct judgement torn =
        judge_lines(BOTH WRAPPED OP(2, b, "'MGET','j','k'", 20, "['1',null]"), NULL);
    cr_assert_eq(torn.verdict, VERDICT_VIOLATION);
    judgement_free(&torn);
}

#define AT_OFFSET(time, offset)                                                                    \
    "{'event':'sample','node':'a','start':" #time "000,'end':" #time                               \
    "100,'is_replica':false,'id':" ID ",'offset':" #offset "}\n"

Test(replicas, get_a_stream_that_says_what_the_primary_did)
{
    enum check_id check = CHECK_DIVERGENCE;
    assert_check(check, VERDICT_PASS, NULL,
                 LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11));
    assert_check(check, VERDICT_VIOLATION, "with no deadline",
                 LINKED SET_PX(10, 100) STREAM("'SET','k','v'", 50, 11));
    assert_check(check, VERDICT_VIOLATION, "later than the primary",
                 LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000200'", 50, 11));
    assert_check(check, VERDICT_VIOLATION, "nothing, where the primary had v",
                 LINKED SET(a, 10, v) STREAM("'PING'", 14, 11) AT_OFFSET(20, 14));
}

Test(replicas, may_be_sent_the_deletion_of_a_key_only_once_it_is_due)
{
#define DATED                                                                                      \
    LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11) AT_OFFSET(20, 50)
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL, DATED STREAM("'DEL','k'", 70, 111));
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, NULL, DATED STREAM("'DEL','k'", 70, 105));
}

Test(replicas, that_raise_an_alarm_have_diverged)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, NULL,
                 PAIR EVENT(diverged, b, 10, ",'text':'WRONGTYPE'"));
}

#define QUEUED                                                                                     \
    LINKED OP(1, a, "'RPUSH','q','j1'", 10, "1") STREAM("'RPUSH','q','j1'", 50, 11) ACK(12, 50)
#define POP(node, time) OP(2, node, "'LPOP','q'", time, "'j1'")

Test(replicas, that_are_promoted_lose_elements_by_name)
{
    assert_check(CHECK_LOST_WRITE, VERDICT_ANOMALY, "which lost j2",
                 QUEUED OP(1, a, "'RPUSH','q','j2'", 20, "2") EVENT(promote, b, 30, ""));
    assert_check(CHECK_LOST_WRITE, VERDICT_ANOMALY, "j1 was popped twice",
                 QUEUED POP(a, 20) EVENT(promote, b, 30, "") POP(b, 40));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, "j1 was popped twice",
                 QUEUED POP(a, 20) POP(a, 40));
}

#define OTHER_ID "'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb'"
#define SYNC(full, offset, time)                                                                   \
    "{'event':'sync','primary':'a','replica':'b','full':" #full ",'id':" OTHER_ID                  \
    ",'offset':" #offset ",'start':" #time "000}\n"
#define RESUMED_UNACKNOWLEDGED                                                                     \
    LINKED SET(a, 10, 1) STREAM("'SET','k','1'", 27, 11) SET(a, 20, 2)                             \
        STREAM("'SET','k','2'", 54, 21) SYNC(true, 0, 30) SET(a, 40, 3)                            \
            STREAM("'SET','k','3'", 27, 41) SYNC(false, 27, 50) ACK(51, 27)

Test(replicas, resume_a_link_that_they_never_acknowledged)
{
    assert_check(CHECK_STALE_READ, VERDICT_PASS, NULL, RESUMED_UNACKNOWLEDGED GET(b, 60, "'3'"));
    assert_check(CHECK_STALE_READ, VERDICT_VIOLATION, NULL,
                 RESUMED_UNACKNOWLEDGED GET(b, 60, "'1'"));
}

Test(replicas, do_not_resume_an_older_history_when_the_last_stream_was_recorded_in_part)
{
    assert_check(CHECK_STALE_READ, VERDICT_PASS, NULL,
                 LINKED SET(a, 10, 1) STREAM("'SET','k','1'", 27, 11) SET(a, 20, 2)
                     STREAM("'SET','k','2'", 54, 21) SYNC(true, 0, 30) SET(a, 40, 3)
                         STREAM("'SET','k','3'", 27, 41) SYNC(false, 50, 50) ACK(51, 50)
                             GET(b, 60, "'3'"));
}

#define UNACKNOWLEDGED                                                                             \
    PAIR SYNC(true, 0, 3) SET(a, 10, 1) STREAM("'SET','k','1'", 27, 11)                            \
        EVENT(caught_up, b, 30, ",'offset':27") GET(b, 40, "null")

Test(replicas, prove_a_link_by_a_sample_too)
{
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_NOT_EXERCISED, NULL, UNACKNOWLEDGED);
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_VIOLATION, NULL,
                 UNACKNOWLEDGED
                 "{'event':'sample','node':'b','start':20000,'end':20100,'id':" OTHER_ID
                 ",'is_replica':true,'link_up':true,'offset':27}\n");
}

#define SENT_ON(command, reply, offset, time)                                                      \
    OP(1, a, command, time, reply) STREAM(command, offset, time)
#define SWAP(offset, time) SENT_ON("'SWAPDB','0','1'", "'OK'", offset, time)
#define SHORT_LIVED(value, offset, time)                                                           \
    OP(1, a, "'SET','k','" #value "','PX','5'", time, "'OK'")                                      \
    STREAM("'SET','k','" #value "','PX','5'", offset, time)

Test(replicas, are_sent_the_swap_of_keys_that_are_due)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL,
                 LINKED SHORT_LIVED(one, 40, 10) SWAP(70, 12) SHORT_LIVED(two, 110, 30)
                     INFO(a, 40, 110, "'keys':2") SWAP(140, 50));
}

#define ADDED SENT_ON("'XADD','k','1-1','f','v'", "'1-1'", 40, 10)
#define GROUPED SENT_ON("'XGROUP','CREATE','k','g','0'", "'OK'", 80, 11)
#define CLAIMED                                                                                    \
    SENT_ON("'XCLAIM','k','g','c','0','1-1','TIME','1000012','RETRYCOUNT','1','FORCE','JUSTID'",   \
            "['1-1']", 120, 12)                                                                    \
    ACK(13, 120)
#define SLOW_COPY LINKED EVENT(clock, b, 5, ",'offset_us':-1000000") ADDED GROUPED CLAIMED
#define IDLE_FOR(ms) OP(2, b, "'XPENDING','k','g','-','+','1'", 2012, "[['1-1','c'," #ms ",1]]")

Test(replicas, may_keep_a_delivery_time_that_is_still_to_come_for_them)
{
    assert_check(CHECK_STALE_READ, VERDICT_PASS, NULL, SLOW_COPY IDLE_FOR(1000));
    assert_check(CHECK_STALE_READ, VERDICT_PASS, NULL, SLOW_COPY IDLE_FOR(2000));
    assert_check(CHECK_STALE_READ, VERDICT_VIOLATION, NULL, SLOW_COPY IDLE_FOR(900));
}

#define PICKED(server)                                                                             \
    "{'event':'node','node':'b','server':'" server "'}\n" LINKED SET_PX(10, 100)                   \
        STREAM("'SET','k','v','PXAT','1000110'", 50, 11) OP(2, b, "'RANDOMKEY'", 200, "'k'")

Test(replicas, only_lapse_server_promises_that_randomkey_names_no_hidden_key)
{
    assert_check(CHECK_LATE_READ, VERDICT_VIOLATION, NULL, PICKED("lapse-server 0.1.0"));
    assert_check(CHECK_LATE_READ, VERDICT_NOT_EXERCISED, NULL, PICKED("Redis 7.0.15"));
}

#define STREAMED(command, time, reply, offset)                                                     \
    OP(1, a, command, time, reply) STREAM(command, offset, time)
#define READ_GROUP(id) "'XREADGROUP','GROUP','g','c','STREAMS','k','" id "'"
#define JOB "[['k',[['1-1',['n','1']]]]]"
#define DELIVERED_TWICE(server)                                                                    \
    "{'event':'node','node':'a','server':'" server                                                 \
    "'}\n" LINKED STREAMED("'XADD','k','1-1','n','1'", 10, "'1-1'", 30)                            \
        STREAMED("'XGROUP','CREATE','k','g','0'", 11, "'OK'", 60)                                  \
            STREAMED(READ_GROUP(">"), 12, JOB, 90) OP(1, a, READ_GROUP("0"), 13, JOB)              \
                INFO(a, 20, 90, "'keys':1")

Test(replicas, only_lapse_server_promises_to_stream_a_second_delivery)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, NULL, DELIVERED_TWICE("lapse-server"));
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL, DELIVERED_TWICE("Redis 7.0.15"));
}

#define OVERLAPPING(client, value)                                                                 \
    "{'client':" #client ",'node':'a','command':['SET','k','" #value "','PXAT','1000100'],"        \
    "'start':10000,'end':20000,'reply':'OK'}\n"
#define LEFT_DUE(first, last)                                                                      \
    LINKED OVERLAPPING(1, x) OVERLAPPING(2, y)                                                     \
        STREAM("'SET','k','" #first "','PXAT','1000100'", 50, 15)                                  \
            STREAM("'SET','k','" #last "','PXAT','1000100'", 100, 16)                              \
                OP(3, a, "'CLIENT','PAUSE','900','WRITE'", 30, "'OK'") GET(a, 200, "null")         \
                    INFO(a, 300, 100, "'keys':1")

Test(replicas, either_of_two_overlapping_writes_may_be_the_one_that_is_left_hidden)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL, LEFT_DUE(x, y));
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL, LEFT_DUE(y, x));
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, NULL, LEFT_DUE(x, z));
}
