#include "tests/support/shell.h"

SHELL_SUITE(run);

#define PAIR "nodes:\n  a: {}\n  b: {replicaof: a}\n"
/* The nodes' config files lie under the test's own folder. */
#define NO_NODE_RUNS "! grep -qsa \"$PWD/[l]apse-nodes\" /proc/[0-9]*/cmdline"

Test(run, the_demo_names_the_clock_and_leaves_its_files)
{
    const char *output = shell_expecting(0, "lapse run demo --out 'my run'");
    assert_contains(output, "alice and bob both held key lock for");
    assert_contains(output, "because b's clock was set 60 s fast");
    shell_expecting(
        0, "cd 'my run' && ls history.jsonl result.json junit.xml report.html a.log b.log c.log");
    assert_contains(shell_expecting(0, "lapse check 'my run/history.jsonl'"), "Verdict: anomaly");
    shell_expecting(0, NO_NODE_RUNS " && ! ls -d lapse-nodes-*");
}

Test(run, the_library_passes_in_the_simulator)
{
    const char *table = shell_expecting(0, "lapse run all --sim --scale 0.01");
    size_t passes = 0;
    for (const char *at = table; (at = strstr(at + 1, "  pass")) != NULL;) {
        passes++;
    }
    cr_assert_geq(passes, 40, "%s", table);
}

Test(run, a_table_names_the_lack_behind_each_skipped_scenario)
{
    write_file("bare.yaml", "name: Bare\ncommand: lapse-server {config}\n"
                            "lacks: {commands: ['*'], info: ['*']}\n");
    assert_contains(shell_expecting(0, "lapse run all --server bare.yaml | tee table"),
                    "n/a: needs the simulator");
    shell_expecting(1, "grep 'n/a *$' table");
}

Test(run, every_kind_of_fault_works_on_processes)
{
    write_file("faults.yaml",
               PAIR "config: {save: 3600 1}\n"
                    "steps:\n"
                    "  - {at: a, send: SET k v EX 100, expect: OK}\n"
                    "  - pause: b\n  - resume: b\n"
                    "  - link: {from: a, to: b, delay: 10ms}\n  - heal: all\n"
                    "  - stop: a\n  - start: a\n  - sync: [b]\n"
                    "  - clock: {a: {offset: +50s, drift: 2%}}\n"
                    "  - {at: a, send: TTL k, expect: {min: 1, max: 50}}\n"
                    "  - exec: lapse promote b && redis-cli -u $LAPSE_NODE_B set x y\n"
                    "  - follow: {a: b}\n"
                    "  - {at: a, send: GET x, expect: y, within: 60s}\n");
    shell_expecting(0, "lapse run faults.yaml");
}

Test(run, a_failed_step_shows_its_place_what_was_expected_and_what_came)
{
    write_file("wrong.yaml",
               PAIR "steps:\n  - {at: a, send: SET k v}\n  - {at: a, send: GET k, expect: w}\n");
    assert_contains(shell_expecting(1, "lapse run wrong.yaml"),
                    "wrong.yaml:6: a> GET k\n  expected: w\n  got:      v");
    write_file("tame.yaml", PAIR "steps: [sleep: 1s]\nanomalies: [double-lock]\n");
    assert_contains(shell_expecting(1, "lapse run tame.yaml --sim"),
                    "double-lock, which did not occur");
}

