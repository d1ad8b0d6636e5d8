#include "tests/unit/harness/check/histories.h"

#define ADD(producer, time, id)                                                                    \
    OP(1, a, "'XADD','k','IDMP','" #producer "','m','*','n','1'", time, "'" id "'")
#define FIRST ADD(p, 10, "1000010-0")
#define SHOWN(id, time)                                                                            \
    OP(1, a, "'XRANGE','k','-','+'", time, "[['1000010-0',['n','1']],['" id "',['n','1']]]")
#define AGAIN(producer, time, id) ADD(producer, time, id) SHOWN(id, 200000)

static const enum check_id check = CHECK_REPEATED_WRITE;

Test(repeated_entry, a_message_that_is_remembered_is_added_once)
{
    assert_check(check, VERDICT_PASS, NULL, FIRST ADD(p, 20, "1000010-0"));
    assert_check(check, VERDICT_VIOLATION, "a second entry", FIRST AGAIN(p, 20, "1000020-0"));
    assert_check(check, VERDICT_VIOLATION, NULL, FIRST AGAIN(p, 100009, "1100009-0"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FIRST AGAIN(p, 100010, "1100010-0"));
}

Test(repeated_entry, another_producer_or_other_settings_make_it_a_new_one)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, FIRST AGAIN(q, 20, "1000020-0"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 FIRST OP(1, a, "'XCFGSET','k','IDMP-MAXSIZE','1'", 15, "'OK'")
                     AGAIN(p, 20, "1000020-0"));
}
