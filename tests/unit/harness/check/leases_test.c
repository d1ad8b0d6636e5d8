#include "tests/unit/harness/check/histories.h"

#define FAILED_OVER EVENT(kill, a, 500, "") EVENT(promote, b, 600, "")
#define SCRIPT(client, node, time, text, reply)                                                    \
    OP(client, node, "'EVAL','" text "','1','k','t" #client "'", time, reply)
#define IF_MINE(command)                                                                           \
    "if redis.call([[get]],KEYS[1]) == ARGV[1] then return redis.call(" command ") end return 0"
#define RELEASE(client, node, time, reply)                                                         \
    SCRIPT(client, node, time, IF_MINE("[[del]],KEYS[1]"), reply)
#define EXTEND(client, node, time)                                                                 \
    SCRIPT(client, node, time, IF_MINE("[[pexpire]],KEYS[1],9000"), "1")

static void assert_overlap(int64_t start_ms, int64_t end_ms, const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    const struct check_result *result = &judgement.checks[CHECK_DOUBLE_LOCK];
    cr_assert_eq(result->anomalies, 1, "%zu in:\n%s", result->anomalies, lines);
    cr_assert_eq(result->findings.items[0].start / 1000, start_ms);
    cr_assert_leq(labs(result->findings.items[0].end / 1000 - end_ms), 1, "%ld",
                  result->findings.items[0].end);
    judgement_free(&judgement);
}

Test(leases, overlap_until_the_first_deadline_or_release)
{
    assert_overlap(1000, 4010, PAIR LOCK(1, a, 10) FAILED_OVER LOCK(2, b, 1000));
    assert_overlap(1000, 2000,
                   PAIR LOCK(1, a, 10) FAILED_OVER LOCK(2, b, 1000) RELEASE(1, b, 2000, "0"));
    assert_overlap(1000, 3000,
                   PAIR LOCK(1, a, 10) FAILED_OVER LOCK(2, b, 1000) RELEASE(2, b, 3000, "1"));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 PAIR LOCK(1, a, 10) FAILED_OVER RELEASE(1, b, 900, "0") LOCK(2, b, 1000));
}

Test(leases, last_as_long_as_their_extensions)
{
    assert_overlap(6000, 9100, PAIR LOCK(1, a, 10) EXTEND(1, a, 100) FAILED_OVER LOCK(2, b, 6000));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 PAIR LOCK(1, a, 10) FAILED_OVER LOCK(2, b, 6000));
}

#define REENTRANT                                                                                  \
    "if redis.call([[exists]],KEYS[1]) == 1 and redis.call([[hexists]],KEYS[1],ARGV[1]) == 0 "     \
    "then return 0 end "                                                                           \
    "redis.call([[hincrby]],KEYS[1],ARGV[1],1) return redis.call([[pexpire]],KEYS[1],4000)"
#define LIMITER                                                                                    \
    "local n = redis.call([[incr]],KEYS[1]) if n == 1 then redis.call([[pexpire]],KEYS[1],4000) "  \
    "end return n"

Test(leases, may_be_kept_in_a_hash)
{
    assert_overlap(1000, 4010,
                   PAIR SCRIPT(1, a, 10, REENTRANT, "1")
                       FAILED_OVER SCRIPT(2, b, 1000, REENTRANT, "1"));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_NOT_EXERCISED, NULL,
                 SCRIPT(1, a, 10, REENTRANT, "1") SCRIPT(1, a, 20, REENTRANT, "1"));
}

Test(leases, are_not_rate_limiters)
{
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_NOT_EXERCISED, NULL,
                 PAIR SCRIPT(1, a, 10, LIMITER, "1") FAILED_OVER SCRIPT(2, b, 1000, LIMITER, "1"));
}

#define REFUSED(client, node, start)                                                               \
    OP(client, node, "'SET','k','t" #client "','NX','PX','4000'", start, "null")
#define TWO_OF_THREE EVENT(start, b, 1, "") LOCK(1, a, 10) LOCK(1, b, 11)

Test(leases, on_independent_primaries_belong_to_the_majority)
{
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL, TWO_OF_THREE LOCK(1, c, 12));
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_PASS, NULL,
                 TWO_OF_THREE REFUSED(2, b, 20) LOCK(2, c, 21));
    assert_overlap(1001, 4010,
                   TWO_OF_THREE EVENT(kill, b, 500, "") EVENT(start, b, 600, "") LOCK(2, b, 1000)
                       LOCK(2, c, 1001));
}

Test(leases, are_not_extended_by_a_pexpire_that_met_the_next_holders_key)
{
    assert_check(CHECK_DOUBLE_LOCK, VERDICT_ANOMALY, "for 2.01 s",
                 LOCK(1, a, 10) EVENT(clock, a, 1000, ",'offset_us':9000000") LOCK(2, a, 2000)
                     OP(1, a, "'PEXPIRE','k','4000'", 3000, "1"));
}
