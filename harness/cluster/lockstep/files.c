/* Repeats each change to a guest's folder on the simulated disk. */
#include <errno.h>
#include <fcntl.h>

#include "harness/cluster/lockstep/guest.h"
#include "harness/cluster/sim/drive.h"

static char *path_on_disk(const struct guest *guest, const char *path)
{
    return text_format("%s/%s", guest->disk_folder, path);
}

static int64_t answer(struct guest *guest, bool ok, int64_t result, const struct error *error)
{
    guest->is_changing_disk = !sim_is_running(guest->machine);
    return ok ? result : -error->system_code;
}

static enum file_mode mode_for(int64_t flags)
{
    if ((flags & O_TRUNC) != 0) {
        return FILE_CREATE;
    }
    return (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY ? FILE_READ : FILE_APPEND;
}

int64_t serve_open(struct guest *guest, const struct shared_request *request)
{
    struct backing *backing = backing_new(guest);
    if (backing == NULL) {
        return -EMFILE;
    }
    char *path = path_on_disk(guest, request->text);
    struct error error;
    backing->file = disk_open(guest->host, path, mode_for(request->number), &error);
    free(path);
    shared_note_change(guest->shared,
                       backing->index); /* which frees it unless the server holds it */
    return answer(guest, backing->file != NULL, backing->index, &error);
}

int64_t serve_file(struct guest *guest, const struct shared_request *request)
{
    struct backing *backing = backing_at(guest, request->handle);
    if (backing == NULL || backing->file == NULL) {
        return -EBADF;
    }
    struct error error;
    size_t count = 0;
    bool ok;
    if (request->kind == REQUEST_WRITE) {
        struct slice bytes = {request->bytes, MIN((size_t)request->number, sizeof request->bytes)};
        size_t offset = request->offset < 0 ? SIZE_MAX : (size_t)request->offset;
        ok = sim_file_write_at(backing->file, offset, bytes, &count, &error);
    } else if (request->kind == REQUEST_TRUNCATE) {
        ok = file_truncate(backing->file, (uint64_t)request->number, &error);
    } else {
        ok = sim_file_sync_with_names(backing->file, &error);
    }
    return answer(guest, ok, (int64_t)count, &error);
}

int64_t serve_path(struct guest *guest, const struct shared_request *request)
{
    char *path = path_on_disk(guest, request->text);
    struct error error;
    bool ok;
    if (request->kind == REQUEST_RENAME) {
        char *new_path = path_on_disk(guest, request->new_path);
        ok = disk_rename(guest->host, path, new_path, &error);
        free(new_path);
    } else if (request->kind == REQUEST_REMOVE) {
        ok = disk_remove(guest->host, path, &error);
    } else {
        ok = disk_make_directory(guest->host, path, &error);
    }
    free(path);
    return answer(guest, ok, 0, &error);
}
