/*
 * Files in the server's folder. It reads real ones, but each change is also made on the simulated
 * disk, which decides what fails and what survives a power loss.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    SHORTEST_SYNC_NS = 100000,
    LONGEST_SYNC_NS = 1000000,
};

static bool works_in_folder;

/* The path from the folder on, or NULL if it leads elsewhere. */
static const char *within_folder(const char *path)
{
    size_t length = strlen(SHARED_FOLDER);
    if (!is_held()) {
        return NULL;
    }
    if (strncmp(path, SHARED_FOLDER, length) == 0 && (path[length] == '/' || path[length] == 0)) {
        return path + length;
    }
    return path[0] == '/' || !works_in_folder ? NULL : path;
}

REPLACES int chdir(const char *path)
{
    int result = REAL(chdir)(path);
    bool is_folder = strcmp(path, SHARED_FOLDER) == 0;
    if (result == 0 && works_in_folder && !is_folder) {
        refuse("leaves its folder, which is all that the simulated disk holds");
    }
    works_in_folder = works_in_folder || (result == 0 && is_folder && is_held());
    return result;
}

REPLACES char *getcwd(char *path, size_t size)
{
    if (!works_in_folder) {
        return REAL(getcwd)(path, size);
    }
    if (path == NULL) {
        return strdup(SHARED_FOLDER);
    }
    if (size < sizeof SHARED_FOLDER) {
        errno = ERANGE;
        return NULL;
    }
    return memcpy(path, SHARED_FOLDER, sizeof SHARED_FOLDER);
}

/* Repeats a real call that has succeeded. */
static int repeat(int result, enum request_kind kind, const char *path)
{
    if (result < 0 || within_folder(path) == NULL) {
        return result;
    }
    snprintf(shared->request.text, sizeof shared->request.text, "%s", within_folder(path));
    return (int)ask(kind);
}

static int64_t ask_about(int number, enum request_kind kind)
{
    shared->request.handle = descriptors[number].handle;
    return ask(kind);
}

REPLACES int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = (flags & O_CREAT) != 0 ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    int number;
    if (within_folder(path) == NULL) {
        return open_machine_file(path, &number) ? number : REAL(open)(path, flags, mode);
    }
    number = REAL(open)(path, flags, mode);
    shared->request.number = flags;
    int handle = repeat(number, REQUEST_OPEN, path);
    if (handle < 0) {
        int code = errno;
        REAL(close)(number);
        return fail_with(code);
    }
    descriptor_add(
        number, (struct descriptor){.kind = DESCRIPTOR_FILE, .appends = (flags & O_APPEND) != 0});
    descriptor_hold(&descriptors[number], handle);
    return number;
}
SAME_AS(open) int open64(const char *path, int flags, ...);

REPLACES int mkostemp(char *pattern, int flags)
{
    if (within_folder(pattern) == NULL) {
        return REAL(mkostemp)(pattern, flags);
    }
    for (char *letter = pattern + strlen(pattern); letter > pattern && *--letter == 'X';) {
        *letter = (char)('a' + random_next(&shared->entropy) % 26);
    }
    return open(pattern, flags | O_RDWR | O_CREAT | O_EXCL, 0600);
}
SAME_AS(mkostemp) int mkostemp64(char *pattern, int flags);

REPLACES int mkstemp(char *pattern)
{
    return mkostemp(pattern, 0);
}
SAME_AS(mkstemp) int mkstemp64(char *pattern);

ssize_t file_write(int number, const void *bytes, size_t size)
{
    size_t done = 0;
    for (int64_t taken = SHARED_QUEUE_SIZE; done < size && taken == SHARED_QUEUE_SIZE;) {
        const char *part = (const char *)bytes + done;
        shared->request.number = (int64_t)MIN(size - done, SHARED_QUEUE_SIZE);
        shared->request.offset = descriptors[number].appends ? -1 : lseek(number, 0, SEEK_CUR);
        memcpy(shared->request.bytes, part, (size_t)shared->request.number);
        taken = ask_about(number, REQUEST_WRITE);
        if (taken < 0) {
            return done > 0 ? (ssize_t)done : -1;
        }
        if (REAL(write)(number, part, (size_t)taken) != taken) {
            refuse("cannot write to the temporary folder, which may be full");
        }
        done += (size_t)taken;
    }
    spend(0);
    return (ssize_t)done;
}

REPLACES int ftruncate(int number, off_t size)
{
    int result = REAL(ftruncate)(number, size);
    if (result != 0 || kind_of(number) != DESCRIPTOR_FILE) {
        return result;
    }
    shared->request.number = size;
    return (int)ask_about(number, REQUEST_TRUNCATE);
}
SAME_AS(ftruncate) int ftruncate64(int number, off64_t size);

