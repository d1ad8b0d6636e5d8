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
