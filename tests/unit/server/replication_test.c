#include "tests/support/rig.h"

RIG_SUITE(replication);

static void start_chain(const char *flags)
{
    rig_start(A, flags);
    rig_start(B, textf("%s --replicaof " AT_A, flags));
    rig_sync(B, A);
    rig_start(C, textf("%s --replicaof " AT_B, flags));
    rig_sync(C, B);
}

static void start_pair(const char *flags)
{
    rig_start(A, flags);
    rig_start(B, textf("%s --replicaof " AT_A, flags));
    rig_sync(B, A);
}

static void cut_link(void)
{
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    expect(on(A), "CLIENT KILL TYPE replica", "1");
    expect(on(B), "CLIENT KILL TYPE master", "1");
}

static void mend_link(void)
{
    sim_heal(rig.nodes[A].machine, rig.nodes[B].machine);
    rig_sync(B, A);
}

/* A client that has become a replica, and hears the stream as commands. */
static struct talker *tap_stream(void)
{
    struct talker *tap = rig_connect(A);
    const struct stream *stream = &rig.nodes[A].node->stream;
    expect(tap, textf("PSYNC %s %ld", stream->id.text, (long)stream_offset(stream) + 1),
           "CONTINUE");
    return tap;
}

Test(replication, an_expired_key_is_hidden_but_counted_down_a_chain_until_the_deletion_arrives)
{
    start_chain("");
    expect(on(A), "SET k v PX 100", "OK");
    rig_sync(B, A);
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    rig_pass(SECOND);
    expect(on(A), "DBSIZE", "0");
    expect(on(C), "GET k", "nil");
    expect(on(C), "RANDOMKEY", "nil");
    expect(on(C), "DBSIZE", "1");
    expect_info(C, "expired_held_keys", "1");
    expect_start(on(C), "DEBUG EXPIRED-KEYS 0", "[0, [[k, string, ");

    mend_link();
    rig_sync(C, B);
    expect(on(C), "DBSIZE", "0");
    expect_info(C, "expired_keys", "0");
    expect_info(C, "deleted_by_primary", "1");
}

Test(replication, a_cut_link_resumes_from_the_backlog)
{
    start_pair("");
    expect(on(A), "SELECT 3", "OK");
    expect(on(A), "SET before v", "OK");
    rig_sync(B, A);
    cut_link();
    expect(on(A), "SET after v EX 100", "OK");
    mend_link();
    expect_info(A, "sync_partial_ok", "1");
    expect_info(A, "sync_full", "1");
    cr_assert(rig_same_data(A, B));
}

Test(replication, the_shortest_link_keeps_the_backlog_for_another_while)
{
    start_pair("--repl-backlog-ttl 5");
    cut_link();
    rig_pass(4500 * MILLISECOND);
    tap_stream();
    expect(on(A), "CLIENT KILL TYPE replica", "1");
    rig_pass(4 * SECOND);
    expect_info(A, "repl_backlog_active", "1");
    rig_pass(3 * SECOND);
    expect_info(A, "repl_backlog_active", "0");
}

Test(replication, an_overflowed_backlog_costs_a_full_sync)
{
    start_pair("--repl-backlog-size 16kb");
    cut_link();
    for (int i = 0; i < 100; i++) {
        expect(on(A), textf("SETRANGE k%d 0 %01000d", i, i), "1000");
    }
    mend_link();
    expect_info(A, "sync_partial_err", "1");
    expect_info(A, "sync_full", "2");
    cr_assert(rig_same_data(A, B));
}

Test(replication, a_promoted_replica_reaps_while_its_own_replica_resumes)
{
    start_chain("");
    expect(on(A), "SET k v PX 100", "OK");
    rig_sync(B, A);
    rig_kill(A, SIM_KILL);
    rig_pass(SECOND);
    expect(on(B), "DBSIZE", "1");
    expect(on(B), "REPLICAOF NO ONE", "OK");
    await_info(B, "expired_keys", "1");
    rig_sync(C, B);
    expect(on(C), "DBSIZE", "0");
    expect_info(B, "sync_partial_ok", "1");
    expect_info(B, "sync_full", "1");
}

