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

Test(steps, a_forced_failover_loses_what_is_in_flight)
{
    write_file("s.yaml", TRIO "  - link: {from: a, to: b, rate: 2000}\n"
                              "  - fill: {at: a, keys: 10, size: 1000}\n"
                              "  - {at: a, send: SET k v}\n"
                              "  - {failover: b, planned: true, force: true}\n"
                              "  - {at: b, send: GET k, expect: null}\n"
                              "anomalies: [lost-write: k]\n");
    shell_expecting(0, "lapse run s.yaml --sim");
    write_file("s.yaml", TRIO "  - {failover: b, force: true}\n");
    assert_contains(shell_expecting(2, "lapse run s.yaml --sim"), "'force' needs 'planned: true'");
}

Test(steps, a_start_that_does_not_wait_meets_a_slow_disk_loading)
{
    write_file("s.yaml", TRIO "  - {at: a, send: CONFIG SET rdbcompression no}\n"
                              "  - {at: a, send: SETRANGE ballast 2000000 x}\n"
                              "  - {at: a, send: SET k v}\n  - {at: a, send: SAVE}\n"
                              "  - disk: {a: slow}\n  - kill: a\n  - {start: a, wait: false}\n"
                              "  - {at: a, send: GET k, expect: {error: LOADING}}\n"
                              "  - {at: a, send: GET k, expect: v, within: 1s}\n");
    shell_expecting(0, "lapse run s.yaml --sim");
}

Test(steps, an_inline_command_goes_as_a_line_of_text)
{
    write_file("s.yaml",
               TRIO "  - {at: a, send: SET k \"a b\\n\", inline: true}\n"
                    "  - {at: a, send: STRLEN k, expect: 4}\n"
                    "  - {at: a, send: CLIENT INFO, inline: true, expect: {contains: qbuf=13}}\n");
    shell_expecting(0, textf("lapse run s.yaml --sim --server %s", real_redis()));
    write_file("s.yaml", textf(TRIO "  - {at: a, send: SET k x%016000d, inline: true}\n", 0));
    assert_contains(shell_expecting(2, "lapse run s.yaml --sim"), "16,000 bytes at most");
}

Test(steps, a_crash_during_a_stop_fails_the_run)
{
    write_file("server", "#!/bin/sh\nlapse-server \"$@\"\nkill -ABRT $$\n");
    write_file("s.yaml", "nodes: {a: {}}\nsteps:\n  - {at: a, send: SET k v}\n  - stop: a\n");
    assert_contains(shell_expecting(1, "chmod +x server && lapse run s.yaml --server ./server"),
                    "a was killed by SIGABRT, while it was shutting down");
}

Test(steps, a_replica_that_falls_back_on_sync_catches_up)
{
    write_file("s.yaml", "nodes:\n"
                         "  a: {config: {rename-command: PSYNC other}}\n"
                         "  b: {replicaof: a}\n"
                         "  c: {replicaof: b}\n"
                         "steps:\n"
                         "  - {at: a, send: SET k v}\n"
                         "  - sleep: 12s\n"
                         "  - sync: all\n"
                         "  - {at: c, send: GET k, expect: v}\n");
    real_redis();
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim --server ./redis-server"),
                    "stuck (4)");
}

Test(steps, pings_do_not_prolong_a_wait_that_cannot_end)
{
    write_file("s.yaml", "nodes: {a: {}, b: {replicaof: a}}\n"
                         "steps:\n"
                         "  - {at: b, send: DEBUG CHANGE-REPL-ID}\n"
                         "  - sync: b\n");
    real_redis();
    assert_contains(shell_expecting(1, "lapse run s.yaml --sim --server ./redis-server"),
                    "b did not catch up: its replication ID is not that of a");
}

Test(steps, a_crash_is_not_dated_before_the_last_reply)
{
    write_file("s.yaml", "sample_every: 10s\n"
                         "nodes: {a: {}, b: {replicaof: a}}\n"
                         "steps:\n"
                         "  - promote: b\n"
                         "  - sleep: 100ms\n"
                         "  - {at: b, send: SET k v}\n"
                         "  - {at: b, send: GET k, expect: v}\n"
                         "  - {at: b, send: DEBUG SEGFAULT, may_fail: true}\n"
                         "  - sleep: 20s\n");
    real_redis();
    for (int is_simulated = 0; is_simulated < 2; is_simulated++) {
        shell_expecting(1, textf("lapse run s.yaml --server ./redis-server --out out %s",
                                 is_simulated ? "--sim" : ""));
        const char *starts = shell_expecting(
            0,
            "grep '\"GET\"\\|\"crash\"' out/history.jsonl | sort -r | grep -o 'start.: [0-9]*' | "
            "cut -d' ' -f2");
        char *rest;
        long crashed_us = strtol(starts, &rest, 10);
        long read_us = strtol(rest, NULL, 10);
        cr_assert(read_us > 0 && crashed_us >= read_us, "%s", starts);
    }
}

#define STOPPED(config)                                                                            \
    "nodes: {a: {}}\nconfig: {" config "}\nsteps:\n  - {at: a, send: SET k v}\n"                   \
    "  - {at: a, send: SAVE}\n  - read_data: a\n  - stop: a\n"
#define STARTED                                                                                    \
    "  - start: a\n  - read_data: a\n  - {at: a, send: GET k, expect: v}\nanomalies: []\n"

