/* Writes the RDB file: for SAVE, for BGSAVE, and at save points. */
#pragma once

#include "persist/atomic_file.h"
#include "server/persistence/snapshot_task.h"

struct saver {
    struct snapshot_task task; /* set `is_wanted` to ask for a background save */
    struct atomic_file file;
    bool is_flushed; /* FLUSHALL has emptied the data, and the file still has it */
    uint64_t changes_at_start;
    uint64_t saved_changes;
    struct mono_time saved_at;
    struct wall_time saved_at_wall;
};

/* No background save may be running. */
bool saver_save_now(struct node *node, struct error *error);
void saver_cancel(struct node *node);

void saver_note_saved(struct node *node, uint64_t changes);
/* With save points, the RDB is replaced before the reply leaves, so that a crash brings nothing
 * back. */
void saver_note_flushed(struct node *node);
void saver_check_save_points(struct node *node);
void saver_end_turn(struct node *node);
