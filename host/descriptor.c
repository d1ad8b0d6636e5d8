/* A socket on a file descriptor. Reading or writing is one system call, and so is a new watch. */
#include <errno.h>
#include <unistd.h>

#include "base/alloc.h"
#include "host/network.h"

struct descriptor_socket {
    struct socket socket;
    int descriptor;
    unsigned watched;
    struct event *readable;
    struct event *writable;
    union ip_address peer; /* kept, as the kernel forgets it when the connection fails */
};

static struct descriptor_socket *self_of(struct socket *socket)
{
    return CONTAINER_OF(socket, struct descriptor_socket, socket);
}

/* Unlike read and write, recv and send skip the file layer. */
static bool is_tcp(const struct descriptor_socket *self)
{
    return self->peer.any.sa_family != AF_UNSPEC;
}

static struct io_result outcome_of(ssize_t count, const char *action, struct error *error)
{
    if (count > 0) {
        return (struct io_result){IO_DONE, (size_t)count};
    }
    if (count == 0 || errno == EAGAIN || errno == EINTR) {
        return (struct io_result){IO_WAIT, 0};
    }
    error_format(error, errno, "cannot %s", action);
    return (struct io_result){IO_FAILED, 0};
}

static struct io_result read_bytes(struct socket *socket, char *bytes, size_t size,
                                   struct error *error)
{
    struct descriptor_socket *self = self_of(socket);
    ssize_t count =
        is_tcp(self) ? recv(self->descriptor, bytes, size, 0) : read(self->descriptor, bytes, size);
    if (count == 0 && size > 0) {
        return (struct io_result){IO_CLOSED, 0};
    }
    return outcome_of(count, "receive", error);
}

static struct io_result write_bytes(struct socket *socket, struct slice bytes, struct error *error)
{
    struct descriptor_socket *self = self_of(socket);
    ssize_t count = is_tcp(self) ? send(self->descriptor, bytes.data, bytes.length, MSG_NOSIGNAL)
                                 : write(self->descriptor, bytes.data, bytes.length);
    return outcome_of(count, "send", error);
}

static void switch_event(struct event *event, bool on)
{
    if (on) {
        event_add(event, NULL);
    } else {
        event_del(event);
    }
}

static void watch(struct socket *socket, unsigned events)
{
    struct descriptor_socket *self = self_of(socket);
    unsigned changed = self->watched ^ events;
    self->watched = events;
    if (changed & SOCKET_READABLE) {
        switch_event(self->readable, events & SOCKET_READABLE);
    }
    if (changed & SOCKET_WRITABLE) {
        switch_event(self->writable, events & SOCKET_WRITABLE);
    }
}

static struct address peer_address(struct socket *socket)
{
    return address_of(&self_of(socket)->peer);
}

static struct address local_address(struct socket *socket)
{
    union ip_address local = {0};
    socklen_t size = sizeof local;
    if (is_tcp(self_of(socket))) {
        getsockname(self_of(socket)->descriptor, &local.any, &size);
    }
    return address_of(&local);
}

/* Closing over unread input resets the connection, and drops what is still to be sent. */
static void discard_input(int descriptor)
{
    recv(descriptor, NULL, GIB, MSG_TRUNC);
}

static void close_descriptor(struct socket *socket, bool reset)
{
    struct descriptor_socket *self = self_of(socket);
    system_event_free(self->readable);
    system_event_free(self->writable);
    if (reset) {
        struct linger abortive = {.l_onoff = 1, .l_linger = 0};
        setsockopt(self->descriptor, SOL_SOCKET, SO_LINGER, &abortive, sizeof abortive);
    } else if (is_tcp(self)) {
        discard_input(self->descriptor);
    }
    close(self->descriptor);
    free(self);
}

static void finish(struct socket *socket)
{
    shutdown(self_of(socket)->descriptor, SHUT_WR);
}

static const struct socket_ops descriptor_ops = {
    .read = read_bytes,
    .write = write_bytes,
    .watch = watch,
    .peer = peer_address,
    .local = local_address,
    .close = close_descriptor,
    .finish = finish,
};

static void on_event(int descriptor, short what, void *context)
{
    (void)descriptor;
    struct socket *socket = context;
    socket->on_ready(socket->context, what & EV_READ ? SOCKET_READABLE : SOCKET_WRITABLE);
}

static struct descriptor_socket *wrap(struct host *host, int descriptor)
{
    struct descriptor_socket *self = NEW(struct descriptor_socket);
    self->socket.ops = &descriptor_ops;
    self->descriptor = descriptor;
    self->readable = system_event_new(host, descriptor, EV_READ, on_event, &self->socket);
    self->writable = system_event_new(host, descriptor, EV_WRITE, on_event, &self->socket);
    return self;
}

struct socket *system_host_adopt(struct host *host, int descriptor)
{
    evutil_make_socket_nonblocking(descriptor);
    evutil_make_socket_closeonexec(descriptor);
    return &wrap(host, descriptor)->socket;
}

struct socket *tcp_socket_new(struct host *host, int descriptor, const union ip_address *peer)
{
    struct descriptor_socket *self = wrap(host, descriptor);
    self->peer = *peer;
    return &self->socket;
}

int tcp_socket_error(struct socket *socket)
{
    int code = 0;
    socklen_t size = sizeof code;
    getsockopt(self_of(socket)->descriptor, SOL_SOCKET, SO_ERROR, &code, &size);
    return code;
}
