/* Listening sockets. */
#include <errno.h>
#include <unistd.h>

#include "base/alloc.h"
#include "host/network.h"
#include "host/tls.h"

enum {
    ACCEPTS_PER_TURN = 256,
    RETRY_US = 100 * MILLISECOND,
};

struct system_listener {
    struct listener listener;
    struct listen_request request;
    int descriptor;
    struct event *readable;
    struct timer *retry;
    bool accepting; /* so on_readable frees it if a handler closes it */
    bool closed;
    bool failing; /* so a shortage is reported once, not at each retry */
};

static void resume(void *context)
{
    struct system_listener *self = context;
    event_add(self->readable, NULL);
}

/* The connection stays queued, so watching on would spin. */
static void back_off(struct system_listener *self, int code)
{
    event_del(self->readable);
    timer_start(self->retry, RETRY_US);
    if (!self->failing) {
        self->failing = true;
        struct error error;
        error_format(&error, code, "port %u", self->listener.port);
        self->request.on_accept(self->request.context, NULL, &error);
    }
}

static void hand_over(struct system_listener *self, struct socket *socket)
{
    struct tls *tls = system_host_of(self->listener.host)->tls;
    struct error error;
    if (!self->request.tls) {
        self->request.on_accept(self->request.context, socket, NULL);
    } else if (tls_can_accept(tls, &error)) {
        self->request.on_accept(self->request.context, tls_accept(tls, socket), NULL);
    } else {
        socket_close(socket);
        self->request.on_accept(self->request.context, NULL, &error);
    }
}

static bool accept_one(struct system_listener *self)
{
    union ip_address peer = {0};
    socklen_t size = sizeof peer;
    int descriptor = accept4(self->descriptor, &peer.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) {
        if (errno != EAGAIN && errno != ECONNABORTED) {
            back_off(self, errno);
        }
        return false;
    }
    self->failing = false;
    hand_over(self, tcp_socket_new(self->listener.host, descriptor, &peer));
    return true;
}

static void on_readable(int descriptor, short what, void *context)
{
    (void)descriptor;
    (void)what;
    struct system_listener *self = context;
    self->accepting = true;
    for (int i = 0; i < ACCEPTS_PER_TURN && !self->closed && accept_one(self); i++) {
    }
    self->accepting = false;
    if (self->closed) {
        free(self);
    }
}

/* -1 and errno on failure. */
static int open_listening_socket(const struct addrinfo *place)
{
    int descriptor = open_tcp_socket(place->ai_family);
    if (descriptor < 0) {
        return -1;
    }
    if (place->ai_family == AF_INET6) {
        setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){1}, sizeof(int));
    }
    if (bind(descriptor, place->ai_addr, place->ai_addrlen) != 0 ||
        listen(descriptor, SOMAXCONN) != 0) {
        int code = errno;
        close(descriptor);
        errno = code;
        return -1;
    }
    return descriptor;
}

static int listen_at(const struct address *address, struct error *error)
{
    struct addrinfo *places = resolve(address, AI_PASSIVE, error);
    if (places == NULL) {
        return -1;
    }
    int descriptor = open_listening_socket(places);
    if (descriptor < 0) {
        error_format(error, errno, "cannot listen on %s:%u", address->host, address->port);
    }
    freeaddrinfo(places);
    return descriptor;
}

static uint16_t bound_port(int descriptor)
{
    union ip_address bound = {0};
    socklen_t size = sizeof bound;
    getsockname(descriptor, &bound.any, &size);
    return address_of(&bound).port;
}

struct listener *system_listen(struct host *host, const struct listen_request *request,
                               struct error *error)
{
    if (request->tls && !tls_can_accept(system_host_of(host)->tls, error)) {
        return NULL;
    }
    int descriptor = listen_at(&request->address, error);
    if (descriptor < 0) {
        return NULL;
    }
    struct system_listener *self = NEW(struct system_listener);
    self->listener = (struct listener){host, bound_port(descriptor)};
    self->request = *request;
    self->descriptor = descriptor;
    self->readable = system_event_new(host, descriptor, EV_READ, on_readable, self);
    self->retry = timer_new(host, resume, self);
    resume(self);
    return &self->listener;
}

void system_close_listener(struct listener *listener)
{
    struct system_listener *self = CONTAINER_OF(listener, struct system_listener, listener);
    timer_free(self->retry);
    system_event_free(self->readable);
    close(self->descriptor);
    self->closed = true;
    if (!self->accepting) {
        free(self);
    }
}
