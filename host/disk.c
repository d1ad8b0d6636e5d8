/* Files and directories, on POSIX calls. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "host/internal.h"

struct system_file {
    struct file file;
    int descriptor;
    char *path;
};

static struct system_file *file_of(struct file *file)
{
    return CONTAINER_OF(file, struct system_file, file);
}

int system_file_descriptor(struct file *file)
{
    return file_of(file)->descriptor;
}

/* Turns a system call's result into ours. */
static bool succeeded(ssize_t result, const char *action, const char *path, struct error *error)
{
    return result >= 0 || error_set_system(error, errno, "cannot %s %s", action, path);
}

static bool read_file(struct file *file, char *bytes, size_t size, size_t *count,
                      struct error *error)
{
    ssize_t result = read(file_of(file)->descriptor, bytes, size);
    *count = (size_t)MAX(result, 0);
    return succeeded(result, "read", file_of(file)->path, error);
}

static bool write_file(struct file *file, struct slice bytes, size_t *count, struct error *error)
{
    ssize_t result = write(file_of(file)->descriptor, bytes.data, bytes.length);
    *count = (size_t)MAX(result, 0);
    return succeeded(result, "write", file_of(file)->path, error);
}

static bool sync_file(struct file *file, struct error *error)
{
    return succeeded(fdatasync(file_of(file)->descriptor), "sync", file_of(file)->path, error);
}

static bool truncate_file(struct file *file, uint64_t size, struct error *error)
{
    int result = ftruncate(file_of(file)->descriptor, (off_t)size);
    return succeeded(result, "truncate", file_of(file)->path, error);
}

static bool measure_file(struct file *file, uint64_t *size, struct error *error)
{
    struct stat status = {0};
    int result = fstat(file_of(file)->descriptor, &status);
    *size = (uint64_t)status.st_size;
    return succeeded(result, "examine", file_of(file)->path, error);
}

static void close_file(struct file *file)
{
    struct system_file *self = file_of(file);
    close(self->descriptor);
    free(self->path);
    free(self);
}

static const struct file_ops system_file_ops = {
    .read = read_file,
    .write = write_file,
    .sync = sync_file,
    .truncate = truncate_file,
    .size = measure_file,
    .close = close_file,
};

struct file *system_file_new(int descriptor, const char *path)
{
    struct system_file *self = NEW(struct system_file);
    *self = (struct system_file){{&system_file_ops}, descriptor, text_copy(path)};
    return &self->file;
}

static struct file *open_file(struct host *host, const char *path, enum file_mode mode,
                              struct error *error)
{
    (void)host;
    static const int flags[] = {
        [FILE_READ] = O_RDONLY,
        [FILE_CREATE] = O_WRONLY | O_APPEND | O_CREAT | O_TRUNC,
        [FILE_APPEND] = O_WRONLY | O_APPEND | O_CREAT,
    };
    int descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    return succeeded(descriptor, "open", path, error) ? system_file_new(descriptor, path) : NULL;
}

static bool probe(struct host *host, const char *path, enum path_kind *kind, struct error *error)
{
    (void)host;
    struct stat status;
    if (stat(path, &status) != 0) {
        *kind = PATH_MISSING;
        return errno == ENOENT || succeeded(-1, "examine", path, error);
    }
    *kind = S_ISDIR(status.st_mode) ? PATH_DIRECTORY : PATH_FILE;
    return true;
}

static bool rename_file(struct host *host, const char *from, const char *to, struct error *error)
{
    (void)host;
    return rename(from, to) == 0 ||
           error_set_system(error, errno, "cannot rename %s to %s", from, to);
}

static bool remove_file(struct host *host, const char *path, struct error *error)
{
    (void)host;
    return unlink(path) == 0 || errno == ENOENT || succeeded(-1, "remove", path, error);
}

static bool make_directory(struct host *host, const char *path, struct error *error)
{
    enum path_kind kind;
    return (probe(host, path, &kind, error) && kind == PATH_DIRECTORY) ||
           succeeded(mkdir(path, 0777), "create the directory", path, error);
}

static bool sync_directory(struct host *host, const char *path, struct error *error)
{
    (void)host;
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return succeeded(descriptor, "sync the directory", path, error);
    }
    bool ok = succeeded(fsync(descriptor), "sync the directory", path, error);
    close(descriptor);
    return ok;
}

static int is_named(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int in_byte_order(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool list_directory(struct host *host, const char *path, directory_visitor *visit,
                           void *context, struct error *error)
{
    (void)host;
    struct dirent **entries;
    int count = scandir(path, &entries, is_named, in_byte_order);
    if (count < 0) {
        return succeeded(count, "list", path, error);
    }
    for (int i = 0; i < count; i++) {
        visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

const struct disk_ops system_disk_ops = {
    .open = open_file,
    .probe = probe,
    .rename = rename_file,
    .remove = remove_file,
    .make_directory = make_directory,
    .sync_directory = sync_directory,
    .list = list_directory,
};
