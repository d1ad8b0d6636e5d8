#include "tests/unit/harness/check/histories.h"

#define LEADS(time) OP(1, b, "'ROLE'", time, "['master',0,[]]")
#define FOLLOWS(time) OP(1, b, "'ROLE'", time, "['slave','127.0.0.1',7000,'connected',0]")
#define SETTING(value) OP(1, b, "'CONFIG','GET','replicaof'", 20, "['replicaof','" value "']")
#define PROMOTED(time) PAIR EVENT(promote, b, time, "")

static const enum check_id check = CHECK_LOST_WRITE;

Test(role_setting, it_names_the_primary_that_the_node_follows)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PAIR FOLLOWS(10) SETTING("127.0.0.1 7000") FOLLOWS(30));
    assert_check(check, VERDICT_VIOLATION, "7001",
                 PAIR FOLLOWS(10) SETTING("127.0.0.1 7001") FOLLOWS(30));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, PROMOTED(5) LEADS(10) SETTING("") LEADS(30));
    assert_check(check, VERDICT_VIOLATION, "no primary",
                 PROMOTED(5) LEADS(10) SETTING("127.0.0.1 7000") LEADS(30));
}

Test(role_setting, unless_the_role_may_have_changed_meanwhile)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PROMOTED(15) FOLLOWS(10) SETTING("") LEADS(30));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PROMOTED(15) EVENT(follow, b, 25, ",'peer':'a'") FOLLOWS(10) SETTING("")
                     FOLLOWS(30));
}
