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

#define BY_TEXT "'EVAL','return redis.call(ARGV[1],KEYS[1])','1','k','incr'"
#define BY_NAME "'EVALSHA','2673dc91ae540aa65dedd262a952d5338e330b37','1','k','incr'"

Test(repeated_write, a_script_is_the_same_by_its_name_or_its_text)
{
    assert_check(check, VERDICT_ANOMALY, "from 1 into 2",
                 UNHEARD(BY_NAME) CLOSED(1, a, 11) AGAIN(1, BY_TEXT, "2"));
    assert_check(check, VERDICT_ANOMALY, "from 1 into 2",
                 UNHEARD(BY_TEXT) CLOSED(1, a, 11) AGAIN(1, BY_NAME, "2"));
    assert_check(check, VERDICT_ANOMALY, "from 1 into 2",
                 UNHEARD(BY_NAME)
                     CLOSED(1, a, 11) "{'client':1,'node':'a','connection':2,'command':[" BY_NAME
                                      "],'start':20000,'end':20100,'reply':{'error':'NOSCRIPT No "
                                      "matching script'}}\n" AGAIN(1, BY_TEXT, "2"));
}

#define XADD "'XADD','k','*','f','v'"
#define XADD_ONCE "'XADD','k','IDMP','p','m','*','f','v'"

Test(repeated_write, an_entry_is_added_twice_unless_the_stream_remembers_it)
{
    assert_check(check, VERDICT_ANOMALY, "adds two entries to key k",
                 UNHEARD(XADD) CLOSED(1, a, 11) AGAIN(1, XADD, "'30-0'"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 UNHEARD(XADD_ONCE) CLOSED(1, a, 11) AGAIN(1, XADD_ONCE, "'10-0'"));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LOST(1, a, XADD, 10) CLOSED(1, a, 11) AGAIN(1, XADD, "'30-0'"));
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
