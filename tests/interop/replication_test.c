/* Clusters and files shared with real servers: Redis 7.0, or those in $LAPSE_PEERS. */
#include <signal.h>

#include "tests/support/process.h"

SHELL_SUITE(peers);

static bool is_redis_6(const char *program)
{
    return strstr(shell(textf("%s --version", program)).output, "v=6") != NULL;
}

static void write_mixed_scenario(const char *primary, const char *replica)
{
    write_file("mixed.yaml",
               textf("nodes:\n  a: {server: %s%s}\n  b: {server: %s}\n"
                     "config: {repl-backlog-size: 10mb, repl-diskless-sync-delay: 0}\nsteps:\n"
                     "  - {at: a, send: SET k v PXAT 4102444800000}\n"
                     "  - {at: a, send: HSET h f 1.5}\n  - {at: a, send: RPUSH l a 1}\n"
                     "  - {at: a, send: SADD s 1 2}\n  - {at: a, send: ZADD z 1.5 m}\n"
                     "  - {at: a, send: SETRANGE long 500 x}\n"
                     "  - {at: a, send: XADD x 1 f v}\n  - {at: a, send: XGROUP CREATE x g $}\n"
                     /* In a listpack it takes 2^14 - 1 bytes, on whose form servers disagree. */
                     "  - {at: a, send: XADD wide 1 f %016378d}\n"
                     "  - follow: {b: a}\n  - sync: [b]\n"
                     "  - {at: a, send: HINCRBYFLOAT h f 1}\n  - {at: a, send: SPOP s}\n"
                     "  - {at: a, send: XADD x 2-1 f w}\n  - {at: a, send: XADD x MAXLEN 2 * f x}\n"
                     "  - {at: a, send: XREADGROUP GROUP g ann COUNT 1 STREAMS x >}\n"
                     /* Redis 7.0 does not stream its count of entries read; this resets that. */
                     "  - {at: a, send: XGROUP SETID x g 2-1}\n"
                     "  - {at: a, send: SET brief v PX 1}\n"
                     "  - {at: a, send: EVAL \"redis.call('lpop'\\x2c 'l')\" 0}\n"
                     "  - sync: [b]\n  - link: {from: a, to: b, reset: true}\n"
                     "  - {at: a, send: APPEND k w}\n"
                     "  - {at: b, send: GET k, expect: vw, within: 60s}\n"
                     "  - {at: b, send: XPENDING x g, expect: [1, 2-1, 2-1, [[ann, 1]]]}\n"
                     "  - {at: b, send: DBSIZE, expect: 8, within: 60s}\n"
                     "  - {at: a, info: sync_full, expect: 1}\n"
                     "  - {at: a, info: sync_partial_ok, expect: 1}\n",
                     primary, is_redis_6(replica) ? ", config: {repl-stream-counters: \"no\"}" : "",
                     replica, 0));
}

Test(peers, follow_us_and_are_followed_through_a_full_and_a_partial_sync)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        const char *pair[] = {real_server(i), "lapse-server"};
        for (size_t primary = 0; primary < 2; primary++) {
            write_mixed_scenario(pair[primary], pair[!primary]);
            assert_contains(shell_expecting(0, "lapse run mixed.yaml"), "divergence (");
        }
    }
}

Test(peers, show_the_double_lock_and_its_clock_as_we_do)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        if (!is_redis_6(real_server(i))) {
            assert_contains(
                shell_expecting(0, textf("lapse run lock-fast-clock --server %s", real_server(i))),
                "because b's clock was set 5 s fast");
        }
    }
}

Test(peers, a_sentinel_fails_us_over)
{
    shell_expecting(0, "lapse run sentinel-failover");
}

static const char *read_sample(struct process *server)
{
    return textf("%s %s %s %s %s %s %s %s %s", process_ask(server, "MGET k long"),
                 process_ask(server, "XRANGE x - +"), process_ask(server, "XPENDING x g"),
                 process_ask(server, "TYPE empty"), process_ask(server, "HGETALL h"),
                 process_ask(server, "LRANGE l 0 -1"), process_ask(server, "SMEMBERS s"),
                 process_ask(server, "ZRANGE z 0 -1 WITHSCORES"),
                 strtol(process_ask(server, "TTL k"), NULL, 10) > 1000 ? "mortal" : "immortal");
}

