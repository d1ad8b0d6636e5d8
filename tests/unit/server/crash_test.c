/* Power losses, failing disks and damaged files. */
#include "tests/support/rig.h"

#define INCREMENT "/data/appendonlydir/appendonly.aof.1.incr.aof"

/* Returns whether the power failed, which it does in place of one of the command's disk calls. */
static bool loses_nothing(const char *flags, const char *command, uint64_t calls,
                          enum sim_ending ending)
{
    rig_begin_with_seed(calls);
    rig_start(A, flags);
    bool appends = strstr(flags, "appendonly") != NULL;
    expect(on(A), "SET n 1", "OK");
    expect(on(A), "SAVE", "OK");
    expect(on(A), "INCR n", "2");
    sim_crash_after_disk_calls(rig.nodes[A].machine, calls, ending);
    const char *reply = ask(on(A), command);
    long acknowledged = appends || strcmp(reply, "OK") == 0 ? 2 : 1;
    for (int i = 0; i < 8 && rig.nodes[A].node != NULL; i++) {
        reply = appends ? hear_within((tell(on(A), "INCR n"), on(A)), SECOND) : "";
        acknowledged = MAX(acknowledged, strtol(reply, NULL, 10));
        rig_pass(5 * MILLISECOND);
    }
    bool has_crashed = rig.nodes[A].node == NULL;
    rig_restart(A, ending);
    long recovered = strtol(ask(on(A), "GET n"), NULL, 10);
    cr_assert(recovered == acknowledged || recovered == acknowledged + 1,
              "%s after %lu calls: %ld of %ld", command, (unsigned long)calls, recovered,
              acknowledged);
    rig_end();
    return has_crashed;
}

Test(crash, power_loss_between_any_two_disk_calls_of_a_save_or_a_rewrite_loses_nothing)
{
    static const char *const cases[][2] = {
        {"", "SAVE"},
        {"", "BGSAVE"},
        {"--appendonly yes --appendfsync always", "BGREWRITEAOF"},
        {"--appendonly yes --appendfsync always --aof-use-rdb-preamble no", "BGREWRITEAOF"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (enum sim_ending ending = SIM_KILL; ending <= SIM_POWER_LOSS_WORST; ending++) {
            uint64_t calls = 0;
            while (loses_nothing(cases[i][0], cases[i][1], calls, ending)) {
                calls++;
            }
            cr_assert_geq(calls, 4);
        }
    }
}

Test(crash, a_rewrite_that_is_given_up_spares_what_a_failed_one_may_have_listed)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        rig_begin_with_seed(seed);
        struct sim_machine *machine = rig.nodes[A].machine;
        rig_start(A, "--appendonly yes --appendfsync always");
        expect(on(A), "SET k v", "OK");
        sim_set_disk(machine, (struct sim_disk_faults){.some_syncs_fail = true});
        ask(on(A), "BGREWRITEAOF");
        await_info(A, "aof_rewrite_in_progress", "0");
        sim_set_disk(machine, (struct sim_disk_faults){.sync_fails = true});
        expect_start(on(A), "SET unsure v", "-MISCONF");
        sim_set_disk(machine, (struct sim_disk_faults){.snapshots_fail = true});
        rig_pass(3 * SECOND);
        rig_restart(A, SIM_KILL);
        expect(on(A), "GET k", "v");
        rig_end();
    }
}

RIG_SUITE(disk);

Test(disk, one_that_is_full_or_cannot_sync_refuses_writes_until_it_recovers)
{
    const struct sim_disk_faults faults[] = {{.full = true, .room = 9}, {.sync_fails = true}};
    rig_start(A, "--appendonly yes --appendfsync always");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect(on(A), textf("SET before %zu", i), "OK");
        sim_set_disk(rig.nodes[A].machine, faults[i]);
        expect_start(on(A), "SET unsure v", "-MISCONF");
        rig_pass(3 * SECOND);
        expect_start(on(A), "SET refused v", "-MISCONF");
        expect(on(A), "GET before", textf("%zu", i));
        sim_set_disk(rig.nodes[A].machine, (struct sim_disk_faults){0});
        await_info(A, "aof_last_write_status", "ok");
        expect(on(A), textf("SET after %zu", i), "OK");
        rig_restart(A, SIM_POWER_LOSS_WORST);
        expect(on(A), "MGET before refused after", textf("[%zu, nil, %zu]", i, i));
    }
}

