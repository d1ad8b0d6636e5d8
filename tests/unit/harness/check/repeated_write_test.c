#include "tests/unit/harness/check/histories.h"

#define UNHEARD(command)                                                                           \
    "{'client':1,'node':'a','command':[" command "],'start':10000,'end':10100}\n"
#define AGAIN(client, command, reply)                                                              \
    "{'client':" #client ",'node':'a','connection':2,'command':[" command                          \
    "],'start':30000,'end':30100,'reply':" reply "}\n"
#define INCR "'INCR','k'"

static const enum check_id check = CHECK_REPEATED_WRITE;

Test(repeated_write, a_retry_that_adds_again_is_an_anomaly_that_names_both)
{
    const char *lines = UNHEARD(INCR) CLOSED(1, a, 11) AGAIN(1, INCR, "2");
    assert_check(check, VERDICT_ANOMALY, "turns key k from 1 into 2", lines);
    struct judgement judgement = judge_lines(lines, NULL);
    cr_assert_eq(judgement.checks[check].findings.items[0].operation_count, 2);
    judgement_free(&judgement);
}

Test(repeated_write, a_write_without_an_end_counts_only_if_it_shows)
{
    assert_check(check, VERDICT_ANOMALY, "twice",
                 LOST(1, a, INCR, 10) CLOSED(1, a, 11) AGAIN(1, INCR, "2"));
    assert_check(check, VERDICT_PASS, NULL,
                 LOST(1, a, INCR, 10) CLOSED(1, a, 11) AGAIN(1, INCR, "1"));
}

Test(repeated_write, a_retry_that_changes_nothing_more_passes)
{
    assert_check(check, VERDICT_PASS, NULL,
                 UNHEARD("'SET','k','v','PX','500'") CLOSED(1, a, 11)
                     AGAIN(1, "'SET','k','v','PX','500'", "'OK'"));
    assert_check(check, VERDICT_PASS, NULL,
                 UNHEARD("'SADD','k','m'") CLOSED(1, a, 11) AGAIN(1, "'SADD','k','m'", "0"));
}

Test(repeated_write, another_client_or_a_reply_that_was_only_not_recorded_is_no_retry)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 UNHEARD(INCR) CLOSED(1, a, 11) AGAIN(2, INCR, "2"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 UNHEARD(INCR) OP(1, a, "'PING'", 11, "'PONG'") CLOSED(1, a, 12)
                     AGAIN(1, INCR, "2"));
}
