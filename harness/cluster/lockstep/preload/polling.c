/* Waiting for descriptors. Sockets are looked up in shared memory, and the kernel knows the rest.
 */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    CALL_COST_NS = 1000
};

_Static_assert(POLLIN == EPOLLIN && POLLOUT == EPOLLOUT && POLLERR == EPOLLERR &&
                   POLLHUP == EPOLLHUP,
               "socket_events serves both");

bool await_event(int64_t deadline_ns)
{
    end_if_cancelled();
    return await(AWAIT_EVENT, MIN(deadline_ns, next_timer_ns()));
}

static int64_t begin_waiting(int64_t timeout_ms)
{
    spend(CALL_COST_NS);
    return timeout_ms < 0 ? NO_DEADLINE : monotonic_ns() + timeout_ms * 1000000;
}

static bool is_simulated(int number)
{
    return is_socket(number) || kind_of(number) == DESCRIPTOR_TIMER;
}

static uint32_t events_among(const struct descriptor *descriptor, uint32_t wanted)
{
    if (descriptor->kind == DESCRIPTOR_TIMER) {
        return descriptor->due_ns <= monotonic_ns() ? wanted & POLLIN : 0;
    }
    return socket_events(descriptor) & (wanted | POLLERR | POLLHUP);
}

REPLACES int epoll_ctl(int epoll, int operation, int number, struct epoll_event *event)
{
    if (!is_simulated(number)) {
        if (is_held()) {
            shared_note_local_event(shared);
        }
        return REAL(epoll_ctl)(epoll, operation, number, event);
    }
    struct descriptor *descriptor = &descriptors[number];
    if ((descriptor->epoll == epoll) == (operation == EPOLL_CTL_ADD)) {
        return fail_with(operation == EPOLL_CTL_ADD ? EEXIST : ENOENT);
    }
    if (operation == EPOLL_CTL_DEL) {
        descriptor->epoll = 0;
        return 0;
    }
    if ((event->events & (EPOLLET | EPOLLONESHOT)) != 0) {
        refuse("uses edge-triggered or one-shot epoll");
    }
    if (descriptor->epoll != 0 && descriptor->epoll != epoll) {
        refuse("watches one socket with two epolls");
    }
    descriptor->epoll = epoll;
    descriptor->watched = event->events;
    descriptor->watch_data = event->data.u64;
    shared_wake(shared, AWAIT_EVENT);
    return 0;
}

/* Most turns touch no pipe, and so need no system call. */
static int collect_real(int epoll, struct epoll_event *events, int room)
{
    if (epoll >= descriptor_count) {
        descriptor_add(epoll, (struct descriptor){0});
    }
    if (epoll >= 0 && descriptors[epoll].quiet_at == shared->local_events) {
        return 0;
    }
    int count = REAL(epoll_wait)(epoll, events, room, 0);
    if (count == 0) {
        descriptors[epoll].quiet_at = shared->local_events;
    }
    return count;
}

static int collect(int epoll, struct epoll_event *events, int room)
{
    int count = collect_real(epoll, events, room);
    for (int number = 0; number < descriptor_count && count >= 0 && count < room; number++) {
        const struct descriptor *each = &descriptors[number];
        uint32_t ready = each->epoll == epoll ? events_among(each, each->watched) : 0;
        if (ready != 0) {
            events[count++] = (struct epoll_event){ready, {.u64 = each->watch_data}};
        }
    }
    return count;
}

REPLACES int epoll_wait(int epoll, struct epoll_event *events, int room, int timeout_ms)
{
    if (!is_held()) {
        return REAL(epoll_wait)(epoll, events, room, timeout_ms);
    }
    int64_t deadline_ns = begin_waiting(timeout_ms);
    int count;
    while ((count = collect(epoll, events, room)) == 0 && await_event(deadline_ns)) {
    }
    return count;
}

static int count_ready(struct pollfd *polled, nfds_t count)
{
    int ready = 0;
    for (struct pollfd *each = polled; each < polled + count; each++) {
        if (is_simulated(each->fd)) {
            each->revents = (short)events_among(&descriptors[each->fd], (uint32_t)each->events);
        } else {
            REAL(poll)(each, 1, 0);
        }
        ready += each->revents != 0;
    }
    return ready;
}

REPLACES int poll(struct pollfd *polled, nfds_t count, int timeout_ms)
{
    if (!is_held()) {
        return REAL(poll)(polled, count, timeout_ms);
    }
    int64_t deadline_ns = begin_waiting(timeout_ms);
    int ready;
    while ((ready = count_ready(polled, count)) == 0 && await_event(deadline_ns)) {
    }
    return ready;
}

static short event_if_in(const fd_set *set, int number, short event)
{
    return (short)(set != NULL && FD_ISSET(number, set) ? event : 0);
}

/* Returns whether it stays in the set. */
static bool keep_if(fd_set *set, int number, bool is_ready)
{
    if (set != NULL && !is_ready) {
        FD_CLR(number, set);
    }
    return set != NULL && FD_ISSET(number, set);
}

REPLACES int select(int end, fd_set *restrict reading, fd_set *restrict writing,
                    fd_set *restrict exceptional, struct timeval *restrict timeout)
{
    if (!is_held()) {
        return REAL(select)(end, reading, writing, exceptional, timeout);
    }
    struct pollfd polled[FD_SETSIZE] = {0};
    nfds_t count = 0;
    for (int number = 0; number < MIN(end, FD_SETSIZE); number++) {
        int events = event_if_in(reading, number, POLLIN) | event_if_in(writing, number, POLLOUT);
        keep_if(exceptional, number, false);
        if (events != 0) {
            polled[count++] = (struct pollfd){.fd = number, .events = (short)events};
        }
    }
    poll(polled, count,
         timeout == NULL ? -1 : (int)(timeout->tv_sec * 1000 + (timeout->tv_usec + 999) / 1000));
    int ready = 0;
    for (struct pollfd *each = polled; each < polled + count; each++) {
        ready += keep_if(reading, each->fd, (each->revents & ~POLLOUT) != 0);
        ready += keep_if(writing, each->fd, (each->revents & (POLLOUT | POLLERR)) != 0);
    }
    return ready;
}
