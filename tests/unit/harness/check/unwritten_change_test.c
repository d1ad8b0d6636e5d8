#include "tests/unit/harness/check/histories.h"

#define NODE(server, settings)                                                                     \
    "{'event':'node','node':'a','server':'" server "','config':[" settings                         \
    "]}\n" EVENT(start, a, 1, "") OP(1, a, "'XADD','k','1-1','n','1'", 10, "'1-1'")
#define READ(node, time, consumers)                                                                \
    "{'event':'dump','node':'" #node "','start':" #time "000,'end':" #time "100,'id':" ID          \
    ",'stored':false,'offset':7,'offset_after':7}\n"                                               \
    "{'event':'entry','key':'k','type':'stream','deadline_ms':-1,'digest':'x'}\n"                  \
    "{'event':'entry','key':'k','field':'consumers of g','type':'stream','deadline_ms':-1,"        \
    "'digest':'" #consumers "'}\n"
#define RESTART(ending) EVENT(ending, a, 40, "") EVENT(start, a, 50, "")
#define SAVE(time) OP(1, a, "'SAVE'", time, "'OK'")
#define ADD_GROUP(time) OP(1, a, "'XGROUP','CREATE','k','h','0'", time, "'OK'")
#define AOF "['appendonly','yes']"

static const enum check_id check = CHECK_LOST_WRITE;

static void assert_sound(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    cr_assert_leq(judgement.verdict, VERDICT_ANOMALY, "%s", lines);
    judgement_free(&judgement);
}

Test(unwritten_change, two_readings_of_a_primary_agree_unless_the_key_was_written)
{
    assert_check(check, VERDICT_VIOLATION, "consumers of g",
                 NODE("Redis 8.8.0", "") READ(a, 20, ann) READ(a, 60, bob));
    assert_check(check, VERDICT_PASS, NULL,
                 NODE("Redis 8.8.0", "") READ(a, 20, ann) READ(a, 60, ann));
    assert_sound(NODE("Redis 8.8.0", "") READ(a, 20, ann) ADD_GROUP(30) READ(a, 60, bob));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 NODE("Redis 8.8.0", "") ADD_GROUP(19) READ(a, 20, ann) READ(a, 60, bob));
}

Test(unwritten_change, across_a_restart_only_if_the_files_had_its_last_write)
{
    assert_check(check, VERDICT_VIOLATION, "after a restart",
                 NODE("Redis 8.8.0", "") SAVE(11) READ(a, 20, ann) RESTART(kill) READ(a, 60, bob));
    assert_sound(NODE("Redis 8.8.0", "") SAVE(11) ADD_GROUP(12) READ(a, 20, ann) RESTART(kill)
                     READ(a, 60, bob));
    assert_sound(NODE("Redis 8.8.0", "") READ(a, 20, ann) RESTART(kill) READ(a, 60, bob));
}

Test(unwritten_change, only_lapse_server_keeps_consumers_in_its_aof)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 NODE("lapse-server", AOF) READ(a, 20, ann) RESTART(stop) READ(a, 60, bob));
    assert_sound(NODE("Redis 8.8.0", AOF) READ(a, 20, ann) RESTART(stop) READ(a, 60, bob));
}

Test(unwritten_change, a_reload_changes_nothing_unless_it_skips_the_save)
{
    assert_check(check, VERDICT_VIOLATION, "consumers of g",
                 NODE("Redis 8.8.0", "") READ(a, 20, ann) OP(1, a, "'DEBUG','RELOAD'", 30, "'OK'")
                     READ(a, 60, bob));
    assert_sound(NODE("Redis 8.8.0", "") READ(a, 20, ann)
                     OP(1, a, "'DEBUG','RELOAD','NOSAVE'", 30, "'OK'") READ(a, 60, bob));
}

#define BOTH(server)                                                                               \
    "{'event':'node','node':'a','server':'" server "'}\n"                                          \
    "{'event':'node','node':'b','server':'" server "'}\n" PAIR                                     \
    READ(a, 20, ann) READ(b, 21, bob)

Test(unwritten_change, or_sends_them_to_its_replicas)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, "consumers of g", BOTH("lapse-server"));
    assert_check(CHECK_DIVERGENCE, VERDICT_PASS, NULL, BOTH("Redis 8.8.0"));
}
