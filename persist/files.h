/* Paths, and getting rid of files without stalling the loop. */
#pragma once

#include "base/disk.h"

/* The caller frees the result. */
char *path_join(const char *directory, const char *name);
/* Whether it names a file within a directory, and no other place. */
bool is_plain_file_name(struct slice name);

bool disk_file_size(struct host *host, const char *path, uint64_t *size, struct error *error);

/* Freeing a large file's blocks is slow, and happens at its last close. So hold it open while it
 * is removed or replaced, and close it in a job. NULL if it cannot be opened. */
struct file *file_hold(struct host *host, const char *path);
/* Accepts NULL. Jobs that already use the file finish first. */
void file_close_later(struct host *host, struct file *file);
/* Does all three. A failure only leaves the file where it was. */
bool disk_discard(struct host *host, const char *path);
