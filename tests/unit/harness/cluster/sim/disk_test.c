/* What a simulated disk keeps, loses and refuses. */
#include <errno.h>

#include "harness/cluster/sim/drive.h"
#include "tests/support/host_rig.h"

enum care {
    SYNC_FILE = 1,
    SYNC_DIRECTORY = 2,
};

static bool append(struct file *file, const char *text, struct error *error)
{
    struct slice bytes = slice_of(text);
    return file != NULL && file_write(file, &bytes, error);
}

static bool replace_file(struct host *host, unsigned care)
{
    struct error error;
    struct file *file = disk_open(host, "temp", FILE_CREATE, &error);
    bool ok = append(file, "new", &error) && (!(care & SYNC_FILE) || file_sync(file, &error)) &&
              disk_rename(host, "temp", "data", &error) &&
              (!(care & SYNC_DIRECTORY) || disk_sync_directory(host, ".", &error));
    file_close(file);
    return ok;
}

static void expect_file(struct sim_machine *machine, const char *path, struct slice expected)
{
    struct slice contents;
    cr_assert(sim_get_file(machine, path, &contents));
    cr_assert(slice_equal(contents, expected), "%.*s", SLICE_ARGS(contents));
}

/* A bit for each of "", "n", "ne", "new" and "old" that some seed leaves in the file. */
static unsigned outcomes_of(unsigned care, uint64_t calls_before_crash, enum sim_ending ending)
{
    unsigned outcomes = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct sim *sim = sim_new(seed);
        struct sim_machine *machine = sim_add_machine(sim, "a");
        sim_put_file(machine, "data", SLICE("old"));
        sim_crash_after_disk_calls(machine, calls_before_crash, ending);
        if (replace_file(sim_boot(machine), care)) {
            sim_kill(machine, ending);
        }
        struct slice left;
        cr_assert(sim_get_file(machine, "data", &left));
        cr_assert(slice_is(left, "old") ||
                  slice_equal(left, slice_head(SLICE("new"), left.length)));
        outcomes |= 1U << (slice_is(left, "old") ? 4 : left.length);
        sim_free(sim);
    }
    return outcomes;
}

enum {
    TORN = 7,
    NEW = 8,
    OLD = 16,
    NO_CRASH = 100,
};

Test(sim_disk, each_missing_sync_shows_after_a_power_loss)
{
    cr_assert_eq(outcomes_of(SYNC_FILE | SYNC_DIRECTORY, NO_CRASH, SIM_POWER_LOSS), NEW);
    cr_assert_eq(outcomes_of(SYNC_FILE, NO_CRASH, SIM_POWER_LOSS), NEW | OLD);
    cr_assert_eq(outcomes_of(SYNC_DIRECTORY, NO_CRASH, SIM_POWER_LOSS), NEW | TORN);
    cr_assert_eq(outcomes_of(SYNC_FILE, NO_CRASH, SIM_POWER_LOSS_WORST), OLD);
    cr_assert_eq(outcomes_of(0, NO_CRASH, SIM_KILL), NEW);
}

Test(sim_disk, a_crash_can_fall_between_any_two_calls)
{
    const unsigned expected[] = {OLD, OLD, OLD, OLD, OLD | NEW, NEW};
    for (size_t calls = 0; calls < COUNT_OF(expected); calls++) {
        cr_assert_eq(outcomes_of(SYNC_FILE | SYNC_DIRECTORY, calls, SIM_POWER_LOSS),
                     expected[calls], "after %zu calls", calls);
    }
}

SIM_HOST_TEST(an_unsynced_directory_takes_its_synced_files_with_it)
{
    cr_assert(disk_make_directory(rig->host, "d", &rig->error));
    file_close(disk_open(rig->host, "d/f", FILE_CREATE, &rig->error));
    cr_assert(disk_sync_directory(rig->host, "d", &rig->error));
    cr_assert_eq(sim_disk_calls(rig->machine), 3);
    sim_kill(rig->machine, SIM_KILL);
    struct slice contents;
    cr_assert(sim_get_file(rig->machine, "d/f", &contents));
    sim_kill(rig->machine, SIM_POWER_LOSS_WORST);
    cr_assert_not(sim_get_file(rig->machine, "d/f", &contents));
}

SIM_HOST_TEST(a_sync_with_names_keeps_earlier_changes_of_names_and_no_later_ones)
{
    cr_assert(disk_make_directory(rig->host, "d", &rig->error));
    struct file *file = disk_open(rig->host, "d/f", FILE_CREATE, &rig->error);
    cr_assert(append(file, "kept", &rig->error) && sim_file_sync_with_names(file, &rig->error));
    cr_assert(disk_rename(rig->host, "d/f", "g", &rig->error));
    file_close(file);
    sim_kill(rig->machine, SIM_POWER_LOSS_WORST);
    expect_file(rig->machine, "d/f", SLICE("kept"));
}

