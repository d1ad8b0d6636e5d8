#include "persist/mend.h"

#include "base/alloc.h"

static bool read_range(struct file *file, struct buffer *cached, size_t size, struct error *error)
{
    buffer_clear(cached);
    size_t count = 1;
    while (cached->length < size && count > 0) {
        if (!file_read(file, cached, size - cached->length, &count, error)) {
            return false;
        }
    }
    return true;
}

static bool mend_ranges(struct host *host, struct file *file, uint64_t size, struct error *error)
{
    struct buffer cached = {0};
    char *stored = allocate(STORED_RANGE);
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < size; offset += STORED_RANGE) {
        size_t count;
        ok = read_range(file, &cached, MIN(size - offset, STORED_RANGE), error) &&
             file_read_stored(file, offset, stored, STORED_RANGE, &count, error);
        if (ok && !slice_equal(buffer_slice(&cached), (struct slice){stored, count})) {
            host_mark(host, "hole mended");
            ok = file_overwrite(file, offset, buffer_slice(&cached), error);
        }
    }
    free(stored);
    buffer_free(&cached);
    return ok;
}

bool disk_mend(struct host *host, const char *path, struct error *error)
{
    struct file *file = disk_open(host, path, FILE_MEND, error);
    uint64_t size = 0;
    bool ok = file != NULL && file_size(file, &size, error);
    if (ok && size > 0) {
        /* The first sync may report an old failure. Only a second one speaks of the present. */
        file_sync(file, &(struct error){0});
        ok = file_sync(file, error) && mend_ranges(host, file, size, error) &&
             file_sync(file, error);
    }
    file_close(file);
    return ok;
}
