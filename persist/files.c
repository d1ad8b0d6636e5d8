#include "persist/files.h"

#include "base/alloc.h"

struct closing {
    struct job job;
    struct file *file;
};

char *path_join(const char *directory, const char *name)
{
    return strcmp(directory, ".") == 0 ? text_copy(name) : text_format("%s/%s", directory, name);
}

bool is_plain_file_name(struct slice name)
{
    return name.length > 0 && !slice_is(name, ".") && !slice_is(name, "..") &&
           memchr(name.data, '/', name.length) == NULL &&
           memchr(name.data, '\0', name.length) == NULL;
}

bool disk_file_size(struct host *host, const char *path, uint64_t *size, struct error *error)
{
    struct file *file = disk_open(host, path, FILE_READ, error);
    bool ok = file != NULL && file_size(file, size, error);
    file_close(file);
    return ok;
}

struct file *file_hold(struct host *host, const char *path)
{
    struct error ignored;
    return disk_open(host, path, FILE_READ, &ignored);
}

static void close_file(struct job *job)
{
    file_close(CONTAINER_OF(job, struct closing, job)->file);
}

static void free_closing(struct job *job)
{
    free(CONTAINER_OF(job, struct closing, job));
}

void file_close_later(struct host *host, struct file *file)
{
    if (file != NULL) {
        struct closing *closing = NEW(struct closing);
        *closing = (struct closing){{.work = close_file, .done = free_closing}, file};
        host_submit_job(host, JOB_QUEUE_DISK, &closing->job);
    }
}

bool disk_discard(struct host *host, const char *path)
{
    struct error ignored;
    struct file *file = file_hold(host, path);
    bool ok = disk_remove(host, path, &ignored);
    file_close_later(host, file);
    return ok;
}
