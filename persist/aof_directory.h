/*
 * The folder that holds an AOF, and the changes that a rewrite makes to it. Only the manifest says
 * which files count, so each change writes and syncs its files and then replaces the manifest.
 * Whenever that is interrupted or fails, the old manifest and the new one both describe the data.
 */
#pragma once

#include "persist/atomic_file.h"
#include "persist/manifest.h"

struct aof_directory {
    struct host *host;
    char *parent;
    char *path;
    char *prefix; /* of every file's name */
    struct manifest manifest;
    /* The last numbers that were handed out. A failed attempt may have left its files in use. */
    int64_t base_sequence;
    int64_t increment_sequence;
    bool may_list_next; /* the manifest on the disk may list the next increment, which is empty */
};

/* The files of a rewrite that is under way. */
struct aof_rewrite {
    struct atomic_file base;
    struct manifest_part base_part;
    struct manifest_part increment_part; /* with no name if there is none */
    bool increment_is_listed;
};

/* Reads the manifest, if there is one, and changes nothing. Close it even on failure. */
bool aof_directory_open(struct aof_directory *directory, struct host *host, const char *parent,
                        const char *name, const char *prefix, struct error *error);
void aof_directory_close(struct aof_directory *directory);

static inline bool aof_directory_has_manifest(const struct aof_directory *directory)
{
    return manifest_last(&directory->manifest, PART_BASE) != NULL ||
           manifest_last(&directory->manifest, PART_INCREMENT) != NULL;
}

/* Of the base and the increments. */
bool aof_directory_size(const struct aof_directory *directory, uint64_t *size, struct error *error);

/* Removes history and temporary files, as far as it can. The manifest must be known to be on the
 * disk: call it after aof_directory_resume. */
void aof_directory_tidy(struct aof_directory *directory);

/* Opens the last increment for appending, adding one if there is none. */
struct file *aof_directory_resume(struct aof_directory *directory, struct error *error);

/* Opens `rewrite->base`. Follow with aof_rewrite_commit or aof_rewrite_abandon. */
bool aof_rewrite_begin(struct aof_directory *directory, struct aof_rewrite *rewrite, bool is_rdb,
                       struct error *error);

/* Creates the increment that will follow the new base. With `continues`, it follows the present
 * files too, which must be synced, and counts at once. Otherwise it counts from the commit. */
struct file *aof_rewrite_open_increment(struct aof_directory *directory,
                                        struct aof_rewrite *rewrite, bool continues,
                                        struct error *error);

/* Makes the new files the whole AOF, and removes the old ones. */
bool aof_rewrite_commit(struct aof_directory *directory, struct aof_rewrite *rewrite,
                        struct error *error);
/* Removes what does not count. Does nothing when no rewrite is under way. */
void aof_rewrite_abandon(struct aof_directory *directory, struct aof_rewrite *rewrite);
