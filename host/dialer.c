/* An outgoing connection: resolves the name off the loop, then tries each of its addresses. */
#include <errno.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/machine.h"
#include "host/network.h"

enum dial_state {
    DIAL_RESOLVING,
    DIAL_CONNECTING,
    DIAL_CONNECTED,
    DIAL_FAILED,
};

static const struct machine_state states[] = {
    [DIAL_RESOLVING] = {"resolving", MAY_ENTER(DIAL_CONNECTING)},
    [DIAL_CONNECTING] = {"connecting", MAY_ENTER(DIAL_CONNECTED) | MAY_ENTER(DIAL_FAILED)},
    [DIAL_CONNECTED] = {"connected", 0},
    [DIAL_FAILED] = {"failed", 0},
};

struct dialer {
    struct socket socket;
    struct host *host;
    struct address address;
    enum dial_state state;
    unsigned watched;
    struct socket *connection;
    struct timer *failure_reminder; /* stands in for a descriptor that is always ready */
    bool abandoned;                 /* closed while the lookup ran, which then frees it */

    /* The lookup's alone while it runs. */
    struct job lookup;
    struct addrinfo *candidates;
    struct addrinfo *untried;
    struct error error;
};

static struct dialer *self_of(struct socket *socket)
{
    return CONTAINER_OF(socket, struct dialer, socket);
}

static void watch(struct socket *socket, unsigned events)
{
    struct dialer *self = self_of(socket);
    self->watched = events;
    if (self->state == DIAL_CONNECTED) {
        socket_watch(self->connection, events);
    } else if (self->state == DIAL_FAILED && events != 0) {
        timer_start(self->failure_reminder, 0);
    }
}

static void enter(struct dialer *self, enum dial_state state)
{
    self->state = machine_move(states, self->state, state);
    watch(&self->socket, self->watched);
}

static void remind_of_failure(void *context)
{
    struct dialer *self = context;
    if (self->watched != 0) {
        timer_start(self->failure_reminder, 0);
        self->socket.on_ready(self->socket.context, self->watched);
    }
}

static void note_failure(struct dialer *self, int code)
{
    error_format(&self->error, code, "cannot connect to %s:%u", self->address.host,
                 self->address.port);
}

static struct socket *start_connecting(struct dialer *self, const struct addrinfo *candidate)
{
    union ip_address peer = {0};
    memcpy(&peer, candidate->ai_addr, candidate->ai_addrlen);
    int descriptor = open_tcp_socket(candidate->ai_family);
    if (descriptor >= 0 &&
        (connect(descriptor, &peer.any, candidate->ai_addrlen) == 0 || errno == EINPROGRESS)) {
        return tcp_socket_new(self->host, descriptor, &peer);
    }
    note_failure(self, errno);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return NULL;
}

static void on_ready(void *context, unsigned events);

static void try_next_address(struct dialer *self)
{
    socket_close(self->connection);
    self->connection = NULL;
    for (; self->untried != NULL && self->connection == NULL;
         self->untried = self->untried->ai_next) {
        self->connection = start_connecting(self, self->untried);
    }
    if (self->connection == NULL) {
        enter(self, DIAL_FAILED);
        return;
    }
    self->connection->on_ready = on_ready;
    self->connection->context = self;
    socket_watch(self->connection, SOCKET_WRITABLE);
}

static void on_ready(void *context, unsigned events)
{
    struct dialer *self = context;
    if (self->state == DIAL_CONNECTED) {
        self->socket.on_ready(self->socket.context, events);
        return;
    }
    int code = tcp_socket_error(self->connection);
    if (code == 0) {
        enter(self, DIAL_CONNECTED);
    } else {
        note_failure(self, code);
        try_next_address(self);
    }
}

static void destroy(struct dialer *self)
{
    if (self->candidates != NULL) {
        freeaddrinfo(self->candidates);
    }
    free(self);
}

static void look_up(struct job *job)
{
    struct dialer *self = CONTAINER_OF(job, struct dialer, lookup);
    self->candidates = resolve(&self->address, 0, &self->error);
}

static void try_candidates(struct dialer *self)
{
    self->untried = self->candidates;
    enter(self, DIAL_CONNECTING);
    try_next_address(self);
}

static void on_resolved(struct job *job)
{
    struct dialer *self = CONTAINER_OF(job, struct dialer, lookup);
    if (self->abandoned) {
        destroy(self);
    } else {
        try_candidates(self);
    }
}

static struct io_result not_connected(const struct dialer *self, struct error *error)
{
    if (self->state != DIAL_FAILED) {
        return (struct io_result){IO_WAIT, 0};
    }
    *error = self->error;
    return (struct io_result){IO_FAILED, 0};
}

static struct io_result read_bytes(struct socket *socket, char *bytes, size_t size,
                                   struct error *error)
{
    struct dialer *self = self_of(socket);
    return self->state == DIAL_CONNECTED
               ? self->connection->ops->read(self->connection, bytes, size, error)
               : not_connected(self, error);
}

static struct io_result write_bytes(struct socket *socket, struct slice bytes, struct error *error)
{
    struct dialer *self = self_of(socket);
    return self->state == DIAL_CONNECTED ? socket_write(self->connection, bytes, error)
                                         : not_connected(self, error);
}

static struct address peer_address(struct socket *socket)
{
    struct dialer *self = self_of(socket);
    return self->connection != NULL ? socket_peer(self->connection) : self->address;
}

static struct address local_address(struct socket *socket)
{
    struct dialer *self = self_of(socket);
    return self->connection != NULL ? socket_local(self->connection) : (struct address){0};
}

static void close_dialer(struct socket *socket, bool reset)
{
    struct dialer *self = self_of(socket);
    timer_free(self->failure_reminder);
    if (self->connection != NULL) {
        self->connection->ops->close(self->connection, reset);
    }
    if (self->state == DIAL_RESOLVING) {
        self->abandoned = true;
    } else {
        destroy(self);
    }
}

static void finish(struct socket *socket)
{
    struct dialer *self = self_of(socket);
    if (self->state == DIAL_CONNECTED) {
        socket_finish(self->connection);
    }
}

static const struct socket_ops dialer_ops = {
    .read = read_bytes,
    .write = write_bytes,
    .watch = watch,
    .peer = peer_address,
    .local = local_address,
    .close = close_dialer,
    .finish = finish,
};

struct socket *dial(struct host *host, const struct address *address)
{
    struct dialer *self = NEW(struct dialer);
    self->socket.ops = &dialer_ops;
    self->host = host;
    self->address = *address;
    self->failure_reminder = timer_new(host, remind_of_failure, self);
    self->lookup = (struct job){.work = look_up, .done = on_resolved};
    self->candidates = resolve(address, AI_NUMERICHOST, &self->error);
    if (self->candidates != NULL) {
        try_candidates(self);
    } else {
        system_submit_lookup(host, &self->lookup);
    }
    return &self->socket;
}
