#include "tests/support/rig.h"

static void begin(void)
{
    rig_begin();
    rig_start(A, "");
}

TestSuite(session, .init = begin, .fini = rig_end);

Test(session, inline_commands_and_pipelines_work_in_any_pieces)
{
    static const char bytes[] = "SET k \"a b\"\r\n\r\n*2\r\n$3\r\nGET\r\n$1\r\nk\r\nping\n";
    for (size_t i = 0; i < strlen(bytes); i++) {
        talker_write(on(A), (struct slice){bytes + i, 1});
        rig_pass(MILLISECOND);
    }
    expect_heard(on(A), "OK");
    expect_heard(on(A), "a b");
    expect_heard(on(A), "PONG");
}

Test(session, a_malformed_request_gets_a_protocol_error_and_loses_only_its_connection)
{
    static const char *const cases[][2] = {
        {"*x\r\n", "invalid multibulk length"},    {"*99999999999\r\n", "invalid multibulk length"},
        {"*1\r\n$-2\r\n", "invalid bulk length"},  {"*1\r\n$600000000\r\n", "invalid bulk length"},
        {"*1\r\n:1\r\n", "expected '$', got ':'"}, {"GET \"k\r\n", "unbalanced quotes in request"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct talker *vandal = rig_connect(A);
        talker_write(vandal, slice_of(cases[i][0]));
        expect_heard(vandal, textf("-ERR Protocol error: %s", cases[i][1]));
        expect_heard(vandal, "(closed)");
        expect(on(A), "PING", "PONG");
    }
}

Test(session, unknown_and_unsupported_commands_are_refused_by_name)
{
    expect(on(A), "FROB a", "-ERR unknown command 'FROB', with args beginning with: 'a' ");
    expect(on(A), "PFADD s v",
           "-ERR unknown command 'PFADD': lapse-server does not support HyperLogLog");
    expect(on(A), "CONFIG FROB", "-ERR unknown subcommand 'FROB'. Try CONFIG HELP.");
    expect(on(A), "CONFIG", "-ERR wrong number of arguments for 'config' command");
    expect(on(A), "\"a\\r\\n+OK\"", "-ERR unknown command 'a  +OK'");
}

Test(session, hello_switches_the_protocol)
{
    expect_start(on(A), "HELLO 3 SETNAME me", "{server, redis, version, 8.0.0, proto, 3");
    expect(on(A), "HSET h f v", "1");
    expect(on(A), "HGETALL h", "{f, v}");
    expect(on(A), "CLIENT GETNAME", "me");
    expect_start(on(A), "HELLO 4", "-NOPROTO");
    expect(on(A), "RESET", "RESET");
    expect(on(A), "HGETALL h", "[f, v]");
}

Test(session, a_password_is_required_and_never_shown)
{
    struct talker *monitor = rig_connect(A);
    expect(monitor, "MONITOR", "OK");
    expect(on(A), "CONFIG SET requirepass sesame", "OK");
    struct talker *stranger = rig_connect(A);
    expect_start(stranger, "GET k", "-NOAUTH");
    expect_start(stranger, "HELLO 3", "-NOAUTH");
    expect_start(stranger, "AUTH sesam", "-WRONGPASS");
    expect_start(stranger, "AUTH admin sesame", "-WRONGPASS");
    expect(stranger, "AUTH sesame", "OK");
    expect(stranger, "GET k", "nil");
    for (int i = 0; i < 4; i++) {
        assert_contains(hear(monitor), "\"(redacted)\"");
    }
    assert_contains(hear(monitor), "\"GET\" \"k\"");

    rig_start(B, "--replicaof " AT_A " --masterauth sesame");
    rig_sync(B, A);
}

Test(session, debug_and_changes_of_folder_are_off_unless_enabled)
{
    rig_start(B, "--enable-debug-command no");
    expect_start(on(B), "DEBUG SLEEP 0", "-ERR DEBUG command not allowed");
    assert_contains(ask(on(B), "CONFIG SET dir /"), "can't set protected config");
}

Test(session, a_transaction_has_one_time_sample_and_a_bad_command_dooms_it)
{
    expect(on(A), "SET k v PX 100", "OK");
    expect(on(A), "MULTI", "OK");
    expect(on(A), "DEBUG SLEEP 0.3", "QUEUED");
    expect(on(A), "GET k", "QUEUED");
    expect(on(A), "INCR k", "QUEUED");
    expect(on(A), "EXEC", "[OK, v, -ERR value is not an integer or out of range]");

    expect(on(A), "MULTI", "OK");
    expect(on(A), "SET other v", "QUEUED");
    expect_start(on(A), "GET", "-ERR wrong number");
    expect_start(on(A), "EXEC", "-EXECABORT");
    expect(on(A), "EXISTS other", "0");
}

static const char *exec_after(const char *setup, const char *interference)
{
    ask(on(A), "FLUSHALL");
    ask(on(A), setup);
    rig_pass(10 * MILLISECOND);
    expect(on(A), "WATCH k", "OK");
    ask(rig_connect(A), interference);
    expect(on(A), "MULTI", "OK");
    return ask(on(A), "EXEC");
}

Test(session, watch_sees_changes_and_expiry_but_not_the_reaping_of_a_key_that_was_dead_already)
{
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    cr_assert_str_eq(exec_after("SET k v", "GET k"), "[]");
    cr_assert_str_eq(exec_after("SET k v", "SET k v"), "nil");
    cr_assert_str_eq(exec_after("SET k v", "FLUSHDB"), "nil");
    cr_assert_str_eq(exec_after("SET k v", "SWAPDB 0 1"), "nil");
    cr_assert_str_eq(exec_after("SET k v PX 100", "DEBUG SLEEP 0.2"), "nil");
    cr_assert_str_eq(exec_after("SET k v PX 1", "GET k"), "[]");
    cr_assert_str_eq(exec_after("SET k v PX 1", "SET k w"), "nil");
}

Test(session, blocked_clients_are_served_in_order_or_time_out)
{
    struct talker *first = rig_connect(A);
    struct talker *second = rig_connect(A);
    tell(first, "BLMOVE jobs taken LEFT LEFT 0");
    await_info(A, "blocked_clients", "1");
    tell(second, "BLPOP taken jobs 0");
    await_info(A, "blocked_clients", "2");
    expect(on(A), "RPUSH jobs one", "1");
    expect_heard(first, "one");
    expect_heard(second, "[taken, one]");
    expect(on(A), "DBSIZE", "0");
    expect(first, "BZPOPMIN nothing 0.5", "nil");

    tell(first, "BLPOP jobs 0");
    await_info(A, "blocked_clients", "1");
    expect(on(A), "REPLICAOF " AT_B, "OK");
    assert_contains(hear(first), "-UNBLOCKED");
}

Test(session, subscribers_hear_of_expiry)
{
    struct talker *subscriber = rig_connect(A);
    expect(subscriber, "PSUBSCRIBE __key*", "[psubscribe, __key*, 1]");
    expect_start(subscriber, "GET k", "-ERR Can't execute 'get'");
    expect(on(A), "CONFIG SET notify-keyspace-events Exh", "OK");
    expect(on(A), "SET k v PX 100", "OK");
    expect(on(A), "HSETEX h PX 200 FIELDS 1 f v", "1");
    static const char *const events[] = {"hset, h", "hexpire, h", "expired, k", "hexpired, h"};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        expect_heard(subscriber, textf("[pmessage, __key*, __keyevent@0__:%s]", events[i]));
    }
}

