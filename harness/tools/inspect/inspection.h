/* What `lapse inspect` finds out about an RDB or an AOF, and the two ways to show it. */
#pragma once

#include "harness/tools/inspect/census.h"
#include "persist/playback.h"

struct inspection {
    struct playback playback; /* its files, and any torn tail */
    unsigned rdb_version;     /* 0 for an AOF with no RDB in it */
    uint64_t commands;
    uint64_t skipped_commands; /* that Lapse does not have */
    struct census census;
};

/* `path` is an RDB, an AOF's manifest, folder or single file, or a server's folder. Begin the
 * census first, and free the inspection even on failure. */
bool inspection_run(struct inspection *inspection, struct host *host, const char *path,
                    struct error *error);
void inspection_free(struct inspection *inspection);

void inspection_print_text(const struct inspection *inspection);
void inspection_print_json(const struct inspection *inspection);