Test(replication, the_stream_carries_outcomes_and_a_deletion_goes_before_the_write_that_met_it)
{
    start_pair("");
    struct talker *tap = tap_stream();
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    expect(on(A), "SET k 1 NX PX 50", "OK");
    expect_heard(tap, "[SELECT, 0]");
    expect_heard(tap, textf("[SET, k, 1, PXAT, %s]", ask(on(A), "PEXPIRETIME k")));
    rig_pass(100 * MILLISECOND);
    expect(on(A), "INCR k", "1");
    expect_heard(tap, "[MULTI]");
    expect_heard(tap, "[UNLINK, k]");
    expect_heard(tap, "[INCR, k]");
    expect_heard(tap, "[EXEC]");
    expect(on(A), "CONFIG SET lazyfree-lazy-expire no", "OK");
    expect(on(A), "EXPIRE k -1", "1");
    expect_heard(tap, "[DEL, k]");
}

Test(replication, a_replica_refuses_writes_and_may_refuse_stale_reads)
{
    start_pair("--replica-serve-stale-data no");
    expect_start(on(B), "SET k v", "-READONLY");
    expect_start(on(B), "EVAL \"return redis.call('set','k','v')\" 0", "-READONLY");
    cut_link();
    expect_start(on(B), "GET k", "-MASTERDOWN");
}

Test(replication, wait_counts_only_replicas_that_have_applied_the_write)
{
    start_pair("");
    expect(on(A), "SET k v", "OK");
    expect(on(A), "WAIT 1 0", "1");
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    expect(on(A), "SET k w", "OK");
    expect(on(A), "WAIT 1 500", "0");
    tell(on(A), "WAIT 1 0");
    sim_heal(rig.nodes[A].machine, rig.nodes[B].machine);
    expect_heard(on(A), "1");
}

Test(replication, a_primary_needs_its_minimum_of_healthy_replicas)
{
    start_pair("--min-replicas-to-write 1 --min-replicas-max-lag 2");
    await_info(A, "min_slaves_good_slaves", "1");
    expect(on(A), "SET k v", "OK");
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    rig_pass(4 * SECOND);
    expect_start(on(A), "SET k v", "-NOREPLICAS");
    expect(on(A), "GET k", "v");
}

Test(replication, silence_ends_a_link_at_both_ends_and_pings_prevent_it)
{
    start_pair("--repl-timeout 3 --repl-ping-replica-period 1");
    rig_pass(20 * SECOND);
    expect_info(A, "sync_partial_ok", "0");
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    await_info(A, "connected_slaves", "0");
    await_info(B, "master_link_status", "down");
}

Test(replication, a_stalled_replica_is_dropped_at_its_output_limit)
{
    start_pair("--client-output-buffer-limit replica 64kb 0 0 --repl-backlog-size 16kb");
    sim_pause(rig.nodes[B].machine);
    for (int i = 0; i < 2000 && strcmp(info(A, "connected_slaves"), "0") != 0; i++) {
        expect(on(A), textf("SET k %010000d", i), "OK");
    }
    expect_info(A, "client_output_buffer_limit_disconnections", "1");
}

Test(replication, a_command_that_cannot_be_applied_is_a_loud_divergence_and_a_full_sync_mends_it)
{
    start_pair("");
    backlog_append(&rig.nodes[A].node->stream.backlog, SLICE("*2\r\n$4\r\nXADD\r\n$1\r\nk\r\n"));
    expect(on(A), "SET k v", "OK");
    await_info(A, "sync_full", "2");
    rig_sync(B, A);
    assert_contains(sim_log(rig.nodes[B].machine), "DIVERGED");
    cr_assert(rig_same_data(A, B));
}

Test(replication, a_command_that_this_server_lacks_stops_the_replica_once_and_is_named)
{
    start_pair("");
    backlog_append(&rig.nodes[A].node->stream.backlog, SLICE("*2\r\n$5\r\nPFADD\r\n$1\r\nk\r\n"));
    expect(on(A), "SET k v", "OK");
    rig_pass(60 * SECOND);
    expect_info(A, "sync_full", "1");
    expect_info(B, "master_link_status", "down");
    assert_contains(info(B, "master_link_stop_reason"), "PFADD");
    assert_contains(sim_log(rig.nodes[B].machine), "does not support HyperLogLog");
    expect(on(B), "REPLICAOF " AT_A, "OK");
    rig_sync(B, A);
    cr_assert(rig_same_data(A, B));
}

