#include "tests/unit/harness/check/histories.h"

/* The model cannot follow it, so only the stream tells what it did. */
#define SCRIPT LINKED OP(1, a, "'EVALSHA','abc','1','l'", 2000, "2") INFO(a, 9000, 900, "'keys':1")
#define WRITES STREAM("'RPUSH','l','a'", 50, 2001) STREAM("'RPUSH','l','b'", 70, 2001)
#define WRAPPED STREAM("'MULTI'", 20, 2001) WRITES STREAM("'EXEC'", 90, 2001)

static void assert_whole(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    cr_assert_leq(judgement.verdict, VERDICT_PASS);
    judgement_free(&judgement);
}

Test(torn_stream, the_writes_of_a_script_are_streamed_as_one)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, "script in 2 pieces", SCRIPT WRITES);
    assert_whole(SCRIPT WRAPPED);
}

Test(torn_stream, a_piece_may_be_another_clients_or_a_reaping)
{
    assert_whole(SCRIPT WRAPPED OP(2, a, "'RPUSH','l','c'", 2100, "3")
                     STREAM("'RPUSH','l','c'", 120, 2101));
    assert_whole(SCRIPT WRAPPED STREAM("'MULTI'", 100, 2101) STREAM("'DEL','l'", 120, 2101) STREAM(
        "'SET','k','v'", 140, 2101) STREAM("'EXEC'", 160, 2101) SET(a, 2100, v));
}