Test(steps, a_node_refuses_damaged_files_and_gets_them_back)
{
    static const char *const scenarios[] = {
        STOPPED("") "  - alter_files: {a: empty_rdb}\n" STARTED,
        STOPPED("") "  - alter_files: {a: cut_snapshot}\n" STARTED,
        STOPPED("") "  - alter_files: {a: flip_snapshot}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: remove_base}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: remove_increment}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: garble_increment}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: zero_increment}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: misspell_command}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: tear_increment}\n" STARTED,
        STOPPED("appendonly: yes") "  - alter_files: {a: cut_manifest}\n" STARTED,
    };
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        write_file("s.yaml", scenarios[i]);
        assert_contains(shell_expecting(0, "lapse run s.yaml --sim"), "a refused to start");
    }
}

Test(steps, a_replica_that_serves_no_stale_data_is_given_time_to_load)
{
    write_file("s.yaml",
               "nodes: {a: {}, b: {replicaof: a}}\n"
               "config: {replica-serve-stale-data: no, rdbcompression: no}\nsteps:\n"
               "  - {at: a, send: SETRANGE one 800000 v}\n  - {at: a, send: COPY one two}\n"
               "  - sync: all\n  - {at: b, send: SAVE}\n  - stop: b\n  - disk: {b: slow}\n"
               "  - alter_files: {b: flip_snapshot}\n  - start: b\n"
               "  - {at: b, info: loading, expect: 0}\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim"), "b refused to start");
}

Test(steps, a_node_that_starts_on_damaged_files_fails_the_run)
{
    /* It saves its checksum, and is then told not to test it. */
    write_file("s.yaml", STOPPED("") "  - alter_files: {a: flip_snapshot}\n");
    write_file("lax", "#!/bin/sh\n[ -e \"${1%/*}/dump.rdb\" ] && set -- \"$@\" --rdbchecksum no\n"
                      "exec redis-server \"$@\"\n");
    assert_contains(shell_expecting(1, "chmod +x lax && lapse run s.yaml --sim --server ./lax"),
                    "after flip_snapshot, a started as if its files were whole");
}

Test(steps, so_does_one_that_refuses_them_with_status_0)
{
    write_file("s.yaml", STOPPED("") "  - alter_files: {a: flip_snapshot}\n");
    write_file("calm", "#!/bin/sh\n[ -e \"${1%/*}/dump.rdb\" ] && set -- --version\n"
                       "exec redis-server \"$@\"\n");
    assert_contains(shell_expecting(1, "chmod +x calm && lapse run s.yaml --sim --server ./calm"),
                    "exited with status 0, as if all were well");
}

Test(steps, files_that_lose_nothing_stay_as_they_were_altered)
{
    write_file("s.yaml", STOPPED("appendonly: yes") "  - alter_files: {a: join_aof}\n"
                                                    "  - alter_files: {a: remove_base}\n" STARTED);
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim"),
                    "nothing changed, as it has no AOF base");
    write_file("s.yaml", STOPPED("appendonly: yes") "  - alter_files: {a: annotate_aof}\n" STARTED);
    cr_assert_null(strstr(shell_expecting(0, "lapse run s.yaml --sim"), "nothing changed"));
    write_file("s.yaml", STOPPED("") "  - alter_files: {a: annotate_rdb}\n" STARTED);
    cr_assert_null(strstr(shell_expecting(0, "lapse run s.yaml --sim"), "nothing changed"));
    write_file(
        "s.yaml",
        STOPPED("") "  - alter_files: {a: age_rdb}\n  - alter_files: {a: flip_snapshot}\n" STARTED);
    assert_contains(shell_expecting(0, "lapse run s.yaml --sim"), "it has no file with a checksum");
    write_file("s.yaml", STOPPED("appendonly: yes") "  - alter_files: {a: pad_aof}\n" STARTED);
    shell_expecting(0, "lapse run s.yaml --sim --out out && grep 'the last 4096 bytes' out/a.log");
    assert_contains(shell_expecting(2, "lapse run s.yaml"),
                    "'alter_files' works only in the simulator");
}

Test(steps, snapshots_fail_until_the_disk_is_mended)
{
    write_file("s.yaml", "nodes: {a: {}}\nsteps:\n  - disk: {a: snapshots_fail}\n"
                         "  - {at: a, send: BGSAVE, may_fail: true}\n"
                         "  - {at: a, info: rdb_last_bgsave_status, expect: err, within: 1s}\n"
                         "  - disk: {a: ok}\n  - {at: a, send: BGSAVE}\n"
                         "  - {at: a, info: rdb_last_bgsave_status, expect: ok, within: 1s}\n"
                         "  - {at: a, send: SET k v}\n");
    shell_expecting(0, "lapse run s.yaml --sim");
    shell_expecting(0, "lapse run s.yaml --sim --server redis-server");
}

Test(steps, a_forced_shutdown_on_a_full_disk_may_lose_an_aof_that_has_no_base_yet)
{
    write_file("s.yaml", "nodes: {a: {}}\nconfig: {appendonly: yes}\nsteps:\n  - disk: {a: slow}\n"
                         "  - {at: a, send: CONFIG SET appendonly no}\n"
                         "  - {at: a, send: CONFIG SET appendonly yes}\n"
                         "  - {at: a, send: SET k v}\n  - disk: {a: full}\n"
                         "  - {at: a, send: SHUTDOWN FORCE SAVE}\n  - disk: {a: ok}\n  - start: a\n"
                         "  - {at: a, send: GET k, expect: null}\nanomalies: [lost-write]\n");
    shell_expecting(0, "lapse run s.yaml --sim");
}

Test(steps, a_drift_counts_from_the_moment_that_the_history_gives)
{
    shell_expecting(0, "for seed in $(seq 20); do "
                       "lapse run last-millisecond --sim --seed $seed --out out || exit; done");
}
