/* TCP, on the simulator's network. The real socket under each is never bound or connected, so
 * the kernel's TCP timers play no part. */
#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    CALL_COST_NS = 2000
};

/* What the C library's declarations take, whichever form the compiler lets them have. */
#define ADDRESS_IN(argument) ((const struct sockaddr *)(argument).__sockaddr__)
#define ADDRESS_OUT(argument) ((struct sockaddr *)(argument).__sockaddr__)

union internet_address {
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static struct shared_handle *handle_of(int number)
{
    return &shared->handles[descriptors[number].handle];
}

REPLACES int socket(int domain, int type, int protocol)
{
    if (!is_held() || (domain != AF_INET && domain != AF_INET6)) {
        return REAL(socket)(domain, type, protocol);
    }
    if ((type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) != SOCK_STREAM) {
        refuse("uses a protocol other than TCP");
    }
    return descriptor_add(
        REAL(socket)(domain, type, protocol),
        (struct descriptor){.kind = DESCRIPTOR_UNCONNECTED, .is_ipv6 = domain == AF_INET6});
}

/* Both families keep it in the same place. */
static uint16_t port_in(const struct sockaddr *address)
{
    return ntohs(((const union internet_address *)(const void *)address)->v4.sin_port);
}

static int give_address(int number, uint16_t port, struct sockaddr *out, socklen_t *size)
{
    union internet_address address = {.v4 = {.sin_family = AF_INET,
                                             .sin_port = htons(port),
                                             .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    socklen_t whole = sizeof address.v4;
    if (descriptors[number].is_ipv6) {
        address.v6 = (struct sockaddr_in6){
            .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
        whole = sizeof address.v6;
    }
    if (out != NULL) {
        memcpy(out, &address, MIN(*size, whole));
        *size = whole;
    }
    return 0;
}

REPLACES int bind(int number, __CONST_SOCKADDR_ARG address, socklen_t size)
{
    if (!is_socket(number)) {
        return REAL(bind)(number, address, size);
    }
    descriptors[number].bound_port = port_in(ADDRESS_IN(address));
    return 0;
}

static int open_handle(int number, enum request_kind request, enum descriptor_kind kind)
{
    int handle = (int)ask(request);
    if (handle < 0) {
        return -1;
    }
    descriptors[number].kind = kind;
    descriptor_hold(&descriptors[number], handle);
    return 0;
}

REPLACES int listen(int number, int backlog)
{
    (void)backlog;
    if (!is_held()) {
        refuse("is started by a script that does not end with 'exec'");
    }
    if (!is_socket(number)) {
        refuse("listens on a Unix socket");
    }
    start_billing();
    snprintf(shared->request.text, sizeof shared->request.text, "%s",
             descriptors[number].is_ipv6 ? "::1" : "127.0.0.1");
    shared->request.number = descriptors[number].bound_port;
    return open_handle(number, REQUEST_LISTEN, DESCRIPTOR_LISTENER);
}

uint32_t socket_events(const struct descriptor *descriptor)
{
    const struct shared_handle *handle = &shared->handles[descriptor->handle];
    if (descriptor->kind != DESCRIPTOR_CONNECTION) {
        return handle->next_caller != 0 ? POLLIN : 0;
    }
    if (handle->failure != 0) {
        return POLLIN | POLLOUT | POLLERR | POLLHUP;
    }
    return (queue_length(&handle->input) > 0 || handle->is_finished ? POLLIN : 0) |
           (handle->is_connected && queue_room(&handle->output) > 0 ? POLLOUT : 0);
}

static int64_t deadline_of(int number, uint32_t event)
{
    struct timeval timeout = {0};
    REAL(getsockopt)
    (number, SOL_SOCKET, event == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout,
     &(socklen_t){sizeof timeout});
    int64_t timeout_ns = timeout.tv_sec * BILLION + timeout.tv_usec * 1000;
    return timeout_ns == 0 ? NO_DEADLINE : monotonic_ns() + timeout_ns;
}

/* Waits for as long as the socket's flags and options say. */
static bool becomes_ready(int number, uint32_t event, int flags)
{
    if ((socket_events(&descriptors[number]) & event) != 0) {
        return true;
    }
    bool blocks = (flags & MSG_DONTWAIT) == 0 && is_blocking(number);
    for (int64_t deadline_ns = blocks ? deadline_of(number, event) : 0; await_event(deadline_ns);) {
        if (!is_socket(number) || (socket_events(&descriptors[number]) & event) != 0) {
            return is_socket(number);
        }
    }
    return false;
}

REPLACES int accept4(int number, __SOCKADDR_ARG peer, socklen_t *restrict size, int flags)
{
    if (!is_socket(number)) {
        return REAL(accept4)(number, peer, size, flags);
    }
    spend(CALL_COST_NS);
    if (!becomes_ready(number, POLLIN, 0)) {
        return fail_with(EAGAIN);
    }
    int accepted = socket(descriptors[number].is_ipv6 ? AF_INET6 : AF_INET, SOCK_STREAM | flags, 0);
    if (accepted >= 0) {
        descriptors[accepted].kind = DESCRIPTOR_CONNECTION;
        descriptor_hold(&descriptors[accepted], handle_of(number)->next_caller);
        handle_of(number)->next_caller = handle_of(accepted)->next_caller;
        give_address(accepted, handle_of(accepted)->peer_port, ADDRESS_OUT(peer), size);
    }
    return accepted;
}

REPLACES int accept(int number, __SOCKADDR_ARG peer, socklen_t *restrict size)
{
    return accept4(number, peer, size, 0);
}

REPLACES int connect(int number, __CONST_SOCKADDR_ARG peer, socklen_t size)
{
    if (!is_socket(number)) {
        return REAL(connect)(number, peer, size);
    }
    if (kind_of(number) == DESCRIPTOR_UNCONNECTED) {
        const union internet_address *address = (const void *)ADDRESS_IN(peer);
        bool is_ipv6 = descriptors[number].is_ipv6;
        inet_ntop(is_ipv6 ? AF_INET6 : AF_INET,
                  is_ipv6 ? (const void *)&address->v6.sin6_addr : &address->v4.sin_addr,
                  shared->request.text, sizeof shared->request.text);
        shared->request.number = port_in(ADDRESS_IN(peer));
        if (open_handle(number, REQUEST_CONNECT, DESCRIPTOR_CONNECTION) != 0) {
            return -1;
        }
    }
    if (!becomes_ready(number, POLLOUT, 0)) {
        return fail_with(EINPROGRESS);
    }
    return handle_of(number)->failure != 0 ? fail_with(handle_of(number)->failure) : 0;
}

REPLACES int getsockopt(int number, int level, int name, void *restrict value,
                        socklen_t *restrict size)
{
    int result = REAL(getsockopt)(number, level, name, value, size);
    if (result == 0 && is_socket(number) && level == SOL_SOCKET && name == SO_ERROR) {
        *(int *)value = handle_of(number)->failure;
    }
    return result;
}

REPLACES int getsockname(int number, __SOCKADDR_ARG address, socklen_t *restrict size)
{
    return is_socket(number)
               ? give_address(number, handle_of(number)->local_port, ADDRESS_OUT(address), size)
               : REAL(getsockname)(number, address, size);
}

REPLACES int getpeername(int number, __SOCKADDR_ARG address, socklen_t *restrict size)
{
    if (!is_socket(number)) {
        return REAL(getpeername)(number, address, size);
    }
    return handle_of(number)->is_connected
               ? give_address(number, handle_of(number)->peer_port, ADDRESS_OUT(address), size)
               : fail_with(ENOTCONN);
}

/* Servers use it to end a connection that a child also holds, so it ends both directions. */
REPLACES int shutdown(int number, int how)
{
    if (kind_of(number) != DESCRIPTOR_CONNECTION) {
        return REAL(shutdown)(number, how);
    }
    handle_of(number)->is_shut = true;
    handle_of(number)->is_finished = true;
    shared_note_change(shared, descriptors[number].handle);
    shared_wake(shared, AWAIT_EVENT);
    return 0;
}

ssize_t socket_read(int number, void *bytes, size_t size, int flags)
{
    spend(CALL_COST_NS);
    if (kind_of(number) != DESCRIPTOR_CONNECTION) {
        return fail_with(ENOTCONN);
    }
    if (!becomes_ready(number, POLLIN, flags)) {
        return fail_with(EAGAIN);
    }
    int index = descriptors[number].handle;
    struct shared_handle *handle = handle_of(number);
    size_t count = MIN(size, queue_length(&handle->input));
    if (count == 0 && handle->failure != 0 && !handle->is_finished) {
        return fail_with(handle->failure);
    }
    /* On TCP, MSG_TRUNC discards the bytes, and there may be no buffer. */
    if ((flags & MSG_TRUNC) == 0) {
        memcpy(bytes, shared->bytes[index].input + handle->input.start, count);
    }
    if ((flags & MSG_PEEK) == 0) {
        queue_consume(&handle->input, count);
        shared_note_change(shared, index);
    }
    note_progress();
    return (ssize_t)count;
}

static ssize_t write_some(int number, const char *bytes, size_t size, int flags)
{
    int index = descriptors[number].handle;
    struct shared_handle *handle = handle_of(number);
    if (!handle->is_shut && !becomes_ready(number, POLLOUT, flags)) {
        return fail_with(EAGAIN);
    }
    if (handle->is_shut || handle->failure != 0) {
        return fail_with(handle->is_shut ? EPIPE : handle->failure);
    }
    size_t count = MIN(size, queue_room(&handle->output));
    memcpy(shared->bytes[index].output + handle->output.end, bytes, count);
    handle->output.end += (uint32_t)count;
    shared_note_change(shared, index);
    return (ssize_t)count;
}

ssize_t socket_write(int number, const void *bytes, size_t size, int flags)
{
    spend(CALL_COST_NS);
    if (kind_of(number) != DESCRIPTOR_CONNECTION) {
        return fail_with(ENOTCONN);
    }
    note_progress();
    size_t done = 0;
    do {
        ssize_t count = write_some(number, (const char *)bytes + done, size - done, flags);
        if (count < 0) {
            return done > 0 ? (ssize_t)done : -1;
        }
        done += (size_t)count;
    } while (done < size);
    return (ssize_t)done;
}
