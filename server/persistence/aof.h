/*
 * Appends effects to the AOF's newest file, and syncs it. Positions count the bytes that were ever
 * appended, so they hold across rewrites.
 *
 * A failed write is tried again until the disk takes it. A failed sync may have lost anything
 * since the last one, so then the AOF is rewritten from memory. Writes are refused meanwhile.
 */
#pragma once

#include "persist/aof_directory.h"
#include "primary/effects.h"

struct node;

enum fsync_policy {
    FSYNC_EVERY_SECOND,
    FSYNC_ALWAYS,
    FSYNC_NEVER,
};

struct aof {
    struct aof_directory directory;
    struct file *file; /* NULL while nothing is being appended */
    bool has_base;     /* or the first rewrite, which makes `file` count, is still to finish */
    unsigned db;       /* the one that `file` has selected */
    bool must_select;
    struct buffer unwritten;

    uint64_t appended;
    uint64_t stored; /* written, and under `always` synced */
    uint64_t synced;
    int64_t synced_offset; /* where the replication stream stood then */

    struct sync_job *sync_job; /* NULL unless one is running */
    struct mono_time last_sync;
    bool is_sync_wanted; /* by WAITAOF, whatever the policy */
    char *refusal;       /* the MISCONF error while it is failing, else NULL */

    uint64_t base_size; /* after the last rewrite or load */
    uint64_t size;
};

static inline bool aof_is_open(const struct aof *aof)
{
    return aof->file != NULL;
}

/* Whether a restart would recover what has been stored. */
static inline bool aof_is_whole(const struct aof *aof)
{
    return aof->file != NULL && aof->has_base;
}

static inline bool aof_has_stored(const struct aof *aof, uint64_t position)
{
    return aof->refusal == NULL || aof->stored >= position;
}

static inline bool aof_has_synced(const struct aof *aof, uint64_t position)
{
    return aof_is_whole(aof) && aof->synced >= position;
}

/* Does nothing unless it is open. */
void aof_append(struct node *node, const struct effects *effects);
/* Writes what was appended, and syncs it when that is due. */
void aof_flush(struct node *node);
bool aof_sync_now(struct node *node, struct error *error);
/* For a replica's acknowledgements. -1 when there is no whole AOF. */
int64_t aof_synced_offset(const struct node *node);

/* Claims the AOF and reads its manifest, unless that is done already. */
bool aof_open_directory(struct node *node, struct error *error);
/* Takes ownership, and closes the last one. What was not written to that one is dropped. */
void aof_switch_file(struct node *node, struct file *file);
/* The listed files now hold all that was appended before the open one. */
void aof_note_base(struct node *node);
/* The files no longer describe the data: stops appending until a rewrite has begun. */
void aof_start_over(struct node *node);
void aof_close(struct node *node);

/* For the table of directives. */
bool aof_apply_switch(struct node *node, struct error *error);
