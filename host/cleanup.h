/*
 * Work that must be done however this process ends. A small process stands by, and does it after a
 * SIGKILL, a SIGHUP or a crash. It sees memory as it was when it was started.
 */
#pragma once

#include "base/error.h"

struct cleanup;

/* `held` is a descriptor to keep open until the work is done, such as a lock, or -1. */
struct cleanup *cleanup_new(void (*work)(void *context), void *context, int held,
                            struct error *error);
/* Its work is to remove the folder. The name must outlive it. */
struct cleanup *cleanup_of_folder(char *path, struct error *error);
/* Does the work now, and frees it. Accepts NULL. */
void cleanup_finish(struct cleanup *cleanup);
