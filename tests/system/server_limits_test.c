/* With default limits, in a process that has 3 GiB of address space and a minute of CPU time. */
#include <signal.h>
#include <sys/socket.h>

#include "tests/support/process.h"

SHELL_SUITE(server_limits);

/* AddressSanitizer needs terabytes of addresses. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED "prlimit --cpu=60 lapse-server"
#else
#define CAPPED "prlimit --cpu=60 --as=3221225472 lapse-server"
#endif

Test(server_limits, no_single_command_ends_it)
{
    static const char *const cases[][2] = {
        {"EVAL 'return {unpack({1, 2, 3}, 0, 2147483647)}' 0", "too many results"},
        {"EVAL 'return bit.tohex(65535, -2147483648)' 0", "0000FFFF"},
        {"EVAL \"return {string.find(('a'):rep(300000), ('a?'):rep(300000))}\" 0", "[1, 300000]"},
        {"EVAL \"return (''):rep(2^31 - 1) .. 'empty'\" 0", "empty"},
        {"EVAL \"cjson.decode_max_depth(1e9) cjson.decode(('['):rep(1e6))\" 0", "too many nested"},
        {"EVAL 'cjson.encode_max_depth(1e9) local t = {} t[1] = t cjson.encode(t)' 0", "nesting"},
        {"EVAL \"local s, t = ('x'):rep(1e7), {} for i = 1, 999 do t[i] = s end "
         "cjson.encode(t)\" 0",
         "script-memory-limit"},
        {"SRANDMEMBER set -5000000", "the reply would be longer"},
    };
    struct process server = {0};
    process_start(&server, CAPPED, "data", "");
    cr_assert_str_eq(process_ask(&server, textf("SADD set %01000d", 1)), "1");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(process_ask(&server, cases[i][0]), cases[i][1]);
    }
    process_stop(&server, SIGTERM);
}

Test(server_limits, sigterm_ends_an_endless_script_and_saves_what_came_before_it)
{
    struct process server = {0};
    process_start(&server, CAPPED, "data", "--save 3600 1 --busy-reply-threshold 10");
    cr_assert_str_eq(process_ask(&server, "SET k whole"), "OK");
    process_tell(&server, "EVAL \"redis.call('set', 'k', 'half') "
                          "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')\" 0");
    shell_await(textf("redis-cli -p %d get k | grep -q BUSY", server.port));
    process_stop(&server, SIGTERM);
    process_start(&server, CAPPED, "data", "");
    cr_assert_str_eq(process_ask(&server, "GET k"), "whole");
    process_stop(&server, SIGTERM);
}

static void send_long_set(struct process *server, size_t mebibytes)
{
    static char piece[MIB];
    memset(piece, 'x', sizeof piece);
    const char *start = textf("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$%zu\r\n", mebibytes * MIB);
    send(server->connection, start, strlen(start), MSG_NOSIGNAL);
    for (size_t i = 0; i < mebibytes; i++) {
        send(server->connection, piece, sizeof piece, MSG_NOSIGNAL);
    }
    send(server->connection, "\r\n", 2, MSG_NOSIGNAL);
    struct resp_value reply;
    cr_assert(process_hear(server, &reply) && reply.type == RESP_STATUS);
    resp_value_free(&reply);
}

Test(server_limits, a_value_of_300_mib_reaches_the_aof_and_a_replica)
{
    static const char flags[] =
        "--appendonly yes --auto-aof-rewrite-percentage 0 --repl-diskless-sync-delay 0";
    struct process primary = {0};
    struct process replica = {0};
    process_start(&primary, CAPPED, "primary", flags);
    process_start(&replica, CAPPED, "replica", textf("--replicaof 127.0.0.1 %d", primary.port));
    process_await_info(&replica, "master_link_status", "up");
    send_long_set(&primary, 300);
    cr_assert_str_eq(process_ask(&primary, "WAIT 1 0"), "1");
    cr_assert_str_eq(process_ask(&replica, "STRLEN k"), "314572800");
    process_stop(&replica, SIGKILL);
    process_stop(&primary, SIGKILL);
    process_start(&primary, CAPPED, "primary", flags);
    cr_assert_str_eq(process_ask(&primary, "STRLEN k"), "314572800");
    process_stop(&primary, SIGKILL);
}
