#include "harness/cluster/sim/drive.h"

#include <errno.h>

struct drive *drive_new(struct random random)
{
    struct drive *drive = NEW(struct drive);
    volume_init(&drive->volume);
    drive->random = random;
    return drive;
}

void drive_free(struct drive *drive)
{
    volume_free(&drive->volume);
    free(drive);
}

void drive_lose_power(struct drive *drive, bool worst)
{
    volume_lose_power(&drive->volume, worst ? NULL : &drive->random);
}

void drive_cancel_crash(struct drive *drive)
{
    drive->will_crash = false;
}

int drive_begin_read(struct sim_process *process)
{
    return process_has_ended(process) ? EIO : 0;
}

int drive_begin_change(struct sim_process *process)
{
    struct drive *drive = process->machine->drive;
    if (process_has_ended(process)) {
        return EIO;
    }
    if (drive->will_crash && drive->calls == drive->crash_at_call) {
        drive->will_crash = false;
        process_end(process, drive->crash_ending);
        return EIO;
    }
    drive->calls++;
    return 0;
}

int drive_flush(struct sim_process *process)
{
    struct drive *drive = process->machine->drive;
    process_bill(process, random_between(&drive->random, 100000, 1000000) +
                              nanoseconds_of(drive->faults.sync_delay_us));
    bool fails = drive->faults.sync_fails ||
                 (drive->faults.some_syncs_fail && random_below(&drive->random, 4) == 0);
    return fails ? EIO : 0;
}

bool drive_result(int code, const char *action, const char *path, struct error *error)
{
    return code == 0 || error_set_system(error, code, "cannot %s %s", action, path);
}

struct sim_disk_faults sim_disk(const struct sim_machine *machine)
{
    return machine->drive->faults;
}

void sim_set_disk(struct sim_machine *machine, struct sim_disk_faults faults)
{
    machine->drive->faults = faults;
}

uint64_t sim_disk_calls(const struct sim_machine *machine)
{
    return machine->drive->calls;
}

void sim_crash_after_disk_calls(struct sim_machine *machine, uint64_t calls, enum sim_ending ending)
{
    struct drive *drive = machine->drive;
    drive->will_crash = true;
    drive->crash_at_call = drive->calls + calls;
    drive->crash_ending = ending;
}

static struct inode *put(struct volume *volume, const char *path, bool is_directory)
{
    char *plain = volume_path(path);
    struct inode *inode = volume_find(volume, slice_of(plain));
    if (inode == NULL) {
        char *parent = slice_to_text(path_parent(plain));
        put(volume, parent, true);
        free(parent);
        inode = volume_create(volume, plain, is_directory);
    }
    volume_sync_directory(volume, path_parent(plain));
    free(plain);
    return inode;
}

void sim_put_directory(struct sim_machine *machine, const char *path)
{
    put(&machine->drive->volume, path, true);
}

void sim_put_file(struct sim_machine *machine, const char *path, struct slice contents)
{
    struct buffer copy = {0}; /* as `contents` may be part of this very file */
    buffer_append(&copy, contents);
    struct inode *inode = put(&machine->drive->volume, path, false);
    inode_resize(inode, 0);
    buffer_free(&inode->current);
    inode->current = copy;
    inode_sync(inode);
}

bool sim_can_put_file(struct sim_machine *machine, const char *path)
{
    size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        const struct inode *inode =
            end == length || path[end] == '/'
                ? volume_find(&machine->drive->volume, (struct slice){path, end})
                : NULL;
        if (inode != NULL && inode->is_directory == (end == length)) {
            return false;
        }
    }
    return true;
}

void sim_remove_file(struct sim_machine *machine, const char *path)
{
    char *plain = volume_path(path);
    volume_remove(&machine->drive->volume, plain);
    volume_sync_directory(&machine->drive->volume, path_parent(plain));
    free(plain);
}

bool sim_get_file(struct sim_machine *machine, const char *path, struct slice *contents)
{
    char *plain = volume_path(path);
    struct inode *inode = volume_find(&machine->drive->volume, slice_of(plain));
    free(plain);
    if (inode == NULL || inode->is_directory) {
        return false;
    }
    *contents = buffer_slice(&inode->current);
    return true;
}
