/* Searches in which some nodes run a real server. */
#include "tests/support/process.h"

SHELL_SUITE(peer_search);

static void describe_peer(const char *flags)
{
    write_file("peer.yaml", textf("name: altered\ncommand: %s {config} %s\n", real_redis(), flags));
}

Test(peer_search, gives_each_server_a_node_and_sends_only_what_both_have)
{
    describe_peer("--rename-command GETDEL \"\"");
    const char *output = shell_expecting(
        0, "lapse explore --peer peer.yaml --workload counter --seeds 1..2 --jobs 1");
    assert_contains(output, "only one of the two servers has them: ");
    assert_contains(output, " getdel ");
    assert_contains(output, "on lapse-server beside /");
}

/* Redis reaps with DEL, and lapse-server with UNLINK, so neither fails alone. */
Test(peer_search, finds_what_only_the_two_together_show_and_replays_it_from_any_folder)
{
    describe_peer("--rename-command UNLINK \"\"");
    shell_expecting(1, "lapse explore --peer peer.yaml --workload cache --seeds 1..12 --jobs 1 "
                       "--no-shrink --out out");
    shell_expecting(1, "cd out && lapse run seed-*.yaml --sim");
}

Test(peer_search, counts_the_peers_own_failures_as_known_but_no_forbidden_anomaly)
{
    /* It drops idle links sooner than the plan says. */
    describe_peer("--repl-timeout 1");
    assert_contains(shell_expecting(0, "lapse explore --peer peer.yaml --workload counter "
                                       "--seeds 1..3 --jobs 1"),
                    "No failure but the known ones");
    assert_contains(shell_expecting(1, textf("lapse explore --peer %s --workload register --forbid "
                                             "lost-write --seeds 1..5 --jobs 1 --no-shrink",
                                             real_redis())),
                    "failed: lost-write");
}

Test(peer_search, refuses_a_peer_that_it_cannot_use)
{
    assert_contains(shell_expecting(2, "lapse explore --peer ./absent"), "absent");
    assert_contains(shell_expecting(2, textf("lapse explore --peer %s -- true", real_redis())),
                    "no COMMAND");
}
