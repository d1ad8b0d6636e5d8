#include "tests/unit/harness/check/histories.h"

#define HOLDS(time, keys) INFO(a, time, 0, "'keys':" #keys)
#define ACTIVE_EXPIRE(start, value)                                                                \
    OP(1, a, "'DEBUG','SET-ACTIVE-EXPIRE','" #value "'", start, "'OK'")
#define DUMP(time)                                                                                 \
    "{'event':'dump','node':'a','start':" #time "000,'end':" #time "100,'stored':true,'id':" ID    \
    ",'offset':0,'offset_after':0}\n"                                                              \
    "{'event':'entry','db':0,'key':'k','type':'string','deadline_ms':1000110,'digest':'x'}\n"

static const enum check_id check = CHECK_UNREAPED;

Test(unreaped, a_count_of_keys_shows_one_that_is_overdue)
{
    assert_check(check, VERDICT_VIOLATION, "a counted 1", SET_PX(10, 100) HOLDS(920, 1));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) HOLDS(920, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SET_PX(10, 100) HOLDS(900, 1));
}

Test(unreaped, a_dump_or_a_stream_names_it)
{
    assert_check(check, VERDICT_VIOLATION, "By its dump, a still stored key k",
                 SET_PX(10, 100) HOLDS(20, 1) DUMP(920));
    assert_check(check, VERDICT_VIOLATION, "By its stream, a still stored key k",
                 LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11)
                     INFO(a, 920, 50, "'keys':1"));
    assert_check(check, VERDICT_PASS, NULL,
                 LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11)
                     STREAM("'DEL','k'", 70, 200) INFO(a, 920, 70, "'keys':0"));
}

