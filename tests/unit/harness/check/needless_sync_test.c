#include "tests/unit/harness/check/histories.h"

#define BACKLOG "['repl-backlog-size','16kb']"
#define SYNC(primary, replica, offset, start, rest)                                                \
    "{'event':'sync','primary':'" #primary "','replica':'" #replica "','full':true,'id':" ID       \
    ",'offset':" #offset ",'start':" #start "000" rest "}\n"
#define AWAY(settings) CONFIG(a, settings) PAIR SYNC(a, b, 0, 3, ",'closed':9000000") ACK(4, 0)
#define BACK(offset, time) SYNC(a, b, offset, time, "") ACK(20000, offset)

static void assert_needless(const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_VIOLATION, "a full sync, though", lines);
}

static void assert_needed(const char *lines)
{
    assert_check(CHECK_STUCK, VERDICT_NOT_EXERCISED, NULL, lines);
}

Test(needless_sync, a_replica_resumes_from_within_a_backlog_whose_size_is_given)
{
    assert_needless(AWAY(BACKLOG) BACK(16384, 10000));
    assert_needed(AWAY(BACKLOG) BACK(16385, 10000));
    assert_needed(AWAY("") BACK(10, 10000));
}

Test(needless_sync, unless_the_backlog_may_have_timed_out)
{
    assert_needless(AWAY(BACKLOG ",['repl-backlog-ttl','3']") BACK(10, 10499));
    assert_needed(AWAY(BACKLOG ",['repl-backlog-ttl','3']") BACK(10, 10500));
    assert_needed(AWAY(BACKLOG ",['repl-backlog-ttl','3']") EVENT(partition, a, 8000, ",'peer':'b'")
                      EVENT(heal, a, 9100, ",'peer':'b'") BACK(10, 9200));
}

Test(needless_sync, or_either_node_has_had_another_history)
{
    assert_needed(AWAY(BACKLOG) EVENT(kill, a, 9000, "") EVENT(start, a, 9100, "") BACK(10, 10000));
    assert_needed(AWAY(BACKLOG) EVENT(kill, b, 9000, "") EVENT(start, b, 9100, ",'peer':'a'")
                      BACK(10, 10000));
    assert_needed(AWAY(BACKLOG) EVENT(promote, b, 9000, "") EVENT(follow, b, 9100, ",'peer':'a'")
                      BACK(10, 10000));
}

#define SIBLINGS(heir_has)                                                                         \
    CONFIG(c, BACKLOG)                                                                             \
    PAIR EVENT(start, c, 2, ",'peer':'a'") SYNC(a, b, 0, 3, ",'closed':9100000") ACK(4, 0)         \
        STREAM("'PING'", 14, 100) SYNC(a, c, 0, 3, ",'closed':9000000") ACK(4, 0)                  \
            STREAM("'PING'", 14, 100) ACK(200, heir_has) EVENT(promote, c, 9000, "")               \
                EVENT(follow, b, 9100, ",'peer':'c'") SYNC(c, b, 14, 10000, "") ACK(20000, 14)

Test(needless_sync, it_resumes_from_a_promoted_sibling_that_was_as_far)
{
    assert_needless(SIBLINGS(14));
    assert_needed(SIBLINGS(0));
}

#define RESUMED(id, start)                                                                         \
    "{'event':'sync','primary':'a','replica':'b','full':false,'id':'" #id                          \
    "123456789012345678901234567890123456789','offset':0,'start':" #start "000}\n"
#define CHAINED(meanwhile)                                                                         \
    CONFIG(b, BACKLOG)                                                                             \
    LINKED EVENT(start, c, 2, ",'peer':'b'") SYNC(b, c, 0, 9, ",'closed':9000000") ACK(10, 0)      \
        meanwhile                                                                                  \
        SYNC(b, c, 14, 10000, "") ACK(20000, 14)

Test(needless_sync, or_from_a_replica_whose_id_has_changed_once)
{
    assert_needless(CHAINED(RESUMED(b, 9000)));
    assert_needed(CHAINED(RESUMED(b, 9000) RESUMED(c, 9500)));
    assert_needed(CHAINED(SYNC(a, b, 0, 9000, "")));
}

#define RELOADED(points, saved)                                                                    \
    CONFIG(b, "['save','" points "']")                                                             \
    AWAY(BACKLOG)                                                                                  \
    INFO(a, 5, 0, "'memory':1000")                                                                 \
    OP(1, b, "'SAVE'", saved, "'OK'")                                                              \
    EVENT(kill, b, 9000, "") EVENT(start, b, 9100, ",'peer':'a'") BACK(10, 10000)

Test(needless_sync, or_from_an_rdb_that_it_saved_on_that_link)
{
    assert_needless(RELOADED("", 5));
    assert_needed(RELOADED("", 3));
    assert_needed(RELOADED("1 1", 3));
}

#define SWITCHED(stopped_at)                                                                       \
    CONFIG(b, BACKLOG)                                                                             \
    PAIR SYNC(a, b, 0, 3, ",'closed':9000000") ACK(4, 0) STREAM("'PING'", 14, 100) ACK(200, 14)    \
        EVENT(promote, b, 9000, "") EVENT(follow, a, 9100, ",'peer':'b'")                          \
            OP(3, a, "'INFO'", 9200, "'master_repl_offset:" #stopped_at "\\n'")                    \
                SYNC(b, a, 14, 10000, "") ACK(20000, 14)

Test(needless_sync, a_demoted_primary_resumes_from_its_heir_unless_it_wrote_more)
{
    assert_needless(SWITCHED(14));
    assert_needed(SWITCHED(28));
}
