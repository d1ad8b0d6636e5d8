#include "tests/unit/harness/check/histories.h"

#define UNSAMPLED(command, closed) LOST(1, a, command, 1000) CLOSED(1, a, closed)
#define HUNG(command, closed) INFO(a, 1, 0, "'keys':0") UNSAMPLED(command, closed)
#define READ "'HGETALL','h'"
#define SERVED GET(a, 1400, "null")

static const enum check_id check = CHECK_STUCK;

Test(ignored_command, a_node_that_serves_others_answers_within_half_a_second)
{
    assert_check(check, VERDICT_VIOLATION, "a left HGETALL without", HUNG(READ, 1500) SERVED);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, HUNG(READ, 1499) SERVED);
}

Test(ignored_command, another_recorder_may_have_lost_a_packet)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, UNSAMPLED(READ, 1500) SERVED);
}

Test(ignored_command, a_node_that_serves_nobody_may_be_busy)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, HUNG(READ, 1500) GET(a, 1250, "null"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 HUNG(READ, 1500) GET(a, 1400, "{'error':'BUSY running a script'}"));
}

Test(ignored_command, some_commands_are_owed_no_prompt_reply)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, HUNG("'BLPOP','jobs','0'", 1500) SERVED);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LOST(1, a, "'WAIT','1','0'", 999) HUNG(READ, 1500) SERVED);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 OP(1, a, "'CLIENT','REPLY','ON'", 5, "'OK'") HUNG(READ, 1500) SERVED);
}

Test(ignored_command, a_pause_a_shutdown_or_a_partition_may_hold_it)
{
#define WRITE HUNG("'DEL','h'", 1500) SERVED
    assert_check(check, VERDICT_VIOLATION, "a left DEL without",
                 OP(3, a, "'CLIENT','PAUSE','700','WRITE'", 100, "'OK'") WRITE);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 OP(3, a, "'CLIENT','PAUSE','800','WRITE'", 100, "'OK'") WRITE);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WRITE "{'event':'stop','node':'a','start':900000,'end':9000000}\n");
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LOST(3, a, "'SHUTDOWN'", 900) WRITE);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 OP(3, a, "'MULTI'", 10, "'OK'")
                     OP(3, a, "'CLIENT','PAUSE','700','WRITE'", 11, "'QUEUED'")
                         OP(3, a, "'EXEC'", 900, "['OK']") WRITE);
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WRITE EVENT(partition, a, 900, ",'peer':'clients'"));
}

Test(ignored_command, a_reply_that_breaks_the_protocol_is_a_violation)
{
    assert_check(check, VERDICT_VIOLATION, "a broke the protocol",
                 EVENT(bad_reply, a, 5, ",'text':'a reply to no command'"));
}
