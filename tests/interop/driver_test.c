/* Servers as people bring them: behind wrappers, described in files, and with their own settings.
 */
#include "tests/support/shell.h"

SHELL_SUITE(drivers);

#define PAIR "nodes:\n  a: {}\n  b: {replicaof: a}\n"

static void write_wrapper(const char *body)
{
    write_file("wrapper", textf("#!/bin/sh\n%s\n", body));
    shell_expecting(0, "chmod +x wrapper");
}

Test(drivers, a_server_keeps_its_defaults_and_its_stream_is_recorded_on_any_channel)
{
    write_file("s.yaml", PAIR "config: {dual-channel-replication-enabled: yes}\nsteps:\n"
                              "  - {at: a, send: CONFIG GET save, expect: {contains: 3600 1}}\n"
                              "  - {at: a, send: CONFIG GET repl-diskless-sync-delay, expect: "
                              "[repl-diskless-sync-delay, 5]}\n"
                              "  - {at: a, send: CONFIG GET repl-rdb-channel, expect: {not: "
                              "[repl-rdb-channel, no]}}\n"
                              "  - {at: a, send: SET streamed v}\n  - sync: [b]\n");
    for (size_t i = 0; real_server(i) != NULL; i++) {
        shell_expecting(0, textf("lapse run s.yaml --server %s --out out", real_server(i)));
        shell_expecting(0, "grep '\"streamed\"' out/history.jsonl | grep -q delivered");
    }
}

Test(drivers, a_wrapper_without_exec_stops_cleanly_and_runs_as_a_sentinel)
{
    write_wrapper(textf("echo starting; %s \"$@\" | cat", real_redis()));
    write_file("s.yaml", "nodes: {a: {}}\nsentinels: 1\nsteps:\n"
                         "  - {at: a, send: SET k v}\n  - stop: a\n  - start: a\n"
                         "  - {at: a, send: GET k, expect: v}\nanomalies: []\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml --server ./wrapper --out out"),
                    "on Redis 7");
    shell_expecting(0, "grep -q starting out/s*1.log");
}

Test(drivers, a_server_that_fails_to_start_shows_its_command_and_its_log)
{
    write_wrapper("echo no licence; exit 3");
    const char *output = shell_expecting(2, "lapse run ttl-minus-one --server ./wrapper");
    assert_contains(output, "exited with status 3\n  It was started as: ./wrapper /");
    assert_contains(output, "no licence");
}

Test(drivers, the_described_server_of_the_manual_runs_and_skips_what_it_lacks)
{
    write_file("s.yaml", PAIR "steps:\n  - link: {from: a, to: b, delay: 200ms}\n"
                              "  - {at: a, send: SET k v}\n  - sync: [b]\n"
                              "  - {at: b, send: KEYS *, expect: [k]}\n  - heal: all\n");
    shell_expecting(0, "sed -n '/^name:/,/^```/{/^```/!p}' "
                       "\"$PROJECT\"/docs/testing-your-server.md >mine.yaml");
    const char *run = textf("PATH=$(dirname %s):$PATH lapse run --server mine.yaml", real_redis());
    const char *output = shell_expecting(0, textf("%s s.yaml --out out", run));
    assert_contains(output, "on Redis by flags");
    shell_expecting(0, "test $(grep -c '\"entry\", \"key\": \"k\"' out/history.jsonl) = 2");
    assert_contains(shell_expecting(2, textf("%s pause-hides", run)), "it needs CLIENT PAUSE");
    assert_contains(shell_expecting(2, textf("%s aof-on-replica", run)),
                    "it needs the directive appendonly");
}

Test(drivers, a_production_config_is_used_except_for_its_addresses_and_files)
{
    shell_expecting(0, "mkdir -p etc/conf.d live");
    write_file("etc/redis.conf", "port 6379\nbind 0.0.0.0\ndaemonize yes\ndir live\n"
                                 "logfile live/log\nreplicaof 127.0.0.1 1\n"
                                 "save 900 1\nsave 300 10\nhz 15\ninclude conf.d/*.conf\n");
    write_file("etc/conf.d/memory.conf", "maxmemory 100mb\nrequirepass 'pass word'\n");
    write_file("s.yaml", PAIR "config_file: etc/redis.conf\nconfig: {hz: 20}\nsteps:\n"
                              "  - {at: b, send: CONFIG GET save, expect: [save, 900 1 300 10]}\n"
                              "  - {at: b, send: CONFIG GET hz, expect: [hz, 20]}\n"
                              "  - {at: a, info: maxmemory, expect: 104857600}\n"
                              "  - {at: a, send: AUTH \"pass word\", expect: OK}\n");
    const char *const ways[] = {"--sim", "", textf("--server %s", real_redis())};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_contains(shell_expecting(0, textf("lapse run s.yaml --out out %s", ways[i])),
                        "as Lapse decides them: port, bind, daemonize, dir, logfile, replicaof");
        shell_expecting(0, "test -z \"$(ls live)\" && ! grep -r 'pass word' out");
    }
    shell_expecting(0, "lapse up --replicas 0 --config-file etc/redis.conf -- sh -c "
                       "'redis-cli -u $LAPSE_PRIMARY config get hz | grep -x 15'");
}

Test(drivers, a_dump_is_loaded_whatever_the_settings_or_the_run_is_refused)
{
    write_file("s.yaml", "nodes: {a: {rdb: own.rdb}}\n"
                         "variants: [{appendonly: yes}, {dbfilename: other.rdb}]\n"
                         "steps:\n  - {at: a, send: GET k, expect: v}\n");
    shell_expecting(0, "lapse up --replicas 0 -- sh -c 'cli=\"redis-cli -u $LAPSE_PRIMARY\"; "
                       "$cli set k v; $cli save; cp $LAPSE_DIR_A/dump.rdb own.rdb'");
    shell_expecting(0, "lapse run s.yaml && lapse run s.yaml --sim");
    for (size_t i = 0; real_server(i) != NULL; i++) {
        shell_expecting(0, textf("lapse run s.yaml --server %s", real_server(i)));
    }
    write_wrapper(textf("exec %s \"$@\" --appendonly no --dbfilename mine.rdb", real_redis()));
    assert_contains(shell_expecting(2, "lapse run s.yaml --server ./wrapper"),
                    "a started without loading own.rdb");
}

Test(drivers, a_drift_that_the_server_does_not_follow_fails_the_run)
{
    write_wrapper("LD_PRELOAD= exec lapse-server \"$@\"");
    write_file("node.yaml", "nodes: {a: {clock: {drift: 0.1%}}}\nsteps: []\n");
    write_file("step.yaml", "nodes: {a: {}}\nsteps:\n  - clock: {a: {drift: 0.1%}}\n");
    assert_contains(shell_expecting(2, "lapse run node.yaml --server ./wrapper"), "did not move");
    assert_contains(shell_expecting(1, "lapse run step.yaml --server ./wrapper"), "did not move");
}

Test(drivers, a_replica_on_which_a_command_of_its_primary_fails_is_recorded_as_diverged)
{
    write_file("s.yaml", PAIR "steps:\n  - {at: b, send: DEBUG POPULATE 1 k}\n"
                              "  - {at: a, send: RPUSH k:0 x}\n  - sync: [b]\n");
    shell_expecting(1, textf("lapse run s.yaml --server %s --out out", real_redis()));
    shell_expecting(0, "test $(grep -c '\"event\": \"diverged\"' out/history.jsonl) = 1");
}
