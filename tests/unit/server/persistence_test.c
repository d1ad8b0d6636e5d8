/* Each role's rule for expired keys, in each writer and loader. */
#include "tests/support/rig.h"

RIG_SUITE(persistence);

#define MINUTE (60 * SECOND)

static void await_files(int node)
{
    await_info(node, "rdb_bgsave_in_progress", "0");
    await_info(node, "aof_rewrite_scheduled", "0");
    await_info(node, "aof_rewrite_in_progress", "0");
}

/* Writes a file while k is past its deadline, and steps the clock back. Returns whether k is then
 * alive, on which the running node and the file must agree. */
static bool survives_writing(int node, const char *command)
{
    rig_set_clock(node, 2 * MINUTE);
    cr_assert_neq(ask(on(node), command)[0], '-');
    await_files(node);
    rig_set_clock(node, 0);
    const char *before = ask(on(node), "EXISTS k");
    rig_restart(node, SIM_KILL);
    expect(on(node), "EXISTS k", before);
    return strcmp(before, "1") == 0;
}

static const char *const writers[][2] = {
    {"", "SAVE"},
    {"", "BGSAVE"},
    {"--appendonly yes", "BGREWRITEAOF"},
    {"--appendonly yes --aof-use-rdb-preamble no", "BGREWRITEAOF"},
};

Test(persistence, a_primary_leaves_an_expired_key_out_for_good_or_keeps_it_if_told_to)
{
    for (size_t i = 0; i < 2 * COUNT_OF(writers); i++) {
        bool keeps = i % 2;
        rig_start(
            A, textf("%s --snapshot-expired-keys %s", writers[i / 2][0], keeps ? "keep" : "skip"));
        expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
        expect(on(A), "SET k v EX 60", "OK");
        cr_assert_eq(survives_writing(A, writers[i / 2][1]), keeps, "case %zu", i);
        rig_kill(A, SIM_KILL);
    }
}

Test(persistence, a_replica_writes_the_keys_that_it_hides)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        rig_start(A, "");
        expect(on(A), "SET k v EX 60", "OK");
        rig_start(B, textf("%s --replicaof " AT_A, writers[i][0]));
        rig_sync(B, A);
        await_files(B);
        rig_kill(A, SIM_KILL);
        cr_assert(survives_writing(B, writers[i][1]), "case %zu", i);
        rig_kill(B, SIM_KILL);
    }
}

Test(persistence, a_key_left_out_of_a_full_sync_stays_dead_on_the_primary_and_its_other_replica)
{
    rig_start(A, "");
    rig_start(B, "--replicaof " AT_A);
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    expect(on(A), "SET k v EX 60", "OK");
    rig_sync(B, A);
    rig_set_clock(A, 2 * MINUTE);
    rig_start(C, "--replicaof " AT_A);
    rig_sync(C, A);
    rig_set_clock(A, 0);
    rig_sync(B, A);
    for (int node = A; node <= C; node++) {
        expect(on(node), "DBSIZE", "0");
    }
}

Test(persistence, a_primary_drops_on_loading_and_its_replica_resumes_with_the_deletions)
{
    rig_start(A, "--save 3600 1");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    expect(on(A), "SELECT 5", "OK");
    expect(on(A), "SET k v EX 60", "OK");
    expect(on(A), "HSETEX h EX 60 FIELDS 1 brief v", "1");
    expect(on(A), "HSET h lasting v", "1");
    expect(on(A), "SHUTDOWN", "(closed)");
    rig_await_exit(A);
    rig_set_clock(A, 2 * MINUTE);
    rig_restart(A, SIM_KILL);
    expect_info(A, "rdb_last_load_keys_expired", "1");
    rig_sync(B, A);
    expect_info(A, "sync_full", "0");
    cr_assert(rig_same_data(A, B));
    assert_contains(info(B, "db5"), "keys=1,");
}

Test(persistence, a_replica_keeps_on_loading_and_resumes)
{
    rig_start(A, "");
    rig_start(B, "--save 3600 1 --replicaof " AT_A);
    expect(on(A), "SELECT 5", "OK");
    rig_sync(B, A);
    expect(on(A), "SET k v EX 60", "OK");
    rig_sync(B, A);
    sim_terminate(rig.nodes[B].machine);
    rig_await_exit(B);
    expect(on(A), "APPEND k w", "2");
    rig_set_clock(B, 2 * MINUTE);
    rig_restart(B, SIM_KILL);
    rig_sync(B, A);
    expect_info(A, "sync_full", "1");
    cr_assert(rig_same_data(A, B));
}

