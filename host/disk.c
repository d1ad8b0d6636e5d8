/* Files and directories, on POSIX calls. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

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

static bool read_stored(struct file *file, uint64_t offset, char *bytes, size_t size, size_t *count,
                        struct error *error)
{
    const struct system_file *self = file_of(file);
    errno = posix_fadvise(self->descriptor, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED);
    ssize_t result = errno != 0 ? -1 : pread(self->descriptor, bytes, size, (off_t)offset);
    *count = (size_t)MAX(result, 0);
    return succeeded(result, "read", self->path, error);
}

static bool overwrite(struct file *file, uint64_t offset, struct slice bytes, struct error *error)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t result = pwrite(file_of(file)->descriptor, bytes.data + done, bytes.length - done,
                                (off_t)(offset + done));
        if (!succeeded(result, "write", file_of(file)->path, error)) {
            return false;
        }
        done += (size_t)result;
    }
    return true;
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
    .read_stored = read_stored,
    .overwrite = overwrite,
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

static struct file *open_with(const char *path, enum file_mode mode, mode_t permissions,
                              struct error *error)
{
    static const int flags[] = {
        [FILE_READ] = O_RDONLY,
        [FILE_CREATE] = O_WRONLY | O_APPEND | O_CREAT | O_TRUNC,
        [FILE_APPEND] = O_WRONLY | O_APPEND | O_CREAT,
        [FILE_MEND] = O_RDWR,
    };
    int descriptor = open(path, flags[mode] | O_CLOEXEC, permissions);
    return succeeded(descriptor, "open", path, error) ? system_file_new(descriptor, path) : NULL;
}

static struct file *open_file(struct host *host, const char *path, enum file_mode mode,
                              struct error *error)
{
    (void)host;
    return open_with(path, mode, DEFFILEMODE, error);
}

static struct file *create_like(struct host *host, const char *path, const char *model,
                                struct error *error)
{
    (void)host;
    struct stat status;
    bool has_model = stat(model, &status) == 0;
    return open_with(path, FILE_CREATE, has_model ? status.st_mode & DEFFILEMODE : DEFFILEMODE,
                     error);
}

/* A lock on one byte of the directory, chosen by the name, leaves no file behind. A directory takes
 * only shared locks, so each claimant sets its own and then looks for another's. */
static struct file *claim(struct host *host, const char *directory, const char *name,
                          struct error *error)
{
    struct file *file = open_file(host, directory, FILE_READ, error);
    if (file == NULL) {
        return NULL;
    }
    int descriptor = file_of(file)->descriptor;
    struct flock own = {
        .l_type = F_RDLCK, .l_start = (off_t)(XXH3_64bits(name, strlen(name)) >> 2), .l_len = 1};
    struct flock other = own;
    other.l_type = F_WRLCK;
    if (succeeded(fcntl(descriptor, F_OFD_SETLK, &own), "lock", directory, error) &&
        succeeded(fcntl(descriptor, F_OFD_GETLK, &other), "lock", directory, error)) {
        if (other.l_type == F_UNLCK) {
            return file;
        }
        error_format(error, EBUSY, "cannot claim %s/%s", directory, name);
    }
    close_file(file);
    return NULL;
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
    .create_like = create_like,
    .claim = claim,
    .probe = probe,
    .rename = rename_file,
    .remove = remove_file,
    .make_directory = make_directory,
    .sync_directory = sync_directory,
    .list = list_directory,
};