Test(run, bad_input_is_refused_before_anything_starts)
{
    static const char *const cases[][2] = {
        {PAIR "steps:\n  - partiton: [a, b]\n",
         "bad.yaml:5: unknown key 'partiton'; did you mean 'partition'?"},
        {PAIR "steps:\n  - kill: c\n", "bad.yaml:5:"},
        {PAIR "steps:\n  - sleep: 5\n", "bad.yaml:5:"},
        {PAIR "config: {maxmemroy: 1}\nsteps: []\n",
         "bad.yaml:4: unknown directive 'maxmemroy'; did you mean 'maxmemory'?"},
        {PAIR "config: {hz: often}\nsteps: []\n", "bad.yaml:4: hz:"},
        {PAIR "steps:\n  - power_loss: a\n",
         "bad.yaml:5: 'power_loss' works only in the simulator"},
        {PAIR "steps: []\nsteps: []\n", "bad.yaml:5:"},
        {"nodes:\n  a: {server: no-such-server}\nsteps: []\n",
         "bad.yaml:2: cannot run no-such-server"},
        {"nodes:\n  a: {rdb: none.rdb}\nsteps: []\n", "bad.yaml:2: cannot read none.rdb"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("bad.yaml", cases[i][0]);
        assert_contains(shell_expecting(2, "lapse run bad.yaml --out out"), cases[i][1]);
        shell_expecting(0, "! test -e out");
    }
    assert_contains(shell_expecting(2, "lapse run dmeo"), "did you mean 'demo'?");
    assert_contains(shell_expecting(2, "lapse run demo --server ./missing"),
                    "cannot run ./missing");
    assert_contains(shell_expecting(2, "head -c 2000000 /dev/zero >big.yaml; lapse run big.yaml"),
                    "too large");
    assert_contains(
        shell_expecting(2,
                        "head -c 100000 /dev/zero | tr '\\0' '[' >deep.yaml; lapse run deep.yaml"),
        "deep.yaml:1");
}

Test(run, a_scenario_as_people_save_it_gives_the_same_history)
{
    write_file(
        "clean.yaml",
        PAIR "steps:\n  - {at: a, send: SET clé v PX 1000}\n  - sleep: 90m\n  - clock: {b: +5s}\n");
    write_file("my file.yaml",
               "\xef\xbb\xbfNodes:\r\n  a: {}\r\n  b: {ReplicaOf: A}\t# note\r\nsteps:\r\n"
               "  - {AT: a, send: SET clé v PX 1000}\r\n  - Sleep: 1.5h\r\n  - clock: {b: 5 s}");
    shell_expecting(
        0, "lapse run clean.yaml --sim --out 1 && lapse run 'my file.yaml' --sim --out 2 && "
           "cmp 1/history.jsonl 2/history.jsonl");
}

Test(run, a_seed_gives_the_same_bytes_in_any_process_and_another_seed_does_not)
{
    shell_expecting(0,
                    "for run in 7:x 7:y 8:z; do "
                    "lapse run workloads-through-failover --sim --seed ${run%:*} --out ${run#*:} "
                    "|| exit; done; "
                    "cmp x/history.jsonl y/history.jsonl && ! cmp x/history.jsonl z/history.jsonl");
}

Test(run, no_node_outlives_it_however_it_ends)
{
    write_file("long.yaml", PAIR "steps:\n  - pause: b\n  - exec: touch running; sleep 600\n");
    static const char *const signals[] = {"TERM", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        shell_expecting(0, "rm -f running; lapse run long.yaml >out 2>&1 & echo $! >id");
        shell_await("test -e running");
        shell_expecting(1, NO_NODE_RUNS);
        shell_expecting(0, textf("kill -%s $(cat id)", signals[i]));
        shell_await(NO_NODE_RUNS);
    }
}

Test(run, a_node_that_dies_or_cannot_start_is_reported_with_its_log)
{
    write_file("dies.yaml",
               PAIR "steps:\n  - exec: redis-cli -u $LAPSE_NODE_B shutdown nosave; sleep 600\n");
    const char *output = shell_expecting(1, "lapse run dies.yaml");
    assert_contains(output, "b exited with status 0, though nobody asked it to");
    assert_contains(output, "Shutting down");
    write_file("junk.rdb", "REDIS0009?");
    write_file("junk.yaml", "nodes:\n  a: {rdb: junk.rdb}\nsteps: []\n");
    assert_contains(shell_expecting(2, "lapse run junk.yaml"), "dump.rdb: at offset");
}

Test(run, a_node_starts_from_the_users_rdb)
{
    write_file(
        "own.yaml",
        "nodes:\n  a: {rdb: data/own.rdb}\nsteps:\n  - {at: a, send: DBSIZE, expect: {min: 3}}\n");
    shell_expecting(0,
                    "mkdir data elsewhere && cp "
                    "\"$PROJECT\"/tests/fixtures/persistence/basic-redis-8.8.rdb data/own.rdb && "
                    "cd elsewhere && lapse run ../own.yaml && lapse run ../own.yaml --sim");
}

Test(run, a_dump_is_loaded_at_its_own_date_or_at_the_one_given)
{
    write_file("save.yaml",
               "date: 2031-03-01 03:00:00.5+01:00\nnodes: {a: {}}\nsteps:\n"
               "  - {at: a, send: SET k v EXAT 1930183200}\n"
               "  - {at: a, send: TTL k, expect: {min: 86300, max: 86400}}\n"
               "  - {at: a, send: SAVE}\n  - exec: cp $LAPSE_DIR_A/dump.rdb day.rdb\n");
    write_file("load.yaml", "nodes: {a: {rdb: day.rdb}}\n"
                            "steps: [{at: a, send: TTL k, expect: {min: 86300, max: 86400}}]\n");
    shell_expecting(0, "lapse run save.yaml && lapse run load.yaml --sim");
    assert_contains(shell_expecting(1, "lapse run load.yaml --sim --date 2031-03-02"),
                    "got:      7200");
    assert_contains(shell_expecting(2, "lapse run load.yaml --date 2031-02-30"), "--date takes");
    assert_contains(shell_expecting(2, "lapse run load.yaml --date 2031-03-01T02:00:00"),
                    "time zone");
    shell_expecting(0, "printf 'REDIS0004\\374\\1\\1\\1\\1\\1\\1\\0\\0\\0\\1k\\1v\\377' >day.rdb");
    assert_contains(shell_expecting(2, "lapse run load.yaml --sim"),
                    "does not say when it was saved");
}

Test(run, variants_are_compared_side_by_side)
{
    const char *output = shell_expecting(0, "lapse run sparse-expiry --sim --scale 1% --out out");
    static const char *const parts[] = {"Comparison", "Dead keys, peak", "Latency, p99",
                                        "simulated costs", "--scale made the fills 0.01 times"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(output, parts[i]);
    }
    shell_expecting(0, "grep -q sampling out/report.html && ls out/variant-2/history.jsonl");
}

Test(run, a_missed_expectation_shows_the_part_of_a_long_value_that_differs)
{
    shell_expecting(0, "pad=$(printf %060d 0); printf 'nodes: {a: {}}\\nsteps:\\n"
                       "- {at: a, send: SET k %s}\\n- {at: a, send: MGET j k, expect: [null, %s]}' "
                       "x${pad}bob$pad x${pad}eve$pad >s.yaml");
    const char *output = shell_expecting(1, "lapse run s.yaml --sim");
    assert_contains(output, "item 2:");
    assert_contains(output, "byte 62 differs: ...000000000000000000000000bob0");
}

Test(run, a_repeated_step_shows_when_it_held_and_a_repeated_finding_shows_once)
{
    write_file("s.yaml", "nodes: {a: {}, b: {replicaof: a, clock: +1m}}\n"
                         "steps:\n"
                         "  - {at: a, send: SET k v PX 5000}\n"
                         "  - sync: [b]\n"
                         "  - {at: b, send: GET k}\n"
                         "  - {at: b, send: GET k}\n"
                         "  - {at: a, send: GET k, expect: null, within: 1m}\n");
    const char *output = shell_expecting(0, "lapse run s.yaml --sim | tee output");
    assert_contains(output, "and 1 more");
    shell_expecting(0, "grep '^ *5\\.[0-9]* s  a> GET k' output");
    shell_expecting(0, "test $(grep -c 'was gone from b' output) = 1");
}

Test(run, a_large_fill_does_not_keep_the_other_keys_from_being_compared)
{
    write_file("large.yaml", "nodes: {a: {}, b: {}}\nsteps:\n  - {at: a, send: SET k v}\n"
                             "  - fill: {at: a, keys: 250001, size: 1}\n");
    shell_expecting(0, "lapse run large.yaml --out out && "
                       "test $(grep -c '\"event\": \"entry\"' out/history.jsonl) = 1");
}

Test(run, says_when_a_nodes_data_cannot_be_compared)
{
    write_file("large.yaml", "nodes: {a: {}, b: {config: {rename-command: SCAN NACS}}}\n"
                             "steps: [{at: a, send: DEBUG POPULATE 250001, expect: OK}]\n");
    const char *output =
        shell_expecting(0, textf("lapse run large.yaml --server %s", real_redis()));
    assert_contains(output, "Not compared: the data of a, as it has over 250,000 keys");
    assert_contains(output, "Not compared: the data of b, as SCAN failed");
}
