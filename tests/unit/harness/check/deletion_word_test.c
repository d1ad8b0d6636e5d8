#include "tests/unit/harness/check/histories.h"

#define LAZILY(value) "['lazyfree-lazy-expire','" #value "']"
#define REMOVED(settings, word)                                                                    \
    CONFIG(a, settings)                                                                            \
    LINKED SET_PX(10, 4000) STREAM("'SET','k','v','PXAT','1004010'", 50, 10)                       \
        STREAM("'" #word "','k'", 80, 4020) INFO(a, 4100, 80, "'keys':0")

static void assert_wrong(const char *phrase, const char *lines)
{
    assert_check(CHECK_UNREAPED, VERDICT_VIOLATION, phrase, lines);
}

static void assert_right(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    cr_assert_eq(judgement.verdict, VERDICT_PASS);
    judgement_free(&judgement);
}

Test(deletion_word, a_reaped_key_is_streamed_as_the_setting_says_if_that_is_given)
{
    assert_wrong("without the UNLINK", REMOVED(LAZILY(yes), DEL));
    assert_wrong("without the DEL", REMOVED(LAZILY(no), UNLINK));
    assert_right(REMOVED(LAZILY(yes), UNLINK));
    assert_right(REMOVED(LAZILY(no), DEL));
    assert_right(REMOVED("", DEL));
}

Test(deletion_word, a_client_or_an_eviction_may_have_chosen_the_other_word)
{
    assert_right(REMOVED(LAZILY(yes), DEL) OP(1, a, "'DEL','k'", 4019, "0"));
    assert_right(REMOVED(LAZILY(yes) ",['maxmemory','1000000']", DEL));
}
