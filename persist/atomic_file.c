#include "persist/atomic_file.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/number.h"
#include "persist/files.h"

#define TEMPORARY_PREFIX "temp-"

static void forget(struct atomic_file *atomic)
{
    free(atomic->directory);
    free(atomic->path);
    free(atomic->temporary_path);
    *atomic = (struct atomic_file){0};
}

bool atomic_file_open(struct atomic_file *atomic, struct host *host, const char *directory,
                      const char *name, struct error *error)
{
    /* Processes that replace the same file must not share a temporary one. */
    char *temporary_name =
        text_format(TEMPORARY_PREFIX "%" PRId64 "-%s", host_usage(host).process_id, name);
    *atomic = (struct atomic_file){.host = host,
                                   .directory = text_copy(directory),
                                   .path = path_join(directory, name),
                                   .temporary_path = path_join(directory, temporary_name)};
    free(temporary_name);
    atomic->file = disk_create_like(host, atomic->temporary_path, atomic->path, error);
    if (atomic->file == NULL) {
        forget(atomic);
        return false;
    }
    return true;
}

bool atomic_file_commit(struct atomic_file *atomic, struct error *error)
{
    struct host *host = atomic->host;
    struct file *replaced = file_hold(host, atomic->path);
    bool ok = file_sync(atomic->file, error) &&
              disk_rename(host, atomic->temporary_path, atomic->path, error) &&
              disk_sync_directory(host, atomic->directory, error);
    file_close_later(host, replaced);
    if (ok) {
        file_close(atomic->file);
        forget(atomic);
    } else {
        atomic_file_discard(atomic);
    }
    return ok;
}

void atomic_file_discard(struct atomic_file *atomic)
{
    if (atomic->file != NULL) {
        struct error ignored;
        disk_remove(atomic->host, atomic->temporary_path, &ignored);
        file_close_later(atomic->host, atomic->file);
        forget(atomic);
    }
}

bool atomic_file_write(struct host *host, const char *directory, const char *name,
                       struct slice contents, struct error *error)
{
    struct atomic_file atomic;
    bool ok = atomic_file_open(&atomic, host, directory, name, error) &&
              file_write(atomic.file, &contents, error) && atomic_file_commit(&atomic, error);
    atomic_file_discard(&atomic);
    return ok;
}

struct slice atomic_file_target(const char *name)
{
    struct slice rest = slice_of(name);
    if (!slice_starts_with(rest, TEMPORARY_PREFIX)) {
        return SLICE("");
    }
    rest = slice_skip(rest, strlen(TEMPORARY_PREFIX));
    uint64_t process_id;
    return parse_uint64(slice_take_until(&rest, '-'), &process_id) ? rest : SLICE("");
}
