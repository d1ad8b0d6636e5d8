/* Real Sentinels, over lapse-server and over real servers. */
#include "tests/support/shell.h"

SHELL_SUITE(sentinels);

static const char *refusal_of(const char *yaml)
{
    write_file("s.yaml", textf("nodes: {a: {}, b: {replicaof: a}}\n%s", yaml));
    return shell_expecting(2, "lapse run s.yaml --sim");
}

Test(sentinels, refuse_what_cannot_work)
{
    assert_contains(refusal_of("sentinels: 3\nconfig: {sentinel-quorum: 4}\nsteps: []"),
                    "s.yaml:3: a quorum of 4 can never be met by 3 Sentinels");
    assert_contains(refusal_of("config: {sentinel-quorum: 1}\nsteps: []"), "there are none");
    assert_contains(refusal_of("sentinels: 1\nconfig: {sentinel-down-after: 1}\nsteps: []"),
                    "down-after-milliseconds");
    assert_contains(refusal_of("sentinels: {a: {}}\nsteps: []"), "a is the name of a Sentinel");
    assert_contains(refusal_of("sentinels: 1\nsteps: [{promote: s1}]"), "holds no data");
    assert_contains(refusal_of("sentinels: {s: {server: lapse-server}}\nsteps: []"),
                    "cannot be a Sentinel");
    assert_contains(refusal_of("sentinels: 1\nsteps: [{partition: [[a, s1], [s1, b]]}]"),
                    "has s1 in two groups");
    assert_contains(refusal_of("steps: [{partition: [[a, b]]}]"), "groups as in");
}

Test(sentinels, split_brain_is_explained_counted_and_repeatable)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        /* Redis 6.2 fails the scenario, as it streams relative TTLs. */
        if (strstr(shell_expecting(0, textf("%s --version", real_server(i))), " v=6.") != NULL) {
            continue;
        }
        const char *command =
            textf("lapse run sentinel-split-brain --sim --server %s", real_server(i));
        const char *output = shell_expecting(0, textf("%s --out one", command));
        assert_contains(output, "because s2 and s3 promoted b without it; a took writes for ");
        assert_contains(output, " s on the minority side.");
        shell_expecting(
            0, "jq -e '[.variants[].writes] | .[0].lost > 2 * .[1].lost and .[1].lost > 0 and "
               ".[0].unavailable_us == 0 and .[1].unavailable_us > 2e6' one/result.json");
        shell_expecting(
            0, textf("%s --out two && cmp one/variant-1/history.jsonl two/variant-1/history.jsonl",
                     command));
        assert_contains(shell_expecting(0, "lapse check one/variant-1/history.jsonl"),
                        "s2 and s3 promoted b");
    }
}

Test(sentinels, meet_faults_and_remember_through_a_restart)
{
    write_file("s.yaml", "nodes: {a: {}, b: {replicaof: a}}\n"
                         "sentinels: {x: {config: {sentinel-down-after-milliseconds: 1500}}, y: "
                         "{clock: -1h}, z: {}}\n"
                         "steps:\n"
                         "  - {at: x, send: SENTINEL MASTER lapse, expect: {contains: 1500}}\n"
                         "  - pause: y\n  - link: {from: z, to: x, stall: true}\n  - link: {from: "
                         "x, to: z, stall: true}\n  - kill: a\n"
                         "  - sleep: 20s\n  - {at: b, info: role, expect: slave}\n"
                         "  - heal: all\n  - {at: b, info: role, expect: master, within: 60s}\n"
                         "  - sleep: 5s\n  - kill: x\n  - partition: x\n  - start: x\n"
                         "  - {at: x, send: SENTINEL REPLICAS lapse, expect: {not: []}}\n"
                         "  - {at: x, info: master0.status, expect: ok}\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim"), "x and z promoted b");
}

Test(sentinels, lead_redis_py_through_the_wire)
{
    const char *output = shell_expecting(
        0, "lapse up --sentinels 3 --replicas 1 --out out -- /usr/bin/python3 -B -m pytest -q -p "
           "no:cacheprovider \"$PROJECT\"/tests/interop/test_sentinel.py");
    assert_contains(output, "both held key lease");
    assert_contains(output, "on the minority side");
    shell_expecting(0, "jq -e '.unjudged == {} and .writes.lost == 1' out/result.json");
}
