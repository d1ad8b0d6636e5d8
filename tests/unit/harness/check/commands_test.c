/* Commands whose replies are easy to misread. */
#include "tests/unit/harness/check/histories.h"

#define ADDED OP(1, a, "'XADD','s','1-1','f','v'", 10, "'1-1'")
#define SHOWN "['s',[['1-1',['f','v']]]]"
#define READ(ids, reply) OP(1, a, "'XREAD','BLOCK','10','STREAMS','s','s'," ids, 20, reply)

Test(commands, may_name_one_stream_twice)
{
    enum check_id check = CHECK_NOT_LINEARIZABLE;
    assert_check(check, VERDICT_PASS, NULL, ADDED READ("'0','$'", "[" SHOWN "]"));
    assert_check(check, VERDICT_PASS, NULL, ADDED READ("'$','0'", "[" SHOWN "]"));
    assert_check(check, VERDICT_PASS, NULL, ADDED READ("'0','0'", "[" SHOWN "," SHOWN "]"));
    assert_check(check, VERDICT_VIOLATION, NULL, ADDED READ("'1-1','1-1'", "[" SHOWN "]"));
}

#define QUEUED(command, time) OP(1, a, command, time, "'QUEUED'")

Test(commands, that_cannot_be_followed_may_empty_a_key_within_a_transaction)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 OP(1, a, "'ZADD','z','1','a','2','b'", 10, "2") OP(1, a, "'MULTI'", 20, "'OK'")
                     QUEUED("'ZREMRANGEBYLEX','z','-','+'", 21) QUEUED("'EXISTS','z'", 22)
                         OP(1, a, "'EXEC'", 23, "[2,0]"));
}

Test(commands, an_unanswered_script_may_move_a_key_that_came_later)
{
#define EMPTY(client, db)                                                                          \
    OP(client, a, "'SELECT','" #db "'", 10, "'OK'") OP(client, a, "'DEL','k'", 11, "0")
#define MOVE LOST(1, a, "'EVAL','redis.call(\\u0027move\\u0027, KEYS[1], 0)','1','k'", 20)
#define MOVED EMPTY(1, 2) EMPTY(2, 0) EMPTY(3, 2) MOVE LOST(3, a, "'SET','k','v'", 21)
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, MOVED GET(a, 30, "'v'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, "GET k", MOVED GET(a, 30, "'w'"));
}

#define PAUSE(time) OP(3, a, "'CLIENT','PAUSE','1000','WRITE'", time, "'OK'")
#define HELD SET(a, 5, old) PAUSE(10) LOST(4, a, "'SET','k','new'", 20) CLOSED(4, a, 30)
#define OLD_READS                                                                                  \
    GET(a, 1500, "'old'") GET(a, 1600, "'old'") GET(a, 1700, "'old'") GET(a, 1800, "'old'")
#define NEW_READ GET(a, 1900, "'new'") PAUSE(5000)

Test(commands, that_a_pause_held_have_settled_once_writes_run_again)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, HELD OLD_READS NEW_READ);
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, "GET k",
                 HELD OP(1, a, "'SET','other','v'", 1100, "'OK'") OLD_READS NEW_READ);
}

#define UNFOLLOWED                                                                                 \
    OP(1, a, "'EVAL','redis.call([[move]], KEYS[math.random(1)], 2)','1','k'", 20, "null")

Test(commands, a_script_that_cannot_be_followed_may_move_its_key)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 EMPTY(3, 2) SET(a, 15, v) UNFOLLOWED SET(a, 30, w)
                     OP(1, a, "'MOVE','k','2'", 40, "0"));
}

#define SETS_KEYS(count)                                                                           \
    OP(1, a, "'EVAL','for i=1," #count " do redis.call([[set]], i, [[v]]) end','0'", 20, "null")   \
    OP(1, a, "'GET','7'", 30, "'w'")

Test(commands, a_script_is_followed_through_a_thousand_keys_that_it_does_not_declare)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, "GET 7", SETS_KEYS(1000));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_NOT_EXERCISED, NULL, SETS_KEYS(50000));
}

Test(commands, flushall_reaches_every_database_however_many_there_are)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 OP(2, a, "'SELECT','40'", 5, "'OK'") OP(2, a, "'SET','k','v'", 10, "'OK'")
                     OP(1, a, "'FLUSHALL'", 20, "'OK'") GET(a, 30, "null"));
}

#define SORTED(reply)                                                                              \
    OP(1, a, "'RPUSH','names','k'", 5, "1")                                                        \
    SET_PX(10, 5) OP(1, a, "'SORT','names','BY','nosort','GET','*'", 20, reply)

Test(commands, sort_is_held_to_the_keys_that_its_patterns_name)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, SORTED("[null]"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, NULL, SORTED("['v']"));
}

Test(commands, an_unanswered_transaction_may_have_been_refused_a_late_field_deadline)
{
#define TIMED(time)                                                                                \
    LOST(1, a, "'MULTI'", 10)                                                                      \
    LOST(1, a, "'HSET','k','f','v'", 10)                                                           \
    LOST(1, a, "'HPEXPIREAT','k','" #time "','FIELDS','1','f'", 10)                                \
    LOST(1, a, "'EXEC'", 10) OP(2, a, "'HPTTL','k','FIELDS','1','f'", 30, "[-1]")
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL, TIMED(70368744177664));
    struct judgement kept = judge_lines(TIMED(70368744177663), NULL);
    cr_assert_eq(kept.verdict, VERDICT_VIOLATION);
    judgement_free(&kept);
}