Test(disk, a_failed_save_keeps_the_old_file_refuses_writes_and_keeps_the_node_up)
{
    rig_start(A, "--save 3600 1");
    expect(on(A), "SET k old", "OK");
    expect(on(A), "SAVE", "OK");
    expect(on(A), "SET k new", "OK");
    sim_set_disk(rig.nodes[A].machine, (struct sim_disk_faults){.full = true});
    ask(on(A), "BGSAVE");
    await_info(A, "rdb_last_bgsave_status", "err");
    expect_start(on(A), "SET k newer", "-MISCONF");
    expect_start(on(A), "SHUTDOWN", "-ERR Errors trying to SHUTDOWN");
    rig_restart(A, SIM_KILL);
    expect(on(A), "GET k", "old");

    ask(on(A), "SAVE");
    sim_set_disk(rig.nodes[A].machine, (struct sim_disk_faults){0});
    await_info(A, "rdb_last_bgsave_status", "ok");
    expect(on(A), "SET k newest", "OK");
}

Test(disk, what_a_failed_sync_left_in_the_cache_is_stored_at_the_next_start_even_with_no_room)
{
    struct sim_machine *machine = rig.nodes[A].machine;
    rig_start(A, "--appendonly yes --appendfsync always");
    expect(on(A), textf("SET long %0*d", (int)STORED_RANGE, 1), "OK");
    sim_set_disk(machine, (struct sim_disk_faults){.sync_fails = true});
    expect_start(on(A), "SET unsure v", "-MISCONF");
    rig_kill(A, SIM_KILL);
    if (rig_try_start(A, "--appendonly yes --appendfsync always")) {
        rig_await_exit(A);
    }

    sim_set_disk(machine, (struct sim_disk_faults){.full = true, .room = 100});
    rig_restart(A, SIM_KILL);
    expect(on(A), "SET after v", "OK");
    rig_restart(A, SIM_POWER_LOSS_WORST);
    expect(on(A), "MGET unsure after", "[v, v]");
}

Test(disk, a_start_removes_what_killed_saves_left_and_nothing_else)
{
    static const char *const kept[] = {"/data/temp-7-other.rdb", "/data/temp-7-dump.rdb.mine",
                                       "/data/temp-notes-dump.rdb"};
    struct sim_machine *machine = rig.nodes[A].machine;
    struct slice contents;
    sim_put_file(machine, "/data/temp-7-dump.rdb", SLICE("REDIS"));
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        sim_put_file(machine, kept[i], SLICE("mine"));
    }
    rig_start(A, "");
    cr_assert_not(sim_get_file(machine, "/data/temp-7-dump.rdb", &contents));
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        cr_assert(sim_get_file(machine, kept[i], &contents), "%s is gone", kept[i]);
    }
}

static const char *file_text(const char *path)
{
    struct slice contents;
    cr_assert(sim_get_file(rig.nodes[A].machine, path, &contents));
    return textf("%.*s", SLICE_ARGS(contents));
}

Test(disk, a_torn_tail_is_cut_back_to_the_last_whole_unit_and_damage_before_it_is_refused)
{
    rig_start(A, "--appendonly yes");
    expect(on(A), "SET k v", "OK");
    rig_kill(A, SIM_KILL);
    const char *whole = file_text(INCREMENT);
    const char *torn =
        textf("%s*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$1\r\nk\r\n*1\r\n$4\r\nEX", whole);

    sim_put_file(rig.nodes[A].machine, INCREMENT, slice_of(textf("%s?%s", whole, whole)));
    cr_assert_not(rig_try_start(A, "--appendonly yes"));
    assert_contains(rig.nodes[A].failure.message, textf("at offset %zu", strlen(whole)));

    sim_put_file(rig.nodes[A].machine, INCREMENT, slice_of(torn));
    cr_assert_not(rig_try_start(A, "--appendonly yes --aof-load-truncated no"));
    cr_assert_str_eq(file_text(INCREMENT), torn);
    rig_start(A, "--appendonly yes");
    expect(on(A), "GET k", "v");
    cr_assert_str_eq(file_text(INCREMENT), whole);
}

Test(disk, a_base_that_is_cut_short_is_refused_even_before_an_empty_increment)
{
    const char *base = "/data/appendonlydir/appendonly.aof.1.base.aof";
    const char *cut = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r";
    rig_start(A, "--appendonly yes --aof-use-rdb-preamble no");
    rig_kill(A, SIM_KILL);
    sim_put_file(rig.nodes[A].machine, base, slice_of(cut));
    cr_assert_not(rig_try_start(A, "--appendonly yes"));
    assert_contains(rig.nodes[A].failure.message, "it is cut short");
    cr_assert_str_eq(file_text(base), cut);
}

Test(disk, a_damaged_rdb_is_refused_and_left_as_it_is)
{
    sim_put_file(rig.nodes[A].machine, "/data/dump.rdb", SLICE("REDIS0009\xfe"));
    cr_assert_not(rig_try_start(A, "--save 1 1"));
    assert_contains(rig.nodes[A].failure.message, "dump.rdb: at offset");
    cr_assert_str_eq(file_text("/data/dump.rdb"), "REDIS0009\xfe");
}
