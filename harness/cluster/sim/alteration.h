/* Changes the RDB or the AOF that a node has left on its simulated disk. */
#pragma once

#include "harness/cluster/sim/sim.h"
#include "harness/scenario/scenario.h"

/* Set the first three, and zero the rest. */
struct altering {
    struct sim_machine *machine;
    const char *folder;
    struct settings config; /* that the node starts with */

    /* The last file that was changed. */
    char *path;
    struct buffer before;
    struct buffer after;
    bool is_removed;
};

/* Returns NULL, or else why the node's files give it nothing to change. */
const char *altering_apply(struct altering *altering, enum alteration alteration);
/* For one that loses data. False if somebody else had changed the file meanwhile. */
bool altering_undo(struct altering *altering);
void altering_free(struct altering *altering);
