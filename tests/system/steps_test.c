/* The steps that wait for messages and replace primaries. */
#include "tests/support/shell.h"

SHELL_SUITE(steps);

#define TRIO "nodes: {a: {}, b: {replicaof: a}, c: {replicaof: a}}\nsteps:\n"

Test(steps, a_failover_picks_the_replica_that_is_furthest_on_and_repoints_the_rest)
{
    write_file("s.yaml", TRIO "  - partition: [a, b]\n"
                              "  - {at: a, send: SET k v}\n  - sync: [c]\n"
                              "  - failover: all\n  - heal: all\n  - start: a\n  - sync: all\n"
                              "  - {at: c, info: connected_slaves, expect: 2}\n"
                              "  - {at: b, send: GET k, expect: v}\nanomalies: []\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim"), "c took over from a");
}

Test(steps, a_planned_failover_waits_for_what_is_in_flight)
{
    write_file("s.yaml", TRIO "  - link: {from: a, to: b, delay: 1s}\n"
                              "  - {at: a, send: SET k v}\n  - {failover: b, planned: true}\n"
                              "  - {at: b, send: GET k, expect: v}\n  - sync: all\n"
                              "  - {at: b, info: connected_slaves, expect: 2}\nanomalies: []\n");
    shell_expecting(0, "lapse run s.yaml --sim");
    assert_contains(shell_expecting(0, "lapse up --replicas 1 -- lapse failover --planned"),
                    "b took over from a");
}

Test(steps, receive_takes_replies_and_messages_in_order_and_fails_on_silence)
{
    write_file("s.yaml", TRIO "  - {at: a, client: w, send: BLPOP jobs 0, wait: false}\n"
                              "  - {at: a, client: w, send: SUBSCRIBE news, wait: false}\n"
                              "  - {at: a, send: RPUSH jobs x}\n"
                              "  - {at: a, client: w, receive: [jobs, x]}\n"
                              "  - {at: a, client: w, receive: [subscribe, news, 1]}\n"
                              "  - {at: a, send: PUBLISH news hello}\n"
                              "  - {at: a, client: w, receive: [message, news, hello]}\n"
                              "  - {at: a, client: w, receive: more, within: 1s}\n");
    assert_contains(shell_expecting(1, "lapse run s.yaml --sim --out out"),
                    "s.yaml:10: a (w)> (receives)\n  expected: more within 1 s");
    shell_expecting(0, "grep '\"message\", \"news\", \"hello\"' out/history.jsonl");
}
