/* A machine's disk: a volume, and the faults that stand between it and the program. */
#pragma once

#include "harness/cluster/sim/volume.h"
#include "harness/cluster/sim/world.h"

struct drive {
    struct volume volume;
    struct random random;
    struct sim_disk_faults faults;
    uint64_t calls;
    bool will_crash;
    uint64_t crash_at_call;
    enum sim_ending crash_ending;
};

/* The functions that return an int give an errno value, or 0. */

/* Every call starts with one of these. Changes and syncs count, and are where crashes happen. */
int drive_begin_read(struct sim_process *process);
int drive_begin_change(struct sim_process *process);
/* Takes the time that a sync takes. */
int drive_flush(struct sim_process *process);

/* Turns an errno value, or 0, into a result with the system host's wording. */
bool drive_result(int code, const char *action, const char *path, struct error *error);

/* file.c */
struct file *sim_file_new(struct sim_process *process, struct inode *inode, const char *path,
                          enum file_mode mode);
/* As `write` would at that place, or at the end for SIZE_MAX. A gap is filled with zeroes. */
bool sim_file_write_at(struct file *file, size_t offset, struct slice bytes, size_t *count,
                       struct error *error);
/* As on a file system with a journal, where a sync also commits each earlier change of a name. */
bool sim_file_sync_with_names(struct file *file, struct error *error);
