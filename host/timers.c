/*
 * Timers, behind one timerfd that is set only when it must ring sooner. libevent's own are either
 * as coarse as the kernel's tick or cost a system call in every turn.
 */
#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/contract.h"
#include "host/internal.h"

#define NEVER INT64_MAX

struct timers {
    struct host *host;
    struct tree started; /* by deadline, then by order of starting */
    int alarm;
    int64_t alarm_us;
    struct event *rings;
};

struct system_timer {
    struct timer timer;
    struct tree_node node;
    int64_t due_us;
    uint64_t started_in_turn;
    bool started;
};

struct mono_time system_now(struct host *host)
{
    (void)host;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (struct mono_time){now.tv_sec * SECOND + now.tv_nsec / 1000};
}

static void on_alarm(int descriptor, short what, void *context)
{
    (void)what;
    struct timers *timers = context;
    uint64_t expirations;
    if (read(descriptor, &expirations, sizeof expirations) > 0) {
        timers->alarm_us = NEVER;
    }
}

struct timers *timers_new(struct host *host, struct error *error)
{
    int alarm = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (alarm < 0) {
        error_format(error, errno, "cannot create a timer");
        return NULL;
    }
    struct timers *timers = NEW(struct timers);
    *timers = (struct timers){.host = host, .alarm = alarm, .alarm_us = NEVER};
    timers->rings = system_event_new(host, alarm, EV_READ, on_alarm, timers);
    event_add(timers->rings, NULL);
    return timers;
}

void timers_free(struct timers *timers)
{
    if (timers != NULL) {
        system_event_free(timers->rings);
        close(timers->alarm);
        free(timers);
    }
}

static struct system_timer *first_timer(const struct timers *timers)
{
    struct tree_node *node = tree_first(&timers->started);
    return node == NULL ? NULL : CONTAINER_OF(node, struct system_timer, node);
}

bool timers_prepare(struct timers *timers)
{
    struct system_timer *first = first_timer(timers);
    if (first == NULL || first->due_us >= timers->alarm_us) {
        return false;
    }
    if (first->due_us <= system_now(timers->host).us) {
        return true;
    }
    struct itimerspec when = {.it_value = {first->due_us / SECOND, first->due_us % SECOND * 1000}};
    int outcome = timerfd_settime(timers->alarm, TFD_TIMER_ABSTIME, &when, NULL);
    REQUIRE(outcome == 0);
    timers->alarm_us = first->due_us;
    return false;
}

void timers_fire(struct timers *timers)
{
    struct system_timer *first = first_timer(timers);
    if (first == NULL || first->due_us >= timers->alarm_us) {
        return;
    }
    int64_t now_us = system_now(timers->host).us;
    uint64_t turn = system_host_of(timers->host)->turn;
    while (first != NULL && first->due_us <= now_us && first->started_in_turn < turn) {
        system_stop_timer(&first->timer);
        first->timer.fire(first->timer.context);
        first = first_timer(timers);
    }
}

struct timer *system_create_timer(struct host *host)
{
    (void)host;
    return &NEW(struct system_timer)->timer;
}

static bool is_due_by(const struct tree_node *node, const void *due_us)
{
    return CONTAINER_OF(node, const struct system_timer, node)->due_us <= *(const int64_t *)due_us;
}

void system_start_timer(struct timer *timer, int64_t delay_us)
{
    struct system_timer *self = CONTAINER_OF(timer, struct system_timer, timer);
    struct system_host *system = system_host_of(timer->host);
    struct tree *started = &system->timers->started;
    system_stop_timer(timer);
    int64_t now_us = system_now(timer->host).us;
    self->due_us = now_us + MIN(MAX(delay_us, 0), NEVER - now_us);
    self->started_in_turn = system->turn;
    self->started = true;
    tree_insert_after(started, tree_partition(started, is_due_by, &self->due_us), &self->node);
}

void system_stop_timer(struct timer *timer)
{
    struct system_timer *self = CONTAINER_OF(timer, struct system_timer, timer);
    if (self->started) {
        tree_remove(&system_host_of(timer->host)->timers->started, &self->node);
        self->started = false;
    }
}

void system_destroy_timer(struct timer *timer)
{
    system_stop_timer(timer);
    free(CONTAINER_OF(timer, struct system_timer, timer));
}