Test(replication, what_only_a_real_primary_would_stream_is_applied)
{
    static const char *const commands[] = {
        "RPUSH l a b a", "LREM l -9223372036854775808 a",
        "SET k a",       "SET k b IFEQ a XX",
        "EXEC",          "SAVE",
        "HSET h f 1",    "HPEXPIREAT h 281474976710657 FIELDS 1 f"};
    start_pair("");
    struct buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        render_command(&bytes, commands[i]);
    }
    backlog_append(&rig.nodes[A].node->stream.backlog, buffer_slice(&bytes));
    buffer_free(&bytes);
    expect(on(A), "SET other v", "OK");
    rig_sync(B, A);
    expect(on(B), "LRANGE l 0 -1", "[b]");
    expect(on(B), "GET k", "b");
    expect(on(B), "HPEXPIRETIME h FIELDS 1 f", "[281474976710657]");
    expect_info(B, "rdb_saves", "0");
    expect_info(A, "sync_full", "1");
}

Test(replication, a_restored_hash_is_streamed_in_a_form_that_redis_and_valkey_both_read)
{
    start_pair("");
    expect(on(A), "HSETEX h PXAT 4102444800000 FIELDS 1 f 1", "1");
    expect(on(A), "HSET h g 2", "1");
    rig_sync(B, A);
    struct talker *monitor = rig_connect(B);
    expect(monitor, "MONITOR", "OK");
    expect(on(A), "EVAL \"return redis.call('restore','copy',0,redis.call('dump','h'))\" 0", "OK");
    const char *line;
    while (strstr(line = hear(monitor), "RESTORE") == NULL) {
        cr_assert_str_neq(line, "(silence)");
    }
    assert_contains(line, "\"copy\" \"0\" \"\\x04"); /* a plain hash */
    assert_contains(hear(monitor), "\"HPEXPIREAT\" \"copy\" \"4102444800000\"");
    cr_assert(rig_same_data(A, B));
}

Test(replication, the_log_of_a_divergence_can_hide_user_data)
{
    start_pair("");
    expect(on(B), "CONFIG SET hide-user-data-from-log yes", "OK");
    backlog_append(&rig.nodes[A].node->stream.backlog,
                   SLICE("*2\r\n$5\r\nNOVEL\r\n$6\r\nsecret\r\n"));
    expect(on(A), "SET k v", "OK");
    await_info(B, "master_link_status", "down");
    assert_contains(sim_log(rig.nodes[B].machine), "'NOVEL (hidden)' failed: ERR unknown command");
    cr_assert_null(strstr(sim_log(rig.nodes[B].machine), "secret"));
}

Test(replication, what_a_scan_reaps_is_wrapped_only_inside_a_transaction)
{
    start_pair("");
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    int64_t sizes[2];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect(on(A), "MSETEX 2 a 1 b 1 PX 1", "1");
        rig_pass(5 * MILLISECOND);
        int64_t before = stream_offset(&rig.nodes[A].node->stream);
        ask(on(A), i == 0 ? "PING" : "MULTI");
        ask(on(A), "SCAN 0");
        ask(on(A), i == 0 ? "PING" : "EXEC");
        sizes[i] = stream_offset(&rig.nodes[A].node->stream) - before;
    }
    cr_assert_eq(sizes[0], 2 * strlen("*2\r\n$6\r\nUNLINK\r\n$1\r\na\r\n"));
    cr_assert_gt(sizes[1], sizes[0]);
    expect_info(A, "expired_keys_active", "0");
}

Test(replication, shard_messages_reach_only_shard_subscribers_on_a_replica)
{
    start_pair("");
    struct talker *listener = rig_connect(B);
    expect(listener, "PSUBSCRIBE *", "[psubscribe, *, 1]");
    expect(listener, "SSUBSCRIBE news", "[ssubscribe, news, 1]");
    expect(on(A), "SPUBLISH news hello", "0");
    expect_heard(listener, "[smessage, news, hello]");
    expect(listener, "SUNSUBSCRIBE", "[sunsubscribe, news, 0]");
}

Test(replication, failover_swaps_roles_and_loses_nothing)
{
    start_pair("");
    expect(on(A), "SET k v EX 100", "OK");
    expect(on(A), "FAILOVER", "OK");
    await_info(B, "role", "master");
    rig_sync(A, B);
    expect_info(A, "master_failover_state", "no-failover");
    expect_info(B, "sync_full", "0");
    expect_start(on(A), "SET k w", "-READONLY");
    expect(on(B), "GET k", "v");
}