Test(unreaped, the_time_allowed_follows_the_engine_and_the_number_of_keys)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 CONFIG(a, "['hz','1']") SET_PX(10, 100) HOLDS(3600, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 CONFIG(a, "['hz','1']") SET_PX(10, 100) HOLDS(3620, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 CONFIG(a, "['hz','1'],['databases','17']") SET_PX(10, 100) HOLDS(6600, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 CONFIG(a, "['hz','1'],['databases','17']") SET_PX(10, 100) HOLDS(6620, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SET_PX(10, 100) HOLDS(20, 200) HOLDS(3000, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 CONFIG(a, "['expire-engine','exact']") SET_PX(10, 100) HOLDS(20, 200)
                     HOLDS(3000, 1));
}

Test(unreaped, it_runs_only_while_the_node_is_free_to_reap)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 ACTIVE_EXPIRE(5, 0) SET_PX(10, 100) ACTIVE_EXPIRE(4500, 1) HOLDS(5000, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 ACTIVE_EXPIRE(5, 0) SET_PX(10, 100) ACTIVE_EXPIRE(4000, 1) HOLDS(5000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SET_PX(10, 100) OP(1, a, "'CLIENT','PAUSE','4500','WRITE'", 20, "'OK'")
                     HOLDS(5000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SET_PX(10, 100) EVENT(pause, a, 20, "") EVENT(resume, a, 4500, "") HOLDS(5000, 1));
}

Test(unreaped, the_pause_before_the_last_wait_for_replicas_stops_it)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PAIR SET_PX(10, 100) EVENT(caught_up, b, 50, "") HOLDS(5000, 1));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 PAIR EVENT(caught_up, b, 5, "") SET_PX(10, 100) HOLDS(5000, 1));
}

Test(unreaped, a_dump_is_held_to_the_time_before_that_pause)
{
    assert_check(check, VERDICT_VIOLATION, "By its dump",
                 PAIR SET_PX(10, 100) HOLDS(20, 1) EVENT(caught_up, b, 920, "") DUMP(5000));
    assert_check(check, VERDICT_PASS, NULL,
                 PAIR SET_PX(10, 100) HOLDS(20, 1) EVENT(caught_up, b, 900, "") DUMP(5000));
}

#define REPLICATED                                                                                 \
    LINKED SET_PX(10, 100) STREAM("'SET','k','v','PXAT','1000110'", 50, 11) ACK(12, 50)            \
        EVENT(kill, a, 20, "")

Test(unreaped, a_replica_must_reap_once_it_is_promoted)
{
    assert_check(check, VERDICT_VIOLATION, "b counted 1",
                 REPLICATED EVENT(promote, b, 30, "") INFO(b, 5000, 50, "'keys':1"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 REPLICATED EVENT(promote, b, 4500, "") INFO(b, 5000, 50, "'keys':1"));
}

#define FIELD_DUE                                                                                  \
    LINKED OP(1, a, "'HSET','h','f','1','g','2'", 9, "2")                                          \
        OP(1, a, "'HPEXPIREAT','h','1000110','FIELDS','1','f'", 10, "[1]")                         \
            STREAM("'HSET','h','f','1','g','2'", 30, 10)                                           \
                STREAM("'HPEXPIREAT','h','1000110','FIELDS','1','f'", 50, 11)

Test(unreaped, a_stream_shows_a_field_that_is_overdue)
{
    assert_check(check, VERDICT_VIOLATION, "still stored a field of key h",
                 FIELD_DUE INFO(a, 5120, 50, "'keys':1"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FIELD_DUE INFO(a, 5100, 50, "'keys':1"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 FIELD_DUE STREAM("'HDEL','h','f'", 70, 200) INFO(a, 5120, 70, "'keys':1"));
}

#define FIELD_KEPT(config, time)                                                                   \
    CONFIG(a, config)                                                                              \
    LINKED OP(1, a, "'HSETEX','k','PX','100','FIELDS','1','f','v'", 10, "1")                       \
        STREAM("'HSETEX','k','PXAT','1000110','FIELDS','1','f','v'", 50, 11)                       \
            INFO(a, time, 50, "'keys':1")

Test(unreaped, a_cluster_has_longer_for_fields)
{
    assert_check(check, VERDICT_VIOLATION, "a field of key k", FIELD_KEPT("", 5200));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FIELD_KEPT("['cluster-enabled','yes']", 5200));
    assert_check(check, VERDICT_VIOLATION, "a field of key k",
                 FIELD_KEPT("['cluster-enabled','yes']", 5500));
}

#define DBSIZE(db, time, size)                                                                     \
    HOLDS(20, 1) OP(3, a, "'SELECT','" #db "'", 30, "'OK'") OP(3, a, "'DBSIZE'", time, #size)

Test(unreaped, so_does_dbsize_for_its_own_database)
{
    assert_check(check, VERDICT_VIOLATION, "a counted 1", SET_PX(10, 100) DBSIZE(0, 920, 1));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) DBSIZE(0, 920, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SET_PX(10, 100) DBSIZE(0, 900, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SET_PX(10, 100) DBSIZE(1, 920, 0));
}

Test(unreaped, a_failing_disk_does_not_stop_it)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 SET_PX(10, 100) EVENT(disk_fault, a, 20, "") HOLDS(5000, 1));
}

#define FILL(rest) EVENT(unrecorded, a, 10, ",'text':'key:'" rest)

Test(unreaped, the_keys_of_a_fill_count_if_their_number_and_ttl_are_known)
{
    assert_check(check, VERDICT_VIOLATION, "all but 0",
                 FILL(",'keys':5,'ttl_us':100000") HOLDS(920, 1));
    assert_check(check, VERDICT_PASS, NULL, FILL(",'keys':5,'ttl_us':100000") HOLDS(920, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 FILL(",'keys':5,'ttl_us':100000") HOLDS(900, 1));
    assert_check(check, VERDICT_PASS, NULL, FILL(",'keys':5") SET_PX(10, 100) HOLDS(920, 5));
    assert_check(check, VERDICT_VIOLATION, "all but 5",
                 FILL(",'keys':5") SET_PX(10, 100) HOLDS(920, 6));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FILL("") SET_PX(10, 100) HOLDS(920, 6));
}

#define SAVED(server, policy, size)                                                                \
    "{'event':'node','node':'a','server':'" server                                                 \
    "','config':[['snapshot-expired-keys','" #policy "']]}\n" ACTIVE_EXPIRE(5, 0) SET_PX(10, 100)  \
        HOLDS(20, 1) OP(3, a, "'SAVE'", 200, "'OK'") OP(3, a, "'DBSIZE'", 201, #size)

Test(unreaped, lapse_server_reaps_before_it_saves)
{
    assert_check(check, VERDICT_VIOLATION, "a counted 1", SAVED("lapse-server", skip, 1));
    assert_check(check, VERDICT_PASS, NULL, SAVED("lapse-server", skip, 0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SAVED("lapse-server", keep, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SAVED("Redis 8.8.0", skip, 1));
}

#define SCANNED(cursor)                                                                            \
    "{'event':'node','node':'a','server':'lapse-server'}\n" ACTIVE_EXPIRE(5, 0) SET_PX(10, 100)    \
        HOLDS(20, 1) OP(3, a, "'SCAN','0','COUNT','9'", 200, "['" #cursor "',[]]")                 \
            OP(3, a, "'DBSIZE'", 201, "1")

Test(unreaped, a_whole_scan_leaves_it_nothing_that_is_due)
{
    assert_check(check, VERDICT_VIOLATION, "a counted 1", SCANNED(0));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SCANNED(4));
}

Test(unreaped, a_primary_that_is_shutting_down_does_not_reap)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SET_PX(10, 100)
                     DBSIZE(0, 920, 1) "{'event':'stop','node':'a','start':50000,'end':5000000}\n");
}
