#include "base/disk.h"

bool file_read(struct file *file, struct buffer *input, size_t limit, size_t *count,
               struct error *error)
{
    if (!file->ops->read(file, buffer_reserve(input, limit), limit, count, error)) {
        return false;
    }
    buffer_commit(input, *count);
    return true;
}

bool file_write(struct file *file, struct slice *bytes, struct error *error)
{
    while (bytes->length > 0) {
        size_t count;
        if (!file->ops->write(file, *bytes, &count, error)) {
            return false;
        }
        *bytes = slice_skip(*bytes, count);
    }
    return true;
}

bool disk_read_file(struct host *host, const char *path, size_t limit, struct buffer *contents,
                    struct error *error)
{
    struct file *file = disk_open(host, path, FILE_READ, error);
    if (file == NULL) {
        return false;
    }
    size_t total = 0;
    size_t count = 0;
    bool ok;
    while ((ok = file_read(file, contents, 16 * KIB, &count, error)) && count > 0) {
        total += count;
        if (total > limit) {
            ok = error_set(error, "%s is larger than the limit of %zu bytes", path, limit);
            break;
        }
    }
    file_close(file);
    return ok;
}