Test(replication, failover_passes_over_a_dead_link_of_its_target)
{
    rig_start(A, "");
    struct talker *dead = rig_connect(A);
    expect(dead, textf("REPLCONF listening-port %s capa eof", strchr(AT_B, ' ') + 1), "OK");
    tell(dead, "PSYNC ? -1");
    await_info(A, "connected_slaves", "1");
    expect(on(A), "FAILOVER TO " AT_B, "-ERR FAILOVER target replica is not online.");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    rig_pass(SECOND);
    expect(on(A), "FAILOVER TO " AT_B, "OK");
    await_info(B, "role", "master");
}

Test(replication, failover_gives_up_at_its_timeout_and_lets_writes_go_on)
{
    start_pair("");
    sim_partition(rig.nodes[A].machine, rig.nodes[B].machine);
    expect(on(A), "FAILOVER TIMEOUT 500", "OK");
    tell(on(A), "SET k v");
    cr_assert_str_eq(hear_within(on(A), 400 * MILLISECOND), "(silence)");
    expect_heard(on(A), "OK");
    expect_info(A, "role", "master");
}

Test(replication, a_transaction_that_gives_up_the_role_cannot_write_afterwards)
{
    rig_start(A, "");
    expect(on(A), "MULTI", "OK");
    expect(on(A), "REPLICAOF " AT_B, "QUEUED");
    expect(on(A), "SET k v", "QUEUED");
    expect_start(on(A), "EXEC", "[OK, -READONLY");
}

Test(replication, messages_reach_the_subscribers_of_replicas)
{
    start_chain("");
    expect(on(C), "SUBSCRIBE news", "[subscribe, news, 1]");
    expect(on(A), "PUBLISH news hello", "0");
    expect_heard(on(C), "[message, news, hello]");
}

Test(replication, a_paused_replica_holds_the_stream_keeps_its_link_and_catches_up)
{
    rig_start(A, "--repl-timeout 3 --repl-ping-replica-period 1");
    rig_start(B, "--repl-timeout 3 --replicaof " AT_A);
    rig_sync(B, A);
    expect(on(B), "CLIENT PAUSE 10000 WRITE", "OK");
    expect(on(A), "SET k v", "OK");
    expect(on(A), "WAIT 1 8000", "0");
    expect(on(B), "GET k", "nil");
    expect_info(A, "sync_partial_ok", "0");
    expect(on(A), "WAIT 1 2100", "1");
    expect(on(B), "GET k", "v");
}

Test(replication, a_paused_replica_reconnects_and_holds_what_comes_with_the_answer)
{
    rig_start(A, "--repl-ping-replica-period 3600");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    expect(on(B), "CLIENT PAUSE 60000 WRITE", "OK");
    expect(on(B), "CLIENT KILL TYPE master", "1");
    expect(on(A), "SET k v", "OK");
    await_info(B, "master_link_status", "up");
    expect(on(B), "GET k", "nil");
    expect(on(B), "CLIENT UNPAUSE", "OK");
    rig_pass(5 * MILLISECOND);
    expect(on(B), "GET k", "v");
}

Test(replication, a_wait_inside_a_unit_counts_nobody_who_lacks_a_write)
{
    rig_start(A, "--appendonly yes --appendfsync always");
    rig_start(B, "--appendonly yes --appendfsync always --replicaof " AT_A);
    rig_sync(B, A);
    await_info(B, "aof_rewrite_in_progress", "0");
    const char *waits = "return {redis.call('wait', 1, 0), redis.call('waitaof', 1, 1, 0)}";
    expect(on(A), "SET k 1", "OK");
    expect(on(A), "WAITAOF 1 1 0", "[1, 1]");
    expect(on(A), textf("EVAL \"%s\" 0", waits), "[1, [1, 1]]");
    expect(on(A), textf("EVAL \"redis.call('incr', 'k') %s\" 0", waits), "[0, [0, 0]]");

    expect(on(A), "WAIT 1 0", "1");
    expect(on(A), "MULTI", "OK");
    expect(on(A), "INCR k", "QUEUED");
    expect(on(A), "WAIT 1 0", "QUEUED");
    expect(on(A), "EXEC", "[3, 0]");

    expect(on(B), "CLIENT PAUSE 60000 WRITE", "OK");
    expect(on(A), "INCR k", "4");
    expect(on(A), textf("EVAL \"%s\" 0", waits), "[0, [1, 0]]");
}
