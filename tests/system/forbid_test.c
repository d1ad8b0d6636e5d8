/* What makes a run pass or fail besides violations. */
#include "tests/support/shell.h"

SHELL_SUITE(forbid);

/* b hides both keys early, and nothing else goes wrong. */
#define EARLY                                                                                      \
    "nodes: {a: {}, b: {replicaof: a, clock: +1m}}\n"                                              \
    "steps:\n"                                                                                     \
    "  - {at: a, send: SET user:1 v PX 5000}\n"                                                    \
    "  - sync: [b]\n"                                                                              \
    "  - {at: b, send: GET user:1}\n"

Test(forbid, a_scenario_says_which_anomalies_must_and_must_not_occur)
{
    static const struct {
        const char *rules;
        const char *options;
        int status;
        const char *output;
    } cases[] = {
        {"", "", 0, "pass, showing early-expiry"},
        {"forbid: [double-lock]", "", 0, "pass, showing early-expiry"},
        {"forbid: [Early-Expiry]", "", 1, "early-expiry is forbidden, and it occurred: "},
        {"forbid: all", "", 1, "FAIL: early-expiry"},
        {"anomalies: []", "", 1, "FAIL: early-expiry"},
        {"anomalies: [early-expiry]\nforbid: all", "", 0, "pass"},
        {"anomalies: [early-expiry: 'user:1']", "", 0, "pass"},
        {"anomalies: {early-expiry: 'user:*'}", "", 0, "pass"},
        {"anomalies: [early-expiry: other]", "", 1, "early-expiry on key other, which did not"},
        {"anomalies: [early-expiry]", "--forbid all", 1, "early-expiry is forbidden"},
        {"anomalies: [double-lock]", "--forbid double-lock", 0, "pass"},
        {"", "--forbid 'stuck, early-expiry' --forbid late-read", 1, "FAIL: early-expiry"},
        {"anomalies: [stuck]\nforbid: [stuck]", "", 2, "s.yaml:7: stuck cannot be both"},
        {"forbid: [duble-lock]", "", 2, "did you mean 'double-lock'?"},
        {"forbid:", "", 2, "'forbid' expects all, or a list"},
        {"", "--forbid duble-lock", 2, "--forbid: unknown check 'duble-lock'"},
        {"", "--forbid ''", 2, "--forbid"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("s.yaml", textf(EARLY "%s\n", cases[i].rules));
        const char *command = textf("lapse run s.yaml --sim %s", cases[i].options);
        assert_contains(shell_expecting(cases[i].status, command), cases[i].output);
    }
}

Test(forbid, a_forbidden_anomaly_fails_in_every_file_and_when_checked_again)
{
    shell_expecting(1, "lapse run lock-fast-clock --sim --forbid double-lock --out out");
    assert_contains(shell_expecting(0, "cat out/result.json"), "\"status\": \"fail\"");
    assert_contains(shell_expecting(0, "cat out/result.json"), "--seed 1 --forbid double-lock");
    assert_contains(shell_expecting(0, "cat out/junit.xml"),
                    "name=\"double-lock\"><failure message=\"double-lock is forbidden");
    shell_expecting(0, "lapse check out/history.jsonl");
    assert_contains(shell_expecting(1, "lapse check out/history.jsonl --forbid double-lock"),
                    "double-lock is forbidden, and it occurred: alice and bob both held");
}

Test(forbid, lease_patterns_are_saved_in_the_history)
{
    write_file("s.yaml", EARLY "leases: ['lock:*']\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim --out 1 && head -1 1/history.jsonl"),
                    "\"leases\": [\"lock:*\"]");
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim --out 2 --leases x --leases 'y*' && "
                                       "head -1 2/history.jsonl"),
                    "\"leases\": [\"x\", \"y*\"]");
}

Test(forbid, a_search_shrinks_a_forbidden_anomaly_to_a_scenario_that_forbids_it)
{
    assert_contains(shell_expecting(1, "lapse explore --forbid early-expiry --jobs 1 --out out"),
                    "early-expiry");
    assert_contains(shell_expecting(1, "lapse run out/*.yaml --sim"), "early-expiry is forbidden");
}

Test(forbid, a_history_with_nothing_to_judge_is_inconclusive)
{
    write_file("h.jsonl", "{\"lapse_history\": 1}\n");
    assert_contains(shell_expecting(3, "lapse check h.jsonl --out out"),
                    "Nothing in the history could be judged.");
    assert_contains(shell_expecting(0, "cat out/result.json"), "\"status\": \"inconclusive\"");
    assert_contains(shell_expecting(0, "cat out/junit.xml"), "name=\"unjudged\"><error");
}

Test(forbid, junit_tells_servers_apart_and_keeps_line_feeds)
{
    write_file("s.yaml", "nodes: {a: {}}\nsteps: [{at: a, send: GET k, expect: v}]\n");
    shell_expecting(
        1, textf("lapse run s.yaml --server lapse-server --server %s --out out", real_redis()));
    const char *xml = shell_expecting(0, "cat out/s/*/junit.xml");
    assert_contains(xml, "classname=\"s on lapse-server\" name=\"steps\"");
    assert_contains(xml, "redis-server\" name=\"steps\"");
    assert_contains(xml, "GET k&#10;  expected: v");
}