/* Leaves an RDB, and an AOF with a base and an increment. */
static const char *write_files(const char *program, const char *dir, const char *flags)
{
    static const char *const commands[] = {"SET k v EX 100000",
                                           "HSET h f v",
                                           "RPUSH l a 1",
                                           "XADD x 1-5 f 1",
                                           "XADD x 2-1 f -70000 e ''",
                                           "XADD x 9000000000000-0 f v",
                                           "XGROUP CREATE x g 0",
                                           "XREADGROUP GROUP g ann COUNT 2 STREAMS x >",
                                           "XDEL x 1-5",
                                           "XGROUP CREATE empty g $ MKSTREAM",
                                           "BGREWRITEAOF",
                                           "SADD s 7",
                                           "ZADD z 1.5 m",
                                           "XREADGROUP GROUP g bob STREAMS x >"};
    struct process server = {0};
    process_start(&server, program, dir, textf("--appendonly yes %s", flags));
    process_ask(&server, textf("SET long %0500d", 0));
    process_ask(&server, textf("XADD x 1-1 a %0100d b %020000d", 0, 0));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        process_ask(&server, commands[i]);
        process_await_info(&server, "aof_rewrite_in_progress", "0");
    }
    cr_assert_str_eq(process_ask(&server, "SAVE"), "OK");
    const char *sample = read_sample(&server);
    process_stop(&server, SIGTERM);
    return sample;
}

static void assert_starts_from(const char *program, const char *dir, const char *flags,
                               const char *sample)
{
    struct process server = {0};
    shell_expecting(0, textf("rm -rf copy; cp -r %s copy; %s", dir,
                             flags[0] != '\0' ? "rm copy/dump.rdb" : ""));
    process_start(&server, program, "copy", flags);
    cr_assert_str_eq(read_sample(&server), sample, "%s from %s with '%s'", program, dir, flags);
    process_stop(&server, SIGKILL);
}

Test(peers, start_from_our_files_and_we_from_theirs)
{
    const char *ours = write_files("lapse-server", "ours", "");
    write_files("lapse-server", "plain", "--aof-use-rdb-preamble no");
    shell_expecting(
        0, "redis-check-rdb ours/dump.rdb && redis-check-aof ours/appendonlydir/*.manifest && "
           "redis-check-aof plain/appendonlydir/*.manifest");
    for (size_t i = 0; real_server(i) != NULL; i++) {
        const char *dir = textf("theirs-%zu", i);
        const char *theirs = write_files(real_server(i), dir, "");
        assert_starts_from("lapse-server", dir, "", theirs);
        assert_starts_from("lapse-server", dir, "--appendonly yes", theirs);
        const char *plain = textf("plain-%zu", i);
        theirs = write_files(real_server(i), plain, "--aof-use-rdb-preamble no");
        assert_starts_from("lapse-server", plain, "--appendonly yes", theirs);
        assert_starts_from(real_server(i), "ours", "", ours);
        if (shell(textf("test -d %s/appendonlydir", dir)).status == 0) {
            assert_starts_from(real_server(i), "ours", "--appendonly yes", ours);
            assert_starts_from(real_server(i), "plain", "--appendonly yes", ours);
        }
    }
}

Test(peers, old_dumps_load_as_in_redis_or_are_refused_by_name)
{
    if (getenv("LAPSE_TESTDATA") == NULL) {
        cr_skip_test("LAPSE_TESTDATA is not set");
    }
    struct slice files = slice_of(shell_expecting(0, "ls \"$LAPSE_TESTDATA\"/rdb/*.rdb"));
    while (files.length > 0) {
        struct slice file = slice_take_until(&files, '\n');
        shell_expecting(0, textf("cp %.*s dump.rdb", SLICE_ARGS(file)));
        write_file("both.yaml",
                   textf("nodes:\n  a: {rdb: dump.rdb}\n  b: {rdb: dump.rdb, server: %s}\n"
                         "steps:\n  - exec: lapse diff $LAPSE_NODE_A $LAPSE_NODE_B\n",
                         real_redis()));
        struct shell_result result = shell("lapse run both.yaml");
        cr_expect(result.status == 0 || strstr(result.output, "rdb-skip-unsupported") != NULL,
                  "%.*s:\n%s", SLICE_ARGS(file), result.output);
    }
}