SIM_HOST_TEST(a_write_at_an_offset_overwrites_and_then_extends)
{
    sim_put_file(rig->machine, "f", SLICE("abcd"));
    struct file *file = disk_open(rig->host, "f", FILE_APPEND, &rig->error);
    size_t count;
    cr_assert(sim_file_write_at(file, 0, SLICE("A"), &count, &rig->error) && count == 1);
    cr_assert(sim_file_write_at(file, 3, SLICE("DE"), &count, &rig->error) && count == 2);
    cr_assert(sim_file_write_at(file, SIZE_MAX, SLICE("F"), &count, &rig->error) && count == 1);
    cr_assert(sim_file_write_at(file, 8, SLICE("G"), &count, &rig->error) && count == 1);
    file_close(file);
    expect_file(rig->machine, "f", SLICE("AbcDEF\0\0G"));
}

SIM_HOST_TEST(a_power_loss_in_such_a_write_leaves_no_hole)
{
    sim_put_file(rig->machine, "f", SLICE("synced"));
    struct file *file = disk_open(rig->host, "f", FILE_APPEND, &rig->error);
    cr_assert(append(file, " and not", &rig->error));
    sim_crash_after_disk_calls(rig->machine, 0, SIM_POWER_LOSS_WORST);
    size_t count;
    cr_assert_not(sim_file_write_at(file, SIZE_MAX, SLICE("more"), &count, &rig->error));
    file_close(file);
    expect_file(rig->machine, "f", SLICE("synced"));
}

SIM_HOST_TEST(a_dead_program_cannot_touch_the_disk)
{
    sim_put_file(rig->machine, "deep/down/log", SLICE("kept"));
    struct file *file = disk_open(rig->host, "/deep/down/log", FILE_APPEND, &rig->error);
    sim_kill(rig->machine, SIM_KILL);
    cr_assert_not(append(file, "more", &rig->error));
    cr_assert_not(file_truncate(file, 0, &rig->error));
    cr_assert_not(disk_remove(rig->host, "deep/down/log", &rig->error));
    cr_assert_null(disk_open(rig->host, "deep/down/log", FILE_CREATE, &rig->error));
    file_close(file);
    expect_file(rig->machine, "deep/down/log", SLICE("kept"));
}

SIM_HOST_TEST(a_full_disk_takes_what_fits)
{
    struct file *file = disk_open(rig->host, "f", FILE_CREATE, &rig->error);
    sim_set_disk(rig->machine, (struct sim_disk_faults){.full = true, .room = 2});
    cr_assert_not(append(file, "abc", &rig->error));
    cr_assert_eq(rig->error.system_code, ENOSPC);
    sim_set_disk(rig->machine, (struct sim_disk_faults){.short_writes = true});
    uint64_t calls = sim_disk_calls(rig->machine);
    cr_assert(append(file, "cdefghijklmnopqrstuvwxyz", &rig->error));
    cr_assert_gt(sim_disk_calls(rig->machine), calls + 1);
    expect_file(rig->machine, "f", SLICE("abcdefghijklmnopqrstuvwxyz"));
    file_close(file);
}

SIM_HOST_TEST(a_later_sync_does_not_make_up_for_a_failed_one)
{
    sim_put_file(rig->machine, "f", SLICE("a"));
    struct file *file = disk_open(rig->host, "f", FILE_APPEND, &rig->error);
    sim_set_disk(rig->machine, (struct sim_disk_faults){.sync_fails = true});
    cr_assert(append(file, "b", &rig->error) && !file_sync(file, &rig->error));
    sim_set_disk(rig->machine, (struct sim_disk_faults){0});
    cr_assert(append(file, "c", &rig->error) && file_sync(file, &rig->error));
    file_close(file);
    expect_file(rig->machine, "f", SLICE("abc"));
    sim_kill(rig->machine, SIM_POWER_LOSS);
    expect_file(rig->machine, "f", SLICE("a\0c"));
}

SIM_HOST_TEST(an_unsynced_truncation_can_be_undone)
{
    sim_put_file(rig->machine, "f", SLICE("before"));
    file_close(disk_open(rig->host, "f", FILE_CREATE, &rig->error));
    sim_kill(rig->machine, SIM_POWER_LOSS_WORST);
    expect_file(rig->machine, "f", SLICE("before"));
}
