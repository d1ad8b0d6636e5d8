/* The table of descriptors, and the calls that work on every kind. */
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

struct descriptor descriptors[MAX_DESCRIPTORS];
int descriptor_count;

int descriptor_add(int number, struct descriptor descriptor)
{
    if (number >= MAX_DESCRIPTORS) {
        refuse("opens too many descriptors");
    }
    if (number >= 0) {
        descriptors[number] = descriptor;
        descriptor_count = MAX(descriptor_count, number + 1);
    }
    return number;
}

void descriptor_hold(struct descriptor *descriptor, int handle)
{
    descriptor->handle = handle;
    shared->handles[handle].holders = UINT32_C(1) << own_process;
}

enum descriptor_kind kind_of(int number)
{
    return number >= 0 && number < descriptor_count ? descriptors[number].kind : DESCRIPTOR_REAL;
}

bool is_socket(int number)
{
    enum descriptor_kind kind = kind_of(number);
    return kind == DESCRIPTOR_UNCONNECTED || kind == DESCRIPTOR_LISTENER ||
           kind == DESCRIPTOR_CONNECTION;
}

bool is_blocking(int number)
{
    int flags = fcntl(number, F_GETFL);
    return flags >= 0 && (flags & O_NONBLOCK) == 0;
}

/* A child may close all that it does not know, but it still needs the bell. */
REPLACES int close(int number)
{
    if (number == SHARED_BELL_DESCRIPTOR && is_held()) {
        return 0;
    }
    if (number >= 0 && number < descriptor_count) {
        if (descriptors[number].handle != 0) {
            shared_release(shared, descriptors[number].handle, own_process);
        }
        descriptors[number] = (struct descriptor){0};
    }
    if (is_held()) {
        shared_note_local_event(shared);
    }
    return REAL(close)(number);
}

REPLACES void closefrom(int first)
{
    for (; is_held() && first < MAX(descriptor_count, SHARED_BELL_DESCRIPTOR + 1); first++) {
        close(first);
    }
    REAL(closefrom)(first);
}

static void refuse_copy_of_socket(int number)
{
    if (is_socket(number)) {
        refuse("duplicates a socket");
    }
}

REPLACES int dup(int number)
{
    refuse_copy_of_socket(number);
    return REAL(dup)(number);
}

REPLACES int dup2(int number, int copy)
{
    refuse_copy_of_socket(number);
    return REAL(dup2)(number, copy);
}

/* The kernel keeps pipes. They change only in turns, so it gives the same answers each time. */
static ssize_t read_real(int number, void *bytes, size_t size)
{
    if (is_blocking(number)) {
        poll(&(struct pollfd){.fd = number, .events = POLLIN}, 1, -1);
    }
    ssize_t count = REAL(read)(number, bytes, size);
    if (count > 0) {
        shared_note_local_event(shared);
    }
    return count;
}

/* A pipe that is writable takes PIPE_BUF bytes without blocking. */
static ssize_t write_real(int number, const char *bytes, size_t size)
{
    bool blocks = is_blocking(number);
    size_t done = 0;
    do {
        if (blocks) {
            poll(&(struct pollfd){.fd = number, .events = POLLOUT}, 1, -1);
        }
        ssize_t count =
            REAL(write)(number, bytes + done, blocks ? MIN(size - done, PIPE_BUF) : size);
        if (count < 0) {
            return done > 0 ? (ssize_t)done : -1;
        }
        done += (size_t)count;
        shared_note_local_event(shared);
    } while (blocks && done < size);
    return (ssize_t)done;
}

REPLACES ssize_t read(int number, void *bytes, size_t size)
{
    if (!is_held() || kind_of(number) == DESCRIPTOR_FILE) {
        return REAL(read)(number, bytes, size);
    }
    if (kind_of(number) == DESCRIPTOR_TIMER) {
        return timer_read(number, bytes, size);
    }
    return is_socket(number) ? socket_read(number, bytes, size, 0) : read_real(number, bytes, size);
}

/* What read becomes in a fortified build. */
REPLACES ssize_t __read_chk(int number, void *bytes, size_t size, size_t room);
ssize_t __read_chk(int number, void *bytes, size_t size, size_t room)
{
    return read(number, bytes, MIN(size, room));
}

REPLACES ssize_t write(int number, const void *bytes, size_t size)
{
    if (!is_held()) {
        return REAL(write)(number, bytes, size);
    }
    if (kind_of(number) == DESCRIPTOR_FILE) {
        return file_write(number, bytes, size);
    }
    return is_socket(number) ? socket_write(number, bytes, size, 0)
                             : write_real(number, bytes, size);
}

REPLACES ssize_t writev(int number, const struct iovec *parts, int count)
{
    if (!is_held()) {
        return REAL(writev)(number, parts, count);
    }
    ssize_t total = 0;
    for (const struct iovec *part = parts; part < parts + count; part++) {
        ssize_t written = write(number, part->iov_base, part->iov_len);
        if (written < 0) {
            return total > 0 ? total : -1;
        }
        total += written;
        if ((size_t)written < part->iov_len) {
            break;
        }
    }
    return total;
}

/* The C library's own would read and write without passing through this one. */
REPLACES int eventfd_read(int number, eventfd_t *value)
{
    return read(number, value, sizeof *value) == sizeof *value ? 0 : -1;
}

REPLACES int eventfd_write(int number, eventfd_t value)
{
    return write(number, &value, sizeof value) == sizeof value ? 0 : -1;
}

/* Passes on the result of a call that has changed a real pair of sockets. */
static ssize_t noted(ssize_t count)
{
    if (count > 0 && is_held()) {
        shared_note_local_event(shared);
    }
    return count;
}

REPLACES ssize_t recv(int number, void *bytes, size_t size, int flags)
{
    return is_socket(number) ? socket_read(number, bytes, size, flags)
                             : noted(REAL(recv)(number, bytes, size, flags));
}

REPLACES ssize_t send(int number, const void *bytes, size_t size, int flags)
{
    return is_socket(number) ? socket_write(number, bytes, size, flags)
                             : noted(REAL(send)(number, bytes, size, flags));
}
