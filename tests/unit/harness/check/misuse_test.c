/* Errors that blame a command's arguments. */
#include "tests/unit/harness/check/histories.h"

#define FAILS(server, command, error)                                                              \
    "{'event':'node','node':'a','server':'" server "'}\n" SET(a, 10, v)                            \
        OP(1, a, command, 20, "{'error':'" error "'}") GET(a, 30, "'v'")
#define AT_ODDS "ERR NX and XX, GT or LT options at the same time are not compatible"

static const enum check_id check = CHECK_NOT_LINEARIZABLE;

Test(misuse, options_that_go_together_must_not_be_called_incompatible)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 FAILS("Redis 7.0.15", "'EXPIRE','k','9','XX','GT'", AT_ODDS));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("Redis 7.0.15", "'EXPIRE','k','9','NX','GT'", AT_ODDS));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("Redis 7.0.15", "'EXPIRE','absent','9','NX','GT'", AT_ODDS));
}

Test(misuse, only_another_server_may_lack_an_option_and_that_is_not_counted_as_judged)
{
    assert_check(check, VERDICT_VIOLATION, NULL,
                 FAILS("lapse-server", "'GETEX','k','PERSIST'", "ERR syntax error"));
    struct judgement judgement =
        judge_lines(FAILS("Redis 7.0.15", "'GETEX','k','PERSIST'", "ERR syntax error"), NULL);
    cr_assert_eq(judgement.verdict, VERDICT_PASS);
    cr_assert_eq(judgement.judged, 2);
    cr_assert_eq(judgement.unjudged.count, 1);
    cr_assert_str_eq(judgement.unjudged.items[0].name, "GETEX");
    judgement_free(&judgement);
}

Test(misuse, a_malformed_command_and_an_error_about_something_else_pass)
{
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("lapse-server", "'GETEX','k','KEEPTTL'", "ERR syntax error"));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("lapse-server", "'GETEX','absent','SOON'", "ERR syntax error"));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("lapse-server", "'SET','k','w','PERSIST'", "ERR syntax error"));
    assert_check(check, VERDICT_PASS, NULL,
                 FAILS("lapse-server", "'SET','k','w'", "ERR max number of clients reached"));
}

Test(misuse, an_option_that_is_given_twice_may_count_only_the_second_time)
{
    assert_check(check, VERDICT_PASS, NULL,
                 "{'event':'node','node':'a','server':'lapse-server'}\n" SET(a, 10, v)
                     OP(1, a, "'SET','k','w','PX','9223372036854775807','PX','900'", 20, "'OK'"));
}
