/* The bound on replies to writes. Those to reads are in script/limits_test.c. */
#include "tests/support/rig.h"

static void begin(void)
{
    rig_begin();
    rig_start(A, "--proto-max-bulk-len 1mb");
}

TestSuite(reply, .init = begin, .fini = rig_end);

#define RAN_ANYWAY "-ERR the command ran, but its reply would be longer"

static const char *repeated(const char *word, int times)
{
    const char *words = "";
    while (times-- > 0) {
        words = textf("%s %s", words, word);
    }
    return words;
}

Test(reply, sort_does_not_multiply_a_value_without_bound)
{
    expect(on(A), "SETRANGE big:1 100000 x", "100001");
    expect(on(A), textf("RPUSH list %s", repeated("1", 100)), "100");
    expect(on(A), "SET target old", "OK");
    expect_start(on(A), "SORT list GET big:*", "-ERR the result of SORT exceeds");
    expect_start(on(A), "SORT list GET big:* STORE target", "-ERR the result of SORT exceeds");
    expect(on(A), "GET target", "old");
    expect(on(A), "SORT list LIMIT 0 5 GET big:* STORE target", "5");
}

Test(reply, a_write_that_repeats_a_value_stands_without_its_reply)
{
    rig_start(B, "--proto-max-bulk-len 1mb --replicaof " AT_A);
    expect(on(A), textf("HSET h f %0100000d", 1), "1");
    expect(on(A), textf("XADD x 1 f %0100000d", 1), "1-0");
    expect(on(A), "XGROUP CREATE x g $", "OK");
    rig_sync(B, A);
    expect_start(on(A), textf("HGETEX h EX 100 FIELDS 100 %s", repeated("f", 100)), RAN_ANYWAY);
    expect(on(A), "HTTL h FIELDS 1 f", "[100]");
    expect_start(on(A), textf("XCLAIM x g ann 0 %s FORCE", repeated("1", 100)), RAN_ANYWAY);
    rig_sync(B, A);
    cr_assert(rig_same_data(A, B));
    expect_info(A, "sync_full", "1");
}

Test(reply, the_writes_of_a_transaction_share_one_bound)
{
    expect(on(A), textf("SET big:1 %0100000d", 1), "OK");
    expect(on(A), "RPUSH list 1 1 1 1 1", "5");
    expect(on(A), "MULTI", "OK");
    for (int i = 0; i < 100; i++) {
        expect(on(A), i % 2 ? "GETEX big:1" : "SORT list GET big:*", "QUEUED");
    }
    const char *reply = ask(on(A), "EXEC");
    cr_assert_lt(strlen(reply), 5 * MIB);
    assert_contains(reply, RAN_ANYWAY);
}

Test(reply, what_a_write_removes_is_given_whole)
{
    static const char *const cases[][2] = {
        {"'rpush', 'k', big", "LPOP k 9"},
        {"'rpush', 'k', big", "LMPOP 1 k RIGHT COUNT 9"},
        {"'sadd', 'k', big", "SPOP k 9"},
        {"'zadd', 'k', i, big", "ZPOPMIN k 9"},
        {"'hset', 'k', i, big", "HGETDEL k FIELDS 6 1 2 3 4 5 6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(
            on(A),
            textf("EVAL \"for i = 1, 6 do local big = ('x'):rep(1e6) .. i redis.call(%s) end\" 0",
                  cases[i][0]),
            "nil");
        cr_assert_gt(strlen(ask(on(A), cases[i][1])), 6000000, "%s", cases[i][1]);
        expect(on(A), "EXISTS k", "0");
    }
}
