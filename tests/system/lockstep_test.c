/* Debian's Redis on virtual time. */
#include "tests/support/shell.h"

SHELL_SUITE(lockstep);

#define SINGLE "nodes: {a: {}}\n"
#define PAIR "nodes:\n  a: {}\n  b: {replicaof: a}\n"
/* Every server inherits the test's own TMPDIR, and holds a folder under it open. */
#define NO_SERVER_RUNS "! ls -l /proc/[0-9]*/fd/6 2>/dev/null | grep -q \"$PWD/lapse-nodes\""

static const char *run_on(const char *server, int status, const char *yaml, const char *flags)
{
    write_file("test.yaml", yaml);
    const char *output =
        shell_expecting(status, textf("lapse run test.yaml --sim --server '%s' %s", server, flags));
    shell_expecting(0, NO_SERVER_RUNS " && ! ls -d lapse-nodes-*");
    return output;
}

static const char *run(int status, const char *yaml, const char *flags)
{
    return run_on(real_redis(), status, yaml, flags);
}

Test(lockstep, a_seed_gives_the_same_history_and_logs_through_every_kind_of_fault)
{
    const char *yaml = PAIR "  c: {replicaof: a, config: {repl-diskless-load: swapdb}}\n"
                            "config: {appendonly: yes, lazyfree-lazy-expire: yes, save: ''}\n"
                            "steps:\n"
                            "  - fill: {at: a, keys: 3000, ttl: 2s}\n"
                            "  - workload: {kind: mixed, for: 4s}\n"
                            "  - {at: a, send: RANDOMKEY}\n  - {at: a, send: INFO everything}\n"
                            "  - {at: a, send: BGREWRITEAOF}\n"
                            "  - pause: b\n  - sleep: 300ms\n  - resume: b\n"
                            "  - partition: [a, c]\n  - sleep: 1s\n  - heal: all\n"
                            "  - clock: {c: {offset: +1s, drift: 2%}}\n"
                            "  - power_loss: b\n  - start: b\n  - stop: c\n  - start: c\n"
                            "  - {at: a, send: CONFIG SET repl-diskless-sync no}\n"
                            "  - kill: b\n  - start: b\n  - sync: [b, c]\n"
                            "  - {at: b, send: INFO everything}\n";
    run(0, yaml, "--seed 7 --out one");
    setenv("A_LONGER_ENVIRONMENT", textf("%05000d", 0), 1);
    run(0, yaml, "--seed 7 --out two");
    run(0, yaml, "--seed 8 --out other");
    shell_expecting(0, "for file in history.jsonl a.log b.log c.log; do "
                       "cmp one/$file two/$file && ! cmp one/$file other/$file || exit; done");
}

Test(lockstep, time_and_drift_are_exact)
{
    run(0,
        SINGLE "date: 2030-01-01T00:00:00Z\nconfig: {hz: 1}\nsample_every: 10m\n"
               "steps:\n"
               "  - {at: a, send: SET k v EX 3600}\n"
               "  - {at: a, send: EXPIRETIME k, expect: 1893459600}\n"
               "  - clock: {a: {drift: 10%}}\n"
               "  - sleep: 1000s\n"
               "  - {at: a, send: PTTL k, expect: {min: 2499990, max: 2500000}}\n",
        "");
}

Test(lockstep, work_takes_time_so_that_a_cycle_of_expiry_runs_out_of_it)
{
    run(0,
        SINGLE "steps:\n"
               "  - fill: {at: a, keys: 100000, ttl: 1h}\n"
               "  - clock: {a: +2h}\n"
               "  - {at: a, send: DBSIZE, expect: 0, within: 10s}\n"
               "  - {at: a, info: expired_time_cap_reached_count, expect: {min: 1}}\n",
        "");
}

static bool loses_the_write(const char *policy, const char *ending, int seed)
{
    write_file("test.yaml", textf(SINGLE "config: {appendonly: yes, appendfsync: %s}\n"
                                         "steps:\n  - {at: a, send: SET k v}\n  - %s: a\n"
                                         "  - start: a\n  - {at: a, send: GET k, expect: v}\n",
                                  policy, ending));
    struct shell_result result =
        shell(textf("lapse run test.yaml --sim --server %s --seed %d", real_redis(), seed));
    if (result.status != 0) {
        assert_contains(result.output, "expected: v\n  got:      nil");
    }
    return result.status != 0;
}

Test(lockstep, a_power_loss_takes_what_was_not_synced_as_the_seed_decides)
{
    int seeds[2] = {0}; /* one that keeps the write, and one that loses it */
    for (int seed = 1; seeds[0] == 0 || seeds[1] == 0; seed++) {
        cr_assert_lt(seed, 50);
        seeds[loses_the_write("no", "power_loss", seed)] = seed;
    }
    cr_assert_not(loses_the_write("no", "kill", seeds[1]));
    cr_assert_not(loses_the_write("always", "power_loss", seeds[1]));
}

