#include "tests/unit/harness/check/histories.h"

#define UNKNOWN "{'error':'ERR unknown command `HEXPIRE`'}"

Test(coverage, names_what_was_not_judged_and_what_the_server_lacks)
{
    struct judgement judgement = judge_lines(
        SET(a, 10, v) OP(1, a, "'PING'", 11, "'PONG'") OP(1, a, "'json.get','j'", 12, "'1'")
            OP(1, a, "'JSON.GET','j'", 13, "'1'") OP(1, a, "'GET','j'", 14, "'1'")
                OP(1, a, "'HEXPIRE','h','1','FIELDS','1','f'", 15, UNKNOWN),
        NULL);
    cr_assert_eq(judgement.judged, 1);
    cr_assert_eq(judgement.unjudged.count, 2);
    cr_assert_str_eq(judgement.unjudged.items[0].name, "JSON.GET");
    cr_assert_eq(judgement.unjudged.items[0].count, 2);
    cr_assert_str_eq(judgement.unjudged.items[1].name, "GET");
    cr_assert_eq(judgement.lacking.count, 1);
    cr_assert_str_eq(judgement.lacking.items[0].name, "HEXPIRE");
    judgement_free(&judgement);
}

Test(coverage, counts_a_transaction_as_its_commands)
{
    struct judgement judgement =
        judge_lines(OP(1, a, "'MULTI'", 10, "'OK'") OP(1, a, "'INCR','n'", 11, "'QUEUED'")
                        OP(1, a, "'INCR','n'", 12, "'QUEUED'") OP(1, a, "'EXEC'", 13, "[1,2]"),
                    NULL);
    cr_assert_eq(judgement.judged, 2);
    cr_assert_eq(judgement.unjudged.count, 0);
    judgement_free(&judgement);
}

Test(coverage, takes_in_listings_of_keys)
{
    enum check_id check = CHECK_NOT_LINEARIZABLE;
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) OP(2, a, "'KEYS','*'", 50, "['k']"));
    assert_check(check, VERDICT_PASS, NULL, SET_PX(10, 100) OP(2, a, "'KEYS','j*'", 50, "[]"));
    assert_check(check, VERDICT_VIOLATION, NULL, SET_PX(10, 100) OP(2, a, "'KEYS','*'", 50, "[]"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 SET_PX(10, 100) OP(2, a, "'SCAN','0'", 200, "['7',['k']]"));
    assert_check(check, VERDICT_VIOLATION, NULL,
                 SET_PX(10, 100) OP(2, a, "'RANDOMKEY'", 200, "'k'"));
}
