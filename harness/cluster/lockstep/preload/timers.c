/* Timers that are read through a descriptor, and those that would send a signal. */
#include <sys/time.h>
#include <sys/timerfd.h>

#include "harness/cluster/lockstep/preload/preload.h"

static bool has_timers;

REPLACES int timerfd_create(clockid_t clock, int flags)
{
    int number = REAL(timerfd_create)(clock, flags);
    if (!is_held()) {
        return number;
    }
    has_timers = true;
    return descriptor_add(number,
                          (struct descriptor){.kind = DESCRIPTOR_TIMER, .due_ns = NO_DEADLINE});
}

REPLACES int timerfd_settime(int number, int flags, const struct itimerspec *setting,
                             struct itimerspec *earlier)
{
    if (kind_of(number) != DESCRIPTOR_TIMER) {
        return REAL(timerfd_settime)(number, flags, setting, earlier);
    }
    if (setting->it_interval.tv_sec != 0 || setting->it_interval.tv_nsec != 0 || earlier != NULL) {
        refuse("uses a timerfd that repeats, or asks what is left of one");
    }
    const struct timespec *time = &setting->it_value;
    if (time->tv_sec == 0 && time->tv_nsec == 0) {
        descriptors[number].due_ns = NO_DEADLINE;
    } else {
        descriptors[number].due_ns = (flags & TFD_TIMER_ABSTIME) != 0
                                         ? deadline_at(time)
                                         : deadline_after(time->tv_sec, time->tv_nsec);
    }
    shared_wake(shared, AWAIT_EVENT);
    return 0;
}

int64_t next_timer_ns(void)
{
    int64_t next_ns = NO_DEADLINE;
    for (int number = 0; has_timers && number < descriptor_count; number++) {
        if (kind_of(number) == DESCRIPTOR_TIMER && descriptors[number].due_ns > monotonic_ns()) {
            next_ns = MIN(next_ns, descriptors[number].due_ns);
        }
    }
    return next_ns;
}

ssize_t timer_read(int number, void *bytes, size_t size)
{
    uint64_t expirations = 1;
    if (size < sizeof expirations) {
        return fail_with(EINVAL);
    }
    while (descriptors[number].due_ns > monotonic_ns()) {
        if (!is_blocking(number)) {
            return fail_with(EAGAIN);
        }
        await_event(NO_DEADLINE);
    }
    descriptors[number].due_ns = NO_DEADLINE;
    memcpy(bytes, &expirations, sizeof expirations);
    return sizeof expirations;
}

REPLACES int setitimer(__itimer_which_t which, const struct itimerval *restrict timer,
                       struct itimerval *restrict earlier)
{
    if (is_held() && timerisset(&timer->it_value)) {
        refuse("keeps time with a signal, as for watchdog-period");
    }
    return REAL(setitimer)(which, timer, earlier);
}