Test(lockstep, a_power_loss_takes_what_a_killed_node_had_not_synced)
{
    for (int seed = 1; !loses_the_write("no", "kill: a\n  - power_loss", seed); seed++) {
        cr_assert_lt(seed, 50);
    }
}

Test(lockstep, a_node_is_sampled_again_though_a_power_loss_took_a_request)
{
    run(0,
        SINGLE "sample_every: 100ms\nsteps:\n  - pause: a\n  - sleep: 300ms\n  - power_loss: a\n"
               "  - sleep: 700ms\n  - start: a\n  - sleep: 3s\n",
        "--out out");
    shell_expecting(
        0, "grep -q '\"sample\", \"node\": \"a\", \"start\": 2[0-9]\\{6\\},' out/history.jsonl");
}

Test(lockstep, the_server_meets_a_full_disk_and_a_failed_sync)
{
    run(0,
        SINGLE "config: {appendonly: yes, stop-writes-on-bgsave-error: no}\n"
               "steps:\n"
               "  - disk: {a: full}\n"
               "  - {at: a, send: BGSAVE}\n"
               "  - {at: a, info: rdb_last_bgsave_status, expect: err, within: 1s}\n"
               "  - disk: {a: sync_fails}\n"
               "  - {at: a, send: SET k v}\n"
               "  - {at: a, info: aof_last_write_status, expect: err, within: 3s}\n"
               "  - disk: {a: ok}\n"
               "  - {at: a, send: SAVE, expect: OK}\n",
        "--out out");
    const char *log = shell_expecting(0, "cat out/a.log");
    assert_contains(log, "No space left on device");
    assert_contains(log, "Input/output error");
}

Test(lockstep, a_busy_script_reaches_its_limit_and_a_long_one_does_not)
{
    run(0,
        SINGLE "config: {lua-time-limit: 200}\n"
               "steps:\n"
               "  - {at: a, send: [EVAL, \"for i = 1, 20000 do redis.call('PING') end\", 0]}\n"
               "  - {at: a, client: w, send: [EVAL, while true do end, 0], wait: false}\n"
               "  - sleep: 250ms\n"
               "  - {at: a, send: PING, expect: {error: BUSY}}\n"
               "  - {at: a, send: SCRIPT KILL, expect: OK}\n",
        "--out out");
    cr_assert_str_eq(shell_expecting(0, "grep -c 'Slow script' out/a.log"), "1\n");
}

Test(lockstep, the_library_fails_only_where_the_manual_says_that_it_does_in_real_time)
{
    const char *failing = shell_expecting(
        0, "awk -F ' *[|] *' '!NF { at = 0 } at && $at ~ /^FAIL/ { print \"<\" $2 \">\" } "
           "$2 == \"Scenario\" { for (i = 3; i < NF; i++) if ($i ~ /^Redis 7.0/) at = i }' "
           "\"$PROJECT\"/docs/servers.md");
    /* The two that are left out take as long as all the rest. */
    struct slice files =
        slice_of(shell_expecting(0, "ls \"$PROJECT\"/harness/scenarios | grep -ve ^day-long-ttl -e "
                                    "^sync-loop -e ^conformance"));
    const char *server = real_redis();
    int compared = 0;
    while (files.length > 0) {
        struct slice file = slice_take_until(&files, '\n');
        struct slice name = slice_take_until(&file, '.');
        bool fails = strstr(failing, textf("<%.*s>", SLICE_ARGS(name))) != NULL;
        struct shell_result result =
            shell(textf("lapse run %.*s --sim --scale 0.01 --server %s", SLICE_ARGS(name), server));
        if (result.status != 2 || strstr(result.output, ": it needs ") == NULL) {
            cr_expect_eq(result.status, fails, "%s", result.output);
            compared++;
        }
    }
    cr_assert_geq(compared, 45);
}

Test(lockstep, real_servers_keep_every_rule_of_conformance)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        assert_contains(
            shell_expecting(0, textf("lapse run conformance --sim --server %s", real_server(i))),
            "  pass");
    }
}

Test(lockstep, a_cluster_may_mix_servers)
{
    const char *output = shell_expecting(
        0, textf("printf '%%s\\n' 'nodes:' '  a: {server: %s}' '  b: {replicaof: a}' "
                 "'  c: {replicaof: a, server: lapse-server}' '  d: {replicaof: c}' 'steps:' "
                 "'  - workload: {kind: cache, for: 2s}' '  - sleep: 2s' "
                 "'  - {at: a, send: SET k v}' '  - sync: [b, d]' "
                 "'  - {at: d, send: GET k, expect: v}' >mixed.yaml && "
                 "lapse run mixed.yaml --sim --out out && cat out/history.jsonl",
                 real_redis()));
    assert_contains(output, "Redis 7.0");
}

/* Our own server's threads report through an eventfd. */
Test(lockstep, a_thread_wakes_the_loop_of_its_server)
{
    shell_expecting(0, "lapse run sync-fails-once --sim --server lapse-server");
}

Test(lockstep, a_server_may_discard_what_it_has_not_read)
{
    shell_expecting(0, "lapse run paused-replica-promoted --sim --server lapse-server");
}

