#include <criterion/criterion.h>
#include <sys/stat.h>

#include "harness/cluster/lockstep/guest.h"
#include "host/files.h"

static ino_t inode_of(const char *folder, const char *name)
{
    char *path = text_format("%s/%s", folder, name);
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "%s", path);
    free(path);
    return status.st_ino;
}

/* Returns whether the power loss kept both its first name and its last. */
static bool rename_twice_and_lose_power(struct sim_machine *machine)
{
    struct error error;
    struct slice contents;
    sim_put_directory(machine, "/data");
    sim_put_file(machine, "/data/first", SLICE("bytes"));
    struct host *host = sim_boot(machine);
    cr_assert(disk_rename(host, "/data/first", "/data/second", &error));
    cr_assert(disk_rename(host, "/data/second", "/data/last", &error));
    sim_kill(machine, SIM_POWER_LOSS);
    return sim_get_file(machine, "/data/first", &contents) &&
           sim_get_file(machine, "/data/last", &contents);
}

Test(lockstep_folder, a_file_with_two_names_is_restored_as_one)
{
    bool has_both = false;
    for (uint64_t seed = 1; !has_both; seed++) {
        cr_assert_lt(seed, 200);
        struct error error;
        struct sim *sim = sim_new(seed);
        struct guest guest = {.machine = sim_add_machine(sim, "a"),
                              .disk_folder = (char[]){"/data"}};
        has_both = rename_twice_and_lose_power(guest.machine);
        if (has_both) {
            guest.real_folder = folder_make_temporary("lapse-test", &error);
            cr_assert(folder_restore(&guest, &error), "%s", error.message);
            cr_assert_eq(inode_of(guest.real_folder, "first"), inode_of(guest.real_folder, "last"));
            folder_remove(guest.real_folder);
            free(guest.real_folder);
        }
        sim_free(sim);
    }
}
