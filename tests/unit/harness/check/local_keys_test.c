/* The keys that clients write on a writable replica. */
#include "tests/unit/harness/check/histories.h"

#define WRITABLE CONFIG(b, "['replica-read-only','no']") LINKED
#define SCRATCH WRITABLE OP(1, b, "'SET','k','v','PX','100'", 10, "'OK'")

static void assert_verdict(enum verdict verdict, const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    cr_assert_eq(judgement.verdict, verdict, "%s", lines);
    judgement_free(&judgement);
}

Test(local_keys, need_a_writable_replica)
{
    assert_verdict(VERDICT_PASS, WRITABLE SET(b, 10, v) GET(b, 20, "'v'") GET(a, 30, "null"));
    assert_check(CHECK_STALE_READ, VERDICT_VIOLATION, NULL, PAIR SET(b, 10, v) GET(b, 20, "'v'"));
}

Test(local_keys, keep_their_values_until_their_deadlines)
{
    assert_verdict(VERDICT_PASS, SCRATCH GET(b, 50, "'v'") GET(b, 200, "null"));
    assert_verdict(VERDICT_VIOLATION, SCRATCH GET(b, 50, "'never written'"));
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_VIOLATION, NULL, SCRATCH GET(b, 50, "null"));
    assert_check(CHECK_LATE_READ, VERDICT_VIOLATION, NULL, SCRATCH GET(b, 200, "'v'"));
}

Test(local_keys, outlast_a_promotion)
{
    assert_verdict(VERDICT_PASS,
                   SCRATCH EVENT(promote, b, 20, "") GET(b, 50, "'v'") GET(b, 200, "null"));
    assert_verdict(VERDICT_VIOLATION, SCRATCH EVENT(promote, b, 20, "") GET(b, 50, "null"));
    assert_verdict(VERDICT_VIOLATION, SCRATCH EVENT(promote, b, 20, "") GET(b, 200, "'v'"));
}

Test(local_keys, give_way_to_the_stream)
{
    assert_verdict(VERDICT_PASS, SCRATCH SET(a, 20, theirs) STREAM("'SET','k','theirs'", 50, 21)
                                     ACK(22, 50) GET(b, 200, "'theirs'"));
}

#define SOURCE                                                                                     \
    WRITABLE OP(1, a, "'SET','j','v','PXAT','1000110'", 10, "'OK'")                                \
        STREAM("'SET','j','v','PXAT','1000110'", 50, 11) ACK(12, 50)
#define COPY(time, reply) OP(1, b, "'COPY','j','k'", time, reply)

Test(local_keys, are_not_made_from_an_expired_source)
{
    assert_verdict(VERDICT_PASS, SOURCE COPY(50, "1") GET(b, 60, "'v'"));
    assert_verdict(VERDICT_PASS, SOURCE COPY(200, "0"));
    assert_verdict(VERDICT_VIOLATION, SOURCE COPY(200, "1"));
}

Test(local_keys, excuse_no_other_key)
{
    assert_verdict(VERDICT_VIOLATION, SCRATCH OP(2, b, "'GET','j'", 20, "'never written'"));
}

#define STORES(count)                                                                              \
    "{'event':'sample','node':'b','start':60000000,'end':60000100,'id':" ID                        \
    ",'is_replica':true,'offset':0,'keys':" #count "}\n"

Test(local_keys, are_reaped_by_the_replica)
{
    assert_verdict(VERDICT_PASS, SCRATCH STORES(0));
    assert_check(CHECK_UNREAPED, VERDICT_VIOLATION, NULL, SCRATCH STORES(1));
}

#define DUMP(node)                                                                                 \
    "{'event':'dump','node':'" #node "','start':900000,'end':900100,'stored':true,'id':" ID        \
    ",'offset':50,'offset_after':50}\n"
#define TAKEN_OVER(time)                                                                           \
    WRITABLE OP(1, b, "'SET','k','v','PX','100'", time, "'OK'") SET(a, 20, theirs)                 \
        STREAM("'SET','k','theirs'", 50, 21) ACK(22, 50)                                           \
            DUMP(a) "{'event':'entry','key':'k','type':'string','deadline_ms':-1}\n" DUMP(b)

Test(local_keys, are_compared_again_once_the_stream_has_replaced_them)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, "missing from b", TAKEN_OVER(20));
    assert_verdict(VERDICT_PASS, TAKEN_OVER(21));
}

#define LATE_DUMP(entries)                                                                         \
    "{'event':'dump','node':'b','start':60001000,'end':60001100,'stored':true,'id':" ID            \
    ",'offset':30,'offset_after':30}\n" entries
#define LENT                                                                                       \
    WRITABLE SET(a, 5, v) STREAM("'SET','k','v'", 30, 6) ACK(7, 30)                                \
        OP(1, b, "'PEXPIREAT','k','1000110'", 10, "1")

Test(local_keys, include_a_key_of_the_primary_that_the_replica_gave_a_deadline)
{
    assert_check(CHECK_UNREAPED, VERDICT_VIOLATION, "By its dump, b",
                 LENT STORES(1) LATE_DUMP(
                     "{'event':'entry','key':'k','type':'string','deadline_ms':1000110}\n"));
    assert_check(CHECK_UNREAPED, VERDICT_PASS, NULL, LENT STORES(0) LATE_DUMP(""));
}

#define SYNC(primary, replica, full, offset, time)                                                 \
    "{'event':'sync','primary':'" #primary "','replica':'" #replica "','full':" #full ",'id':" ID  \
    ",'offset':" #offset ",'start':" #time "000}\n"
#define COPY_OF_KEY STREAM("'SET','k','v','PXAT','1900005'", 50, 6) ACK(7, 50)
#define SHORTENED_ON_B                                                                             \
    WRITABLE SET_PX(5, 900000) COPY_OF_KEY EVENT(start, c, 2, ",'peer':'a'")                       \
        SYNC(a, c, true, 0, 3) ACK(4, 0)                                                           \
            COPY_OF_KEY OP(1, b, "'PEXPIREAT','k','1000110'", 10, "1")
#define PROMOTED_WITH(keys)                                                                        \
    SHORTENED_ON_B EVENT(promote, b, 50000, "") EVENT(follow, c, 50001, ",'peer':'b'")             \
        SYNC(b, c, false, 50, 50002) INFO(b, 60000, 50, "'keys':" #keys)

Test(local_keys, leave_no_deletion_in_the_stream_of_a_replica_that_is_promoted_later)
{
    assert_check(CHECK_UNREAPED, VERDICT_PASS, NULL, PROMOTED_WITH(0));
    assert_check(CHECK_UNREAPED, VERDICT_VIOLATION, "b counted 1", PROMOTED_WITH(1));
}

#define MOVED_ON(between)                                                                          \
    SHORTENED_ON_B EVENT(promote, c, 20, "") between EVENT(follow, b, 30, ",'peer':'c'")           \
        SYNC(c, b, false, 50, 31) ACK(32, 50) STORES(1)

Test(local_keys, are_still_reaped_under_another_primary_unless_the_replica_was_one_itself)
{
    assert_check(CHECK_UNREAPED, VERDICT_VIOLATION, "b counted 1", MOVED_ON(""));
    assert_verdict(VERDICT_PASS, MOVED_ON(EVENT(promote, b, 25, "")));
}

Test(local_keys, a_lease_on_a_writable_replica_can_be_deleted_by_its_primary)
{
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_ANOMALY, "both held",
                 WRITABLE LOCK(1, b, 10) STREAM("'DEL','k'", 20, 20) ACK(21, 20) LOCK(2, b, 30));
}