Test(persistence, replay_treats_keys_as_live_in_either_role_and_only_a_primary_reaps_afterwards)
{
    rig_start(A, "--appendonly yes");
    expect(on(A), "SET extended 1 EX 60", "OK");
    expect(on(A), "SET brief v EX 60", "OK");
    ask(on(A), "BGREWRITEAOF");
    await_files(A);
    expect(on(A), "INCR extended", "2");
    expect(on(A), "PERSIST extended", "1");
    rig_kill(A, SIM_KILL);
    rig_set_clock(A, 2 * MINUTE);

    rig_start(A, "--appendonly yes --replicaof " AT_B);
    expect(on(A), "GET extended", "2");
    expect(on(A), "DBSIZE", "2");
    rig_kill(A, SIM_KILL);
    rig_start(A, "--appendonly yes");
    await_info(A, "expired_keys", "1");
    rig_set_clock(A, 0);
    rig_restart(A, SIM_KILL);
    expect(on(A), "KEYS *", "[extended]");
}

Test(persistence, an_aof_can_begin_from_an_rdb_at_run_time_or_from_the_older_single_file)
{
    rig_start(A, "");
    expect(on(A), "SET first v", "OK");
    expect(on(A), "SAVE", "OK");
    rig_kill(A, SIM_KILL);
    rig_start(A, "--appendonly yes");
    expect(on(A), "CONFIG SET appendonly no", "OK");
    expect(on(A), "SET second v", "OK");
    expect(on(A), "CONFIG SET appendonly yes", "OK");
    expect(on(A), "SET third v", "OK");
    expect(on(A), "WAITAOF 1 0 0", "[1, 0]");
    rig_restart(A, SIM_POWER_LOSS_WORST);
    expect(on(A), "DBSIZE", "3");

    sim_put_file(rig.nodes[B].machine, "/data/appendonly.aof",
                 SLICE("*3\r\n$3\r\nSET\r\n$3\r\nold\r\n$1\r\nv\r\n"));
    rig_start(B, "--appendonly yes");
    expect(on(B), "SET new v", "OK");
    rig_restart(B, SIM_KILL);
    expect(on(B), "DBSIZE", "2");
}

Test(persistence, waitaof_waits_for_the_disks_of_replicas)
{
    rig_start(A, "");
    rig_start(B, "--appendonly yes --replicaof " AT_A);
    rig_sync(B, A);
    expect(on(A), "SET k v", "OK");
    expect(on(A), "WAITAOF 0 1 0", "[0, 1]");
    rig_kill(A, SIM_KILL);
    rig_restart(B, SIM_POWER_LOSS_WORST);
    expect(on(B), "GET k", "v");
}

Test(persistence, save_points_and_growth_start_work_by_themselves)
{
    rig_start(A, "--save 5 2 --appendonly yes --auto-aof-rewrite-min-size 1kb");
    expect(on(A), "SET a v", "OK");
    rig_pass(10 * SECOND);
    expect_info(A, "rdb_saves", "0");
    expect(on(A), textf("SET b %02000d", 0), "OK");
    await_info(A, "rdb_saves", "1");
    await_info(A, "aof_rewrites", "2");
    expect(on(A), "DEBUG RELOAD", "OK");
    expect(on(A), "DBSIZE", "2");
}

Test(persistence, a_long_load_answers_loading)
{
    rig_start(A, "--aof-use-rdb-preamble no");
    ask(on(A), "EVAL \"for i = 1, 200000 do redis.call('set', i, i) end\" 0");
    ask(on(A), "BGREWRITEAOF");
    await_files(A);
    rig_kill(A, SIM_KILL);
    rig_start(A, "--appendonly yes");
    expect_start(on(A), "GET 1", "-LOADING");
    await_info(A, "loading", "0");
    expect(on(A), "DBSIZE", "200000");
}

Test(persistence, long_strings_come_through_a_file_and_a_full_sync_compressed_or_not)
{
    static const char *const flags[] = {"--rdbcompression yes", "--rdbcompression no"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        rig_start(A, flags[i]);
        expect(on(A), "FLUSHALL", "OK");
        expect(on(A), "SETRANGE long 3000000 end", "3000003");
        expect(on(A), "SETRANGE long 0 start", "3000003");
        expect(on(A), "COPY long dead", "1");
        expect(on(A), "PEXPIRE dead 60000", "1");
        expect(on(A), "SET short v", "OK");
        expect(on(A), "SAVE", "OK");
        rig_start(B, "--replicaof " AT_A);
        rig_sync(B, A);
        cr_assert(rig_same_data(A, B));
        rig_kill(B, SIM_KILL);
        rig_set_clock(A, 2 * MINUTE);
        rig_restart(A, SIM_KILL);
        expect(on(A), "DBSIZE", "2");
        expect(on(A), "GETRANGE long 0 4", "start");
        expect(on(A), "GETRANGE long -3 -1", "end");
        rig_kill(A, SIM_KILL);
        rig_set_clock(A, 0);
    }
}
