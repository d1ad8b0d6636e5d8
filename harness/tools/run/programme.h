/* Everything that one `lapse run` does: its scenarios, on each of its servers. */
#pragma once

#include "harness/tools/run/performance.h"

struct venue {
    const char *server; /* NULL for lapse-server */
    struct server_identity identity;
};

struct programme {
    catalog entries;
    ARRAY(struct venue) venues;
    struct performance pattern; /* what the performances have in common */
    const char *folder;
    bool writes_markdown;
};

/* Refuses whatever can be known to be wrong, before anything starts. */
bool programme_check(const struct programme *programme, struct error *error);
/* Returns the exit status. */
int programme_perform(const struct programme *programme);
