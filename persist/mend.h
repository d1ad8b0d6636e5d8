/*
 * After a failed sync the kernel may keep bytes in its cache alone. They read back well, no later
 * sync writes them, and a power loss turns them into a hole. Whoever takes over such a file cannot
 * know of the failure, and so compares the cache with the disk.
 */
#pragma once

#include "base/disk.h"

/* Makes the disk hold all that reading the file gives. It writes only what differs, in place. */
bool disk_mend(struct host *host, const char *path, struct error *error);