Test(session, a_message_to_oneself_waits_until_the_reply_is_whole)
{
    ask(on(A), "HELLO 3");
    expect(on(A), "SUBSCRIBE c", ">[subscribe, c, 1]");
    expect(on(A), "MULTI", "OK");
    expect(on(A), "PUBLISH c m", "QUEUED");
    expect(on(A), "EXEC", "[1]");
    expect_heard(on(A), ">[message, c, m]");
}

Test(session, a_pause_holds_writes_and_keeps_expired_keys)
{
    struct talker *writer = rig_connect(A);
    expect(on(A), "SET k v PX 100", "OK");
    expect(on(A), "CLIENT PAUSE 1000 WRITE", "OK");
    tell(writer, "SET other v");
    cr_assert_str_eq(hear_within(writer, 500 * MILLISECOND), "(silence)");
    expect(on(A), "GET k", "nil");
    expect(on(A), "DBSIZE", "1");
    expect_heard(writer, "OK");
    expect_info(A, "expired_keys", "1");
}

Test(session, limits_on_clients_and_their_buffers_close_only_the_offender)
{
    expect(on(A), "CONFIG SET maxclients 2 client-query-buffer-limit 1mb", "OK");
    struct talker *greedy = rig_connect(A);
    expect(greedy, "PING", "PONG");
    expect(rig_connect(A), "PING", "-ERR max number of clients reached");
    expect(greedy, textf("SET k %02000000d", 0), "(closed)");

    expect(on(A), "CONFIG SET client-output-buffer-limit 'normal 100kb 0 0'", "OK");
    expect(on(A), "SETRANGE k 200000 x", "200001");
    expect(rig_connect(A), "GET k", "(closed)");
    expect(on(A), "PING", "PONG");
}

Test(session, scan_finds_every_key_once_while_the_table_grows)
{
    for (int i = 0; i < 500; i++) {
        ask(on(A), textf("SET old:%d v", i));
    }
    const char *cursor = "0";
    int found = 0;
    do {
        const char *reply = ask(on(A), textf("SCAN %s MATCH old:*", cursor));
        cursor = textf("%.*s", (int)strcspn(reply + 1, ","), reply + 1);
        for (; (reply = strstr(reply + 1, "old:")) != NULL; found++) {
            ask(on(A), textf("MSET new:%d v newer:%d v", found, found));
        }
    } while (strcmp(cursor, "0") != 0);
    cr_assert_eq(found, 500);
}

Test(session, the_table_describes_itself)
{
    expect_start(on(A), "COMMAND INFO get", "[[get, 2, [readonly, fast], 1, 1, 1,");
    expect(on(A), "COMMAND GETKEYS ZUNIONSTORE d 2 a b WEIGHTS 1 2", "[d, a, b]");
    expect(on(A), "COMMAND GETKEYS MSET a 1 b 2", "[a, b]");
    assert_contains(ask(on(A), "CLIENT HELP"), "CLIENT KILL");
}

Test(session, a_client_that_does_not_read_is_held_back_and_loses_nothing)
{
    expect(on(A), "CONFIG SET proto-max-bulk-len 1mb", "OK");
    expect(on(A), textf("SET large %0500000d", 1), "OK");
    struct buffer pipeline = {0};
    for (int i = 0; i < 40; i++) {
        buffer_append_text(&pipeline, "GET large\nINCR n\n");
    }
    struct talker *talker = rig_connect(A);
    talker_write(talker, buffer_slice(&pipeline));
    for (int i = 1; i <= 40; i++) {
        cr_assert_eq(strlen(hear(talker)), 500000);
        expect_heard(talker, textf("%d", i));
        LIST_EACH(client, &rig.nodes[A].node->clients.all, struct client, in_all) {
            cr_assert_lt(client->output.length, 2 * MIB);
        }
    }
    buffer_free(&pipeline);
}
