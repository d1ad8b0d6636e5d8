#include <signal.h>

#include "base/random.h"
#include "tests/support/process.h"

SHELL_SUITE(server);

Test(server, says_why_it_cannot_start)
{
    struct process first = {0};
    process_start(&first, "lapse-server", "data", "");
    assert_contains(shell_expecting(1, textf("lapse-server --port %d", first.port)),
                    "Address already in use");
    process_stop(&first, SIGTERM);
    assert_contains(shell_expecting(1, "lapse-server none.conf"), "none.conf");
    assert_contains(shell_expecting(1, "lapse-server --dir none"), "dir 'none' is not a folder");
    assert_contains(shell_expecting(1, "lapse-server --prot 1"), "did you mean 'port'?");
}

#define FILES "find data -printf '%p %i %s %T@\\n' | sort"

Test(server, refuses_to_use_the_files_of_another)
{
    static const char *const flags[] = {"--appendonly yes --save ''", "--save 1 1"};
    struct process first = {0};
    struct process second = {0};
    process_start(&first, "lapse-server", "data", "--appendonly yes --save 3600 1");
    cr_assert_str_eq(process_ask(&first, "SET k 1"), "OK");
    process_start(&second, "lapse-server", "data", "");
    const char *before = shell_expecting(0, FILES);
    assert_contains(process_ask(&second, "CONFIG SET appendonly yes"), "another server is using");
    assert_contains(process_ask(&second, "CONFIG SET save '1 1'"), "another server is using");
    cr_assert_eq(process_ask(&second, "SAVE")[0], '-');
    process_ask(&second, "BGREWRITEAOF");
    process_await_info(&second, "aof_last_bgrewrite_status", "err");
    process_stop(&second, SIGTERM);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const char *start =
            textf("timeout 20 lapse-server --port %d --dir ./data/ %s", second.port, flags[i]);
        assert_contains(shell_expecting(1, start), "another server is using ./data/");
    }
    process_start(&second, "lapse-server", "data",
                  textf("--save 1 1 --replicaof 127.0.0.1 %d", first.port));
    process_stop(&second, SIGTERM);
    cr_assert_str_eq(shell_expecting(0, FILES), before);

    cr_assert_str_eq(process_ask(&first, "INCR k"), "2");
    process_stop(&first, SIGKILL);
    process_start(&second, "lapse-server", "data", "--appendonly yes");
    cr_assert_str_eq(process_ask(&second, "GET k"), "2");
    process_stop(&second, SIGTERM);
}

Test(server, writes_no_file_at_a_normal_start)
{
    struct process server = {0};
    process_start(&server, "lapse-server", "data", "--appendonly yes");
    cr_assert_str_eq(process_ask(&server, textf("SET k %0*d", 5000000, 1)), "OK");
    process_stop(&server, SIGKILL);
    const char *before = shell_expecting(0, FILES);
    process_start(&server, "lapse-server", "data", "--appendonly yes");
    cr_assert_str_eq(process_ask(&server, "STRLEN k"), "5000000");
    cr_assert_str_eq(shell_expecting(0, FILES), before);
    process_stop(&server, SIGTERM);
}

Test(server, keeps_a_private_config_or_dump_private_when_it_replaces_it)
{
    struct process server = {0};
    shell_expecting(0, "umask 077; echo 'masterauth secret' >my.conf");
    process_start(&server, "lapse-server \"$PWD/my.conf\"", "data", "");
    cr_assert_str_eq(process_ask(&server, "SAVE"), "OK");
    shell_expecting(0, "chmod 600 data/dump.rdb");
    cr_assert_str_eq(process_ask(&server, "SAVE"), "OK");
    cr_assert_str_eq(process_ask(&server, "CONFIG REWRITE"), "OK");
    cr_assert_str_eq(shell_expecting(0, "stat -c %a my.conf data/dump.rdb"), "600\n600\n");
    process_stop(&server, SIGTERM);
}

Test(server, saves_on_a_signal_if_its_config_says_so)
{
    static const char flags[] = "--shutdown-on-sigterm save now";
    struct process server = {0};
    process_start(&server, "lapse-server", "data", flags);
    assert_contains(process_ask(&server, "CONFIG GET shutdown-on-sigterm"), "save now]");
    cr_assert_str_eq(process_ask(&server, "INCR n"), "1");
    process_stop(&server, SIGTERM);
    process_start(&server, "lapse-server", "data", flags);
    cr_assert_str_eq(process_ask(&server, "INCR n"), "2");
    process_stop(&server, SIGINT);
    process_start(&server, "lapse-server", "data", flags);
    cr_assert_str_eq(process_ask(&server, "GET n"), "1");
    process_stop(&server, SIGTERM);
}

Test(server, says_so_when_it_runs_out_of_descriptors_and_recovers)
{
    struct process server = {0};
    process_start(&server, "sh -c 'ulimit -n 40; exec lapse-server \"$@\"' -", "data", "");
    shell_expecting(
        0, textf("redis-benchmark -p %d -c 60 -I >/dev/null 2>&1 & echo $! >id", server.port));
    shell_await("grep -q 'Cannot accept a client.*Too many open files' data.log");
    shell_expecting(0, "kill $(cat id)");
    shell_await(textf("redis-cli -p %d ping | grep -q PONG", server.port));
    process_stop(&server, SIGTERM);
}

