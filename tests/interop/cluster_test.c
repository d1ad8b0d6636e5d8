/* Clusters of real servers. */
#include "tests/support/shell.h"

SHELL_SUITE(clusters);

#define THREE_SHARDS                                                                               \
    "topology: cluster\nnodes: {a: {}, b: {}, c: {}, d: {replicaof: a}, e: {replicaof: b}}\n"

static const char *refusal_of(const char *yaml)
{
    write_file("s.yaml", yaml);
    return shell_expecting(2, textf("lapse run s.yaml --server %s", real_redis()));
}

Test(clusters, refuse_what_cannot_work)
{
    const char *advice = "with Redis 7.0 or later, or Valkey";
    assert_contains(shell_expecting(2, "lapse run cluster-lease-moves"),
                    "--server and Redis 7.0 or later");
    assert_contains(shell_expecting(2, "lapse up --shards 3"), "--server and Redis 7.0 or later");
    assert_contains(shell_expecting(2, "lapse explore --topology cluster"), advice);
    assert_contains(shell_expecting(2, "lapse up --shards 3 --sentinels 3"),
                    "leave out the Sentinels");
    assert_contains(
        refusal_of(
            "topology: cluster\nnodes: {a: {}, b: {replicaof: a}, c: {replicaof: b}}\nsteps: []"),
        "make it follow a primary");
    assert_contains(refusal_of(THREE_SHARDS "steps: [{promote: d}]"), "use 'failover'");
    assert_contains(refusal_of(THREE_SHARDS "config: {cluster-port: 1}\nsteps: []"),
                    "cannot be set");
    assert_contains(refusal_of("nodes: {a: {}}\nsteps: [{move_slot: {key: k, to: a}}]"),
                    "add 'topology: cluster'");
}

Test(clusters, scenarios_pass_and_repeat)
{
    const char *command = textf("lapse run cluster-minority-shard cluster-lease-moves "
                                "cluster-expiry-mid-move --sim --server %s",
                                real_redis());
    shell_expecting(0, textf("%s --out one && %s --out two", command, command));
    shell_expecting(
        0, "cd one && for file in */*/history.jsonl; do cmp $file ../two/$file || exit; done");
    shell_expecting(0, "jq -e '[.variants[].writes.lost] | .[0] > 2 * .[1] and .[1] > 0' "
                       "one/cluster-minority-shard/result.json");
    shell_expecting(0, "grep -q 'a took writes for .* on the minority side' "
                       "one/cluster-minority-shard/result.json");
    shell_expecting(0, "jq -e '[.variants[].checks.\"double-lock\".verdict] == [\"pass\", "
                       "\"anomaly\"]' one/cluster-lease-moves/result.json");
}

Test(clusters, clients_follow_moves_and_failovers)
{
    write_file("s.yaml",
               THREE_SHARDS "steps:\n"
                            "  - move_slot: {key: '{b}', to: c, finish: false}\n"
                            "  - fill: {at: a, keys: 300, prefix: '{b}'}\n"
                            "  - {at: c, send: DBSIZE, expect: 300}\n"
                            "  - {move_slot: {key: '{b}', to: b}, may_fail: true}\n"
                            "  - move_slot: {key: '{b}', to: c}\n"
                            "  - move_slot: {slot: 3300, to: e}\n"
                            "  - {at: b, send: DBSIZE, expect: 300}\n"
                            "  - workload: {kind: mixed, for: 4s, rate: 50}\n"
                            "  - workload: {kind: lock, for: 4s, rate: 50}\n"
                            "  - sleep: 1s\n  - move_slot: {key: '{mixed}', to: c, finish: false}\n"
                            "  - sleep: 1s\n  - move_slot: {key: '{mixed}', to: c}\n"
                            "  - {failover: d, planned: true}\n  - sleep: 3s\n  - sync: all\n"
                            "  - failover: e\n  - start: b\n  - sync: all\n"
                            "  - {at: b, info: role, expect: slave}\n  - failover: all\n  - {at: "
                            "a, info: role, expect: master}\n"
                            "forbid: [lost-write, double-lock]\n");
    const char *output =
        shell_expecting(0, textf("lapse run s.yaml --sim --server %s --out out", real_redis()));
    assert_contains(output, "finish that move first");
    shell_expecting(0,
                    "grep -q ASKING out/history.jsonl && grep -q RESTORE-ASKING out/history.jsonl");
}

Test(clusters, blame_a_stale_copy_on_the_promotion)
{
    write_file("s.yaml", THREE_SHARDS
               "steps:\n"
               "  - {at: a, send: 'MSET {b}gone v {b}kept v'}\n  - sync: all\n"
               "  - link: {from: a, to: d, stall: true}\n  - move_slot: {key: '{b}', to: b}\n"
               "  - sleep: 1s\n  - failover: d\n  - heal: all\n  - start: a\n  - sync: all\n"
               "  - {at: b, send: 'DEL {b}gone'}\n  - move_slot: {key: '{b}', to: d}\n"
               "  - {at: d, send: 'GET {b}gone', expect: v}\n");
    const char *output =
        shell_expecting(0, textf("lapse run s.yaml --sim --server %s", real_redis()));
    assert_contains(output, "after it was deleted, because d was promoted");
    cr_assert_null(strstr(output, "write to key {b}kept"));
}

/* ASKING without an ASK would read or write a second copy of a key that has not moved. */
Test(clusters, clients_redirect_only_what_was_turned_away)
{
    write_file("s.yaml", "topology: cluster\nnodes: {a: {}, b: {}}\nsteps:\n"
                         "  - move_slot: {key: '{any}', to: a}\n"
                         "  - workload: {kind: any, for: 4s, rate: 300, keys: 30, ttl: 1m}\n"
                         "  - sleep: 1s\n  - move_slot: {key: '{any}', to: b, finish: false}\n");
    shell_expecting(0, textf("lapse run s.yaml --sim --server %s --out out", real_redis()));
    shell_expecting(0, "asks=$(grep -c '\"ASK ' out/history.jsonl) && "
                       "test $(grep -c '\"ASKING\"' out/history.jsonl) -le $asks");
}

Test(clusters, and_sentinels_are_searched)
{
    shell_expecting(0, textf("for topology in cluster sentinel; do lapse explore --topology "
                             "$topology --workload register --seeds 1 --server %s || exit; done",
                             real_redis()));
}

Test(clusters, lead_redis_py_through_the_wire)
{
    shell_expecting(
        0, textf("lapse up --shards 2 --server %s --out out -- /usr/bin/python3 -B -m pytest -q -p "
                 "no:cacheprovider \"$PROJECT\"/tests/interop/test_cluster.py",
                 real_redis()));
    shell_expecting(0, "jq -e '.verdict == \"pass\" and .judged >= 5' out/result.json");
    shell_expecting(0, "! grep -E '[0-9a-f]{32}\",\"KEYS' out/history.jsonl");
}