REPLACES int truncate(const char *path, off_t size)
{
    int number = open(path, O_WRONLY);
    if (number < 0) {
        return -1;
    }
    int result = ftruncate(number, size);
    close(number);
    return result;
}
SAME_AS(truncate) int truncate64(const char *path, off64_t size);

REPLACES int fsync(int number)
{
    if (kind_of(number) != DESCRIPTOR_FILE) {
        return REAL(fsync)(number);
    }
    /* Other threads go on meanwhile, and nothing is durable until the end. */
    sleep_until(monotonic_ns() + shared->sync_delay_ns + SHORTEST_SYNC_NS +
                (int64_t)(random_next(&shared->entropy) % (LONGEST_SYNC_NS - SHORTEST_SYNC_NS)));
    return kind_of(number) == DESCRIPTOR_FILE ? (int)ask_about(number, REQUEST_SYNC) : 0;
}
SAME_AS(fsync) int fdatasync(int number);

/* It promises nothing about a power loss. */
REPLACES int sync_file_range(int number, off64_t offset, off64_t size, unsigned flags)
{
    return is_held() ? 0 : REAL(sync_file_range)(number, offset, size, flags);
}

/* Advice to drop a file from the cache would write it out to the real disk. */
REPLACES int posix_fadvise(int number, off_t offset, off_t size, int advice)
{
    return is_held() ? 0 : REAL(posix_fadvise)(number, offset, size, advice);
}
SAME_AS(posix_fadvise) int posix_fadvise64(int number, off64_t offset, off64_t size, int advice);

/* ext4 writes a file out to the real disk when it takes another's place. */
static void remove_target(const char *from, const char *to)
{
    struct stat source;
    struct stat target;
    if (stat(from, &source) == 0 && stat(to, &target) == 0 && source.st_ino != target.st_ino) {
        REAL(unlink)(to);
    }
}

REPLACES int rename(const char *from, const char *to)
{
    if ((within_folder(from) == NULL) != (within_folder(to) == NULL)) {
        return fail_with(EXDEV);
    }
    if (within_folder(to) != NULL) {
        remove_target(from, to);
        snprintf(shared->request.new_path, sizeof shared->request.new_path, "%s",
                 within_folder(to));
    }
    return repeat(REAL(rename)(from, to), REQUEST_RENAME, from);
}

REPLACES int unlink(const char *path)
{
    return repeat(REAL(unlink)(path), REQUEST_REMOVE, path);
}

REPLACES int mkdir(const char *path, mode_t mode)
{
    return repeat(REAL(mkdir)(path, mode), REQUEST_MAKE_DIRECTORY, path);
}

static int number_in(void *cookie)
{
    return (int)((struct descriptor *)cookie - descriptors);
}

static ssize_t read_stream(void *cookie, char *bytes, size_t size)
{
    return read(number_in(cookie), bytes, size);
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t count;
         done < size && (count = write(number_in(cookie), bytes + done, size - done)) > 0;) {
        done += (size_t)count;
    }
    return (ssize_t)done;
}

static int seek_stream(void *cookie, off64_t *offset, int whence)
{
    *offset = lseek(number_in(cookie), *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *cookie)
{
    return close(number_in(cookie));
}

static int flags_for(const char *mode)
{
    int access = strchr(mode, '+') != NULL ? O_RDWR : O_WRONLY;
    return access | (mode[0] == 'w' ? O_CREAT | O_TRUNC : mode[0] == 'a' ? O_CREAT | O_APPEND : 0);
}

/* An ordinary stream would write without passing through this library. */
REPLACES FILE *fopen(const char *restrict path, const char *restrict mode)
{
    int number;
    if (within_folder(path) == NULL && open_machine_file(path, &number)) {
        return number < 0 ? NULL : fdopen(number, mode);
    }
    if (within_folder(path) == NULL || (mode[0] == 'r' && strchr(mode, '+') == NULL)) {
        return REAL(fopen)(path, mode);
    }
    if ((number = open(path, flags_for(mode), 0666)) < 0) {
        return NULL;
    }
    FILE *stream =
        fopencookie(&descriptors[number], mode,
                    (cookie_io_functions_t){read_stream, write_stream, seek_stream, close_stream});
    if (stream != NULL) {
        stream->_fileno = number; /* for fsync(fileno(stream)) */
    }
    return stream;
}
SAME_AS(fopen) FILE *fopen64(const char *restrict path, const char *restrict mode);