Test(server, loses_no_acknowledged_write_in_200_kills)
{
    static const char flags[] = "--appendonly yes --appendfsync always";
    struct random random = random_stream(1, "kills");
    struct process server = {0};
    long acknowledged = 0;
    int during_rewrites = 0;
    process_start(&server, "lapse-server", "data", flags);
    process_ask(&server, "EVAL \"for i = 1, 5000 do redis.call('set', i, i) end\" 0");
    for (int kill = 0; kill < 200; kill++) {
        process_ask(&server, random_chance(&random, 0.7) ? "BGREWRITEAOF" : "PING");
        for (int64_t writes = random_between(&random, 1, 8); writes > 0; writes--) {
            acknowledged = strtol(process_ask(&server, "INCR n"), NULL, 10);
        }
        during_rewrites +=
            strcmp(info_field(process_ask(&server, "INFO"), "aof_rewrite_in_progress"), "1") == 0;
        process_tell(&server, "INCR n");
        process_stop(&server, SIGKILL);
        process_start(&server, "lapse-server", "data", flags);
        long recovered = strtol(process_ask(&server, "GET n"), NULL, 10);
        cr_assert(recovered == acknowledged || recovered == acknowledged + 1, "%ld of %ld",
                  recovered, acknowledged);
    }
    cr_assert_str_eq(process_ask(&server, "DBSIZE"), "5001");
    cr_assert_gt(during_rewrites, 0);
    process_stop(&server, SIGTERM);
}

#define UNSUPPORTED "\"$PROJECT\"/tests/fixtures/persistence/unsupported-redis-8.8.rdb"

Test(server, keeps_one_copy_of_a_file_whose_data_it_skipped)
{
    static const char *const ways[][3] = {
        {"dump.rdb", "--hide-user-data-from-log no", "key \"vectors\""},
        {"appendonly.aof", "--hide-user-data-from-log yes --appendonly yes", "unsupported"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct process server = {0};
        shell_expecting(0,
                        textf("rm -rf data*; mkdir data; cp %s data/%s", UNSUPPORTED, ways[i][0]));
        process_start(&server, "lapse-server", "data",
                      textf("--rdb-skip-unsupported yes %s", ways[i][1]));
        cr_assert_str_eq(process_ask(&server, "SAVE"), "OK");
        cr_assert_str_eq(process_ask(&server, "SAVE"), "OK");
        process_stop(&server, SIGTERM);
        shell_expecting(0, "cat data/original-*.rdb | cmp - " UNSUPPORTED);
        const char *log = shell_expecting(0, "cat data.log");
        assert_contains(log, "so it is kept as original-");
        assert_contains(log, ways[i][2]);
        cr_assert_eq(strstr(log, "vectors") != NULL, i == 0, "%s", log);
    }
}

Test(server, names_the_key_that_it_cannot_load_unless_told_to_hide_it)
{
    struct process server = {0};
    process_start(&server, "lapse-server", "data", "");
    process_stop(&server, SIGKILL);
    const char *start = textf("lapse-server --port %d", server.port);
    shell_expecting(0, "printf 'REDIS0009\\000\\006secret\\011cut' >dump.rdb");
    assert_contains(shell_expecting(1, start), "secret");
    const char *log = shell_expecting(1, textf("%s --hide-user-data-from-log yes", start));
    cr_assert(strstr(log, "at offset") != NULL && strstr(log, "secret") == NULL, "%s", log);
}

Test(server, still_loads_the_files_that_its_first_release_wrote)
{
    static const char *const ways[] = {"", "--appendonly yes",
                                       "--appendonly yes --appenddirname commands"};
    shell_expecting(0, "cp -r \"$PROJECT\"/tests/fixtures/persistence/lapse-0.1 data");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct process server = {0};
        process_start(&server, "lapse-server", "data", ways[i]);
        cr_assert_str_eq(process_ask(&server, "MGET string number"), "[text, 42]");
        cr_assert_str_eq(process_ask(&server, "PEXPIRETIME string"), "4102444800000");
        cr_assert_str_eq(process_ask(&server, "LRANGE list 0 -1"), "[a, b]");
        cr_assert_str_eq(process_ask(&server, "SMISMEMBER set x y"), "[1, 0]");
        cr_assert_str_eq(process_ask(&server, "ZRANGE sorted 0 -1 WITHSCORES"), "[m, 1.5]");
        cr_assert_str_eq(process_ask(&server, "HPEXPIRETIME hash FIELDS 2 f g"),
                         "[4102444800000, -1]");
        process_stop(&server, SIGTERM);
    }
    const char *census = shell_expecting(0, "lapse inspect data/dump.rdb --json --at 2200-01-01");
    assert_contains(census, "\"keys\": 6");
    assert_contains(shell_expecting(0, "lapse inspect data/appendonlydir"), "hash");
    assert_contains(shell_expecting(2, "head -c 100 data/dump.rdb >cut.rdb; lapse inspect cut.rdb"),
                    "at offset");
}
