#include "tests/unit/harness/check/histories.h"

#define SAVES CONFIG(a, "['save','60 1']")
#define REPORT(time, saved, status)                                                                \
    OP(3, a, "'INFO'", time,                                                                       \
       "'rdb_last_save_time:" #saved "\\r\\nrdb_last_bgsave_status:" #status "\\r\\n'")
#define FAILING REPORT(10, 1, err) REPORT(30, 1, err)

static const enum check_id check = CHECK_LOST_WRITE;

Test(failed_save, no_write_is_taken_while_the_last_snapshot_has_failed)
{
    assert_check(check, VERDICT_VIOLATION, "while it could not save", SAVES FAILING SET(a, 20, v));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SAVES FAILING SET(a, 10, v) SET(a, 30, w));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES REPORT(10, 1, err) SET(a, 20, v) REPORT(30, 1, ok));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES REPORT(10, 1, err) SET(a, 20, v) REPORT(30, 2, err));
}

Test(failed_save, the_settings_must_ask_for_that)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FAILING SET(a, 20, v));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 CONFIG(a, "['save','60 1'],['stop-writes-on-bgsave-error','no']")
                     FAILING SET(a, 20, v));
}

#define APPENDS CONFIG(a, "['appendonly','yes']") SET(a, 5, v)
#define AOF_REPORT(time, size)                                                                     \
    OP(3, a, "'INFO'", time, "'aof_last_write_status:err\\r\\naof_current_size:" #size "\\r\\n'")
#define REFUSED(shown)                                                                             \
    GET(a, 15, "'v'")                                                                              \
    OP(1, a, "'SET','k','w'", 20, "{'error':'MISCONF Errors writing to the AOF file'}")            \
    GET(a, 25, shown)

Test(failed_save, nor_is_one_applied_while_the_aof_is_failing_even_if_its_reply_is_an_error)
{
    assert_check(check, VERDICT_VIOLATION, "could not write its AOF",
                 APPENDS AOF_REPORT(10, 50) REFUSED("'w'") AOF_REPORT(30, 50));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 APPENDS AOF_REPORT(10, 50) REFUSED("'v'") AOF_REPORT(30, 50));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 APPENDS AOF_REPORT(10, 50) REFUSED("'w'") AOF_REPORT(30, 60));
}