Test(lockstep, a_crash_is_a_finding_with_the_log)
{
    const char *output =
        run(1, SINGLE "steps: [{at: a, send: DEBUG SEGFAULT}, {sleep: 1s}]\n", "--out out");
    assert_contains(output, "a was killed by SIGSEGV");
    assert_contains(shell_expecting(0, "cat out/a.log"), "crashed by signal: 11");
}

Test(lockstep, an_endless_loop_is_a_finding_with_a_stack_trace)
{
    const char *output = run(
        1,
        SINGLE "steps:\n  - at: a\n    send: [EVAL, \"return string.find(string.rep('a', 9999), "
               "'.-.-.-.-.-b')\", 0]\n  - sleep: 1s\n",
        "--out out");
    assert_contains(output, "a hung in an endless loop");
    assert_contains(shell_expecting(0, "cat out/a.log"), "STACK TRACE");
}

Test(lockstep, so_is_an_endless_loop_that_uses_virtual_time)
{
    assert_contains(run(1,
                        SINGLE "config: {lua-time-limit: 3600000}\n"
                               "steps: [{at: a, send: [EVAL, while true do end, 0]}]\n",
                        ""),
                    "a hung in an endless loop");
}

Test(lockstep, a_wrapper_script_must_end_with_exec)
{
    const char *yaml = SINGLE "steps: [{at: a, send: PING, expect: PONG}]\n";
    real_redis();
    write_file("good", "#!/bin/sh\nexec \"$(dirname \"$0\")/redis-server\" \"$@\"\n");
    write_file("found", "#!/usr/bin/env bash\nexec \"$(dirname \"$0\")/redis-server\" \"$@\"\n");
    write_file("bad", "#!/bin/sh\n./redis-server \"$@\"\necho done\n");
    shell_expecting(0, "chmod +x good found bad");
    run_on("./good", 0, yaml, "");
    run_on("./found", 0, yaml, "");
    assert_contains(run_on("./bad", 2, yaml, ""), "does not end with 'exec'");
}

/* A program whose main function has that body, and which never answers. */
static const char *run_odd_server(const char *flags, const char *body)
{
    write_file("odd.c",
               textf("#include <fcntl.h>\n#include <poll.h>\n#include <pthread.h>\n"
                     "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n"
                     "#include <stdlib.h>\n#include <sys/wait.h>\n"
                     "static void *spin(void *none) { for (;;) {} }\n"
                     "int main(int count, char **words) {\n"
                     "    if (!strcmp(words[1], \"--version\")) { return !puts(\"odd\"); }\n"
                     "    %s\n}\n",
                     body));
    shell_expecting(0, textf("cc -D_GNU_SOURCE -pthread %s odd.c -o odd", flags));
    return run_on("./odd", 2, SINGLE "steps: [{sleep: 1s}]\n", "");
}

Test(lockstep, the_crash_of_a_child_is_reported)
{
    assert_contains(run_odd_server("", "if (!fork()) { abort(); } waitpid(-1, 0, 0); sleep(99);"),
                    "had a child that was killed by SIGABRT");
}

static const char *refusal_of(const char *flags, const char *body)
{
    const char *output = run_odd_server(flags, body);
    assert_contains(output, "odd cannot run on virtual time: it ");
    return output;
}

Test(lockstep, a_static_program_is_refused)
{
    assert_contains(refusal_of("-static", "pause();"), "is linked statically");
}

Test(lockstep, another_way_of_waiting_is_refused)
{
    assert_contains(refusal_of("", "ppoll(NULL, 0, NULL, NULL);"), "waits by other means");
}

Test(lockstep, a_clock_that_is_read_without_a_call_is_refused)
{
    assert_contains(refusal_of("", "puts(\"1:M * monotonic clock: ARM CNTVCT\");"),
                    "reads the time from the processor");
}

Test(lockstep, a_thread_that_never_rests_is_refused)
{
    assert_contains(refusal_of("", "pthread_t id; pthread_create(&id, 0, spin, 0); sleep(9);"),
                    "a thread that never rests");
}

Test(lockstep, a_write_that_the_simulated_disk_misses_is_refused)
{
    assert_contains(refusal_of("", "openat(6, \"unseen\", O_CREAT, 0600);"), "wrote unseen");
    assert_contains(refusal_of("", "chdir(\"/proc/self/fd/6\"); chdir(\"..\");"),
                    "leaves its folder");
}

Test(lockstep, no_server_outlives_a_killed_run)
{
    write_file("long.yaml", PAIR "steps: [{sleep: 1000h}]\n");
    shell_expecting(0, textf("lapse run long.yaml --sim --server %s >/dev/null 2>&1 & echo $! >pid",
                             real_redis()));
    shell_await("test -f lapse-nodes-*/b/redis.conf && ! { " NO_SERVER_RUNS "; }");
    shell_expecting(0, "kill -KILL $(cat pid)");
    shell_await(NO_SERVER_RUNS " && ! ls -d lapse-nodes-*");
}
