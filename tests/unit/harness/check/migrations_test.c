#include "tests/unit/harness/check/histories.h"

#define SHARD(name) "{'event':'node','node':'" #name "','config':[['cluster-enabled','yes']]}\n"
#define SHARDS SHARD(a) SHARD(b) EVENT(start, a, 1, "") EVENT(start, b, 2, "")
#define MOVE(start) EVENT(move_slot, a, start, ",'peer':'b','text':'slot 7629'")
/* A string of one letter, with ten bytes in place of the footer. */
#define MIGRATE(start, ttl, letter)                                                                \
    MOVE(start)                                                                                    \
    "{'client':8,'node':'a','command':['MIGRATE','h','1','','0','5000','KEYS','k'],'start'"        \
    ":" #start "000,'end':" #start "900,'reply':'OK'}\n" OP(                                       \
        9, b, "'RESTORE-ASKING','k','" #ttl "','\\u0000\\u0001" #letter "0123456789'", start,      \
        "'OK'")
#define LEASE OP(1, a, "'SET','k','t','NX','PX','4000'", 10, "'OK'")

static enum verdict verdict_of(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    enum verdict verdict = judgement.verdict;
    judgement_free(&judgement);
    return verdict;
}

Test(migrations, must_carry_the_value_and_the_time_that_is_left)
{
    cr_assert_eq(verdict_of(SHARDS SET_PX(10, 4000) MIGRATE(1010, 3000, v) GET(b, 2000, "'v'")
                                GET(b, 5000, "null")),
                 VERDICT_PASS);
    cr_assert_eq(verdict_of(SHARDS SET_PX(10, 4000) MIGRATE(1010, 3000, w)), VERDICT_VIOLATION);
    cr_assert_eq(verdict_of(SHARDS SET_PX(10, 4000) MIGRATE(1010, 4000, v)), VERDICT_VIOLATION);
    cr_assert_eq(verdict_of(SHARDS SET_PX(10, 4000) MIGRATE(1010, 0, v)), VERDICT_VIOLATION);
    assert_check(CHECK_LATE_READ, VERDICT_VIOLATION, NULL,
                 SHARDS SET_PX(10, 4000) MIGRATE(1010, 3000, v) GET(b, 5000, "'v'"));
    assert_check(CHECK_EARLY_EXPIRY, VERDICT_VIOLATION, NULL,
                 SHARDS SET_PX(10, 4000) MIGRATE(1010, 3000, v) GET(b, 2000, "null"));
}

Test(migrations, must_not_leave_a_key_behind)
{
    assert_check(CHECK_LOST_WRITE, VERDICT_VIOLATION,
                 "after a slot was moved from a to b (slot 7629)",
                 SHARDS SET(a, 10, v) MOVE(100) GET(b, 200, "null"));
    cr_assert_eq(verdict_of(SHARDS SET_PX(10, 50) MOVE(100) GET(b, 200, "null")), VERDICT_PASS);
}

Test(migrations, keep_a_lease_with_its_holder)
{
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 SHARDS LEASE MIGRATE(1010, 3000, t) LOCK(2, b, 5000));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 SHARDS LEASE MIGRATE(1010, 3000, t) OP(1, b, "'DEL','k'", 1500, "1")
                     LOCK(2, b, 2000));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_VIOLATION, "no fault explains it",
                 SHARDS LEASE MOVE(100) LOCK(2, b, 2000));
}

Test(migrations, leave_a_flush_of_the_old_shard_without_effect)
{
    cr_assert_eq(verdict_of(SHARDS SET(a, 10, v) MIGRATE(1010, 0, v)
                                OP(1, a, "'FLUSHALL'", 1500, "'OK'") GET(b, 2000, "'v'")),
                 VERDICT_PASS);
}

Test(migrations, can_leave_keys_that_a_listing_does_not_show)
{
    cr_assert_eq(verdict_of(SHARDS MOVE(5) SET(b, 10, v) OP(2, b, "'KEYS','*'", 20, "[]")),
                 VERDICT_PASS);
    cr_assert_eq(verdict_of(SHARDS EVENT(move_slot, a, 5, ",'peer':'b','text':'slot 1'")
                                SET(b, 10, v) OP(2, b, "'KEYS','*'", 20, "[]")),
                 VERDICT_VIOLATION);
}

#define SETSLOT(time) STREAM("'CLUSTER','SETSLOT','1','NODE','x'", 50, time)

Test(migrations, can_fail_on_a_replica_whose_data_is_sound)
{
    cr_assert_neq(verdict_of(LINKED SETSLOT(10) EVENT(diverged, b, 10, "")), VERDICT_VIOLATION);
    cr_assert_eq(verdict_of(LINKED SETSLOT(10) EVENT(diverged, b, 20, "")), VERDICT_VIOLATION);
}

#define ASKED_BY(node)                                                                             \
    SHARDS SHARD(c) EVENT(start, c, 3, ",'peer':'a'") SET(a, 10, v) MOVE(100)                      \
        GET(node, 200, "{'error':'ASK 7629 h:1'}") OP(2, b, "'ASKING'", 201, "'OK'")               \
            GET(b, 202, "null")

Test(migrations, make_an_ask_from_a_replica_a_stale_read)
{
    assert_check(CHECK_STALE_READ, VERDICT_ANOMALY, "because a slot was moved", ASKED_BY(c));
    assert_check(CHECK_LOST_WRITE, VERDICT_VIOLATION, NULL, ASKED_BY(a));
    assert_check(CHECK_LOST_WRITE, VERDICT_VIOLATION, NULL, ASKED_BY(c) GET(b, 300, "null"));
}

#define DUMP_OF(node)                                                                              \
    "{'event':'dump','node':'" #node "','start':900000,'end':900100,'id':" ID                      \
    ",'stored':false,'offset':0,'offset_after':0}\n"
#define ENTRY "{'event':'entry','db':0,'key':'k','type':'string','deadline_ms':-1,'digest':'x'}\n"
#define ONE_LISTS_IT DUMP_OF(a) DUMP_OF(b) ENTRY

Test(migrations, can_hide_a_key_from_one_of_two_dumps)
{
    cr_assert_eq(verdict_of(SHARDS ONE_LISTS_IT), VERDICT_VIOLATION);
    cr_assert_neq(verdict_of(SHARDS MOVE(5) ONE_LISTS_IT), VERDICT_VIOLATION);
}

#define LOST_ELSEWHERE(db)                                                                         \
    LOST(1, a, "'SELECT','" #db "'", 10) LOST(1, a, "'SET','k','v'", 10) GET(a, 20, "'v'")

Test(migrations, an_unanswered_select_reaches_only_a_database_that_the_node_has)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, SHARDS LOST_ELSEWHERE(1));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, LOST_ELSEWHERE(16));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL, LOST_ELSEWHERE(15));
}
