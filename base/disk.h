/*
 * The disk half of the seam. It promises what POSIX does and no more: a file's bytes survive a
 * power loss once the file is synced, and its name once its directory is.
 *
 * Errors carry the errno value and name the path.
 */
#pragma once

#include "base/buffer.h"
#include "base/host.h"

/* The cache forgets only whole pages, and none is larger than this. */
#define STORED_RANGE (2 * MIB)

enum file_mode {
    FILE_READ,
    FILE_CREATE, /* for writing, emptied if it exists */
    FILE_APPEND, /* for writing, created if it is missing */
    FILE_MEND,   /* for reading, and for file_overwrite */
};

struct file {
    const struct file_ops *ops;
};

struct file_ops {
    bool (*read)(struct file *file, char *bytes, size_t size, size_t *count, struct error *error);
    bool (*write)(struct file *file, struct slice bytes, size_t *count, struct error *error);
    bool (*read_stored)(struct file *file, uint64_t offset, char *bytes, size_t size, size_t *count,
                        struct error *error);
    bool (*overwrite)(struct file *file, uint64_t offset, struct slice bytes, struct error *error);
    bool (*sync)(struct file *file, struct error *error);
    bool (*truncate)(struct file *file, uint64_t size, struct error *error);
    bool (*size)(struct file *file, uint64_t *size, struct error *error);
    void (*close)(struct file *file);
};

enum path_kind {
    PATH_MISSING,
    PATH_FILE,
    PATH_DIRECTORY,
};

typedef void directory_visitor(void *context, const char *name);

struct disk_ops {
    struct file *(*open)(struct host *host, const char *path, enum file_mode mode,
                         struct error *error);
    struct file *(*create_like)(struct host *host, const char *path, const char *model,
                                struct error *error);
    struct file *(*claim)(struct host *host, const char *directory, const char *name,
                          struct error *error);
    bool (*probe)(struct host *host, const char *path, enum path_kind *kind, struct error *error);
    bool (*rename)(struct host *host, const char *from, const char *to, struct error *error);
    bool (*remove)(struct host *host, const char *path, struct error *error);
    bool (*make_directory)(struct host *host, const char *path, struct error *error);
    bool (*sync_directory)(struct host *host, const char *path, struct error *error);
    bool (*list)(struct host *host, const char *path, directory_visitor *visit, void *context,
                 struct error *error);
};

static inline struct file *disk_open(struct host *host, const char *path, enum file_mode mode,
                                     struct error *error)
{
    return host->disk->open(host, path, mode, error);
}

/* As FILE_CREATE, but if there is a file at `model`, the new one gets no permission that it lacks.
 */
static inline struct file *disk_create_like(struct host *host, const char *path, const char *model,
                                            struct error *error)
{
    return host->disk->create_like(host, path, model, error);
}

/* Reserves a name in a directory until the result is closed or the process ends. It changes nothing
 * on the disk, and binds only those who ask. Fails with EBUSY while the name is reserved. */
static inline struct file *disk_claim(struct host *host, const char *directory, const char *name,
                                      struct error *error)
{
    return host->disk->claim(host, directory, name, error);
}

static inline bool disk_probe(struct host *host, const char *path, enum path_kind *kind,
                              struct error *error)
{
    return host->disk->probe(host, path, kind, error);
}

/* Replaces `to` atomically. */
static inline bool disk_rename(struct host *host, const char *from, const char *to,
                               struct error *error)
{
    return host->disk->rename(host, from, to, error);
}

/* Succeeds when the file is already missing. */
static inline bool disk_remove(struct host *host, const char *path, struct error *error)
{
    return host->disk->remove(host, path, error);
}

/* Succeeds when the directory already exists. */
static inline bool disk_make_directory(struct host *host, const char *path, struct error *error)
{
    return host->disk->make_directory(host, path, error);
}

static inline bool disk_sync_directory(struct host *host, const char *path, struct error *error)
{
    return host->disk->sync_directory(host, path, error);
}

/* Visits the names in byte order, without "." and "..". The visitor may remove files. */
static inline bool disk_list(struct host *host, const char *path, directory_visitor *visit,
                             void *context, struct error *error)
{
    return host->disk->list(host, path, visit, context, error);
}

/* Reads up to `limit` bytes onto the end of `input`. `count` is 0 only at the end of the file. */
bool file_read(struct file *file, struct buffer *input, size_t limit, size_t *count,
               struct error *error);

/* Appends, going on after short writes. `bytes` is left as the part that was not written. */
bool file_write(struct file *file, struct slice *bytes, struct error *error);

/* Reads from the disk itself, and makes the cache forget what it held there. The file must be
 * synced, and the range must start and end at multiples of STORED_RANGE. */
static inline bool file_read_stored(struct file *file, uint64_t offset, char *bytes, size_t size,
                                    size_t *count, struct error *error)
{
    return file->ops->read_stored(file, offset, bytes, size, count, error);
}

/* Replaces bytes that the file has. */
static inline bool file_overwrite(struct file *file, uint64_t offset, struct slice bytes,
                                  struct error *error)
{
    return file->ops->overwrite(file, offset, bytes, error);
}

/* After a failure, the bytes written since the last success may be lost even if a later sync
 * succeeds. */
static inline bool file_sync(struct file *file, struct error *error)
{
    return file->ops->sync(file, error);
}

/* Later writes go to the new end. */
static inline bool file_truncate(struct file *file, uint64_t size, struct error *error)
{
    return file->ops->truncate(file, size, error);
}

static inline bool file_size(struct file *file, uint64_t *size, struct error *error)
{
    return file->ops->size(file, size, error);
}

/* Accepts NULL. */
static inline void file_close(struct file *file)
{
    if (file != NULL) {
        file->ops->close(file);
    }
}

/* Appends a whole file to `contents`, refusing one of more than `limit` bytes. */
bool disk_read_file(struct host *host, const char *path, size_t limit, struct buffer *contents,
                    struct error *error);
