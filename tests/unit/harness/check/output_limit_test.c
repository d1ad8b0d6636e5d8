#include "tests/unit/harness/check/histories.h"

#define LIMITS(limit, backlog)                                                                     \
    CONFIG(a, "['client-output-buffer-limit','replica " #limit " 0 0'],"                           \
              "['repl-backlog-size','" #backlog "']")
/* The proxy read nothing between 10 ms and 900 ms. */
#define HELD(offset, last)                                                                         \
    LINKED STREAM("'PING'", 14, 10) STREAM("'PING'", 1000, 900) STREAM("'PING'", last, 901)        \
        INFO(a, 500, offset, "'keys':0")

static const enum check_id check = CHECK_STUCK;

Test(output_limit, a_link_does_not_outlive_the_limit_and_what_a_socket_holds)
{
    assert_check(check, VERDICT_VIOLATION, "at least 50001 bytes",
                 LIMITS(50000, 16kb) HELD(378681, 400000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LIMITS(50000, 16kb) HELD(378680, 400000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LIMITS(50000, 16kb) HELD(378681, 378680));
}

Test(output_limit, zero_is_no_limit_and_a_larger_backlog_raises_it)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LIMITS(0, 16kb) HELD(378681, 400000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LIMITS(50000, 50001) HELD(378681, 400000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, HELD(378681, 400000));
}

#define SOFTLY_HELD(offset, write)                                                                 \
    CONFIG(a, "['client-output-buffer-limit','replica 0 50000 1'],['repl-backlog-size','16kb']")   \
    LINKED STREAM("'PING'", 14, 10) STREAM("'PING'", 1000, 9000) STREAM("'PING'", 400000, 9001)    \
        INFO(a, 500, offset, "'keys':0") SET(a, write, v) STREAM("'SET','k','v'", 400030, 9001)

Test(output_limit, nor_a_write_that_comes_after_the_time_of_the_soft_limit)
{
    assert_check(check, VERDICT_VIOLATION, "at least 50001 bytes", SOFTLY_HELD(378681, 3501));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SOFTLY_HELD(378681, 3500));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SOFTLY_HELD(378680, 3501));
}
