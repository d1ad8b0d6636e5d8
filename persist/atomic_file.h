/*
 * Replaces a file so that a crash at any moment leaves the old one or the new one, whole. The new
 * one is written under a temporary name beside it.
 */
#pragma once

#include "base/disk.h"

/* All zeroes is one that is not open. */
struct atomic_file {
    struct host *host;
    struct file *file; /* write here */
    char *directory;
    char *path;
    char *temporary_path;
};

bool atomic_file_open(struct atomic_file *atomic, struct host *host, const char *directory,
                      const char *name, struct error *error);
/* Syncs it, gives it its name and closes it. After a failure, either file may have the name. */
bool atomic_file_commit(struct atomic_file *atomic, struct error *error);
/* Closes and removes it, if it is open. */
void atomic_file_discard(struct atomic_file *atomic);

bool atomic_file_write(struct host *host, const char *directory, const char *name,
                       struct slice contents, struct error *error);

/* The name that a temporary file was to get. Empty if `name` is not that of a temporary file. */
struct slice atomic_file_target(const char *name);
