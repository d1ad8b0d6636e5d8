/* Virtual time: reading it, sleeping through it, and what work costs. */
#include <sched.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    READING_COST_NS = 1000,
    CHEAP_READINGS = 256,
    DEAREST_READING_NS = 1000000,
    COMPARISON_COST_NS = 250,
    YIELD_NS = 10000,
};

#define LONGEST_SLEEP_SECONDS (INT64_MAX / 4 / BILLION)

static _Thread_local int64_t readings_without_progress;
static bool is_billing;

void note_progress(void)
{
    readings_without_progress = 0;
}

void start_billing(void)
{
    is_billing = true;
}

/* Instructions cannot be counted repeatably, but each key that a server finds is one comparison.
 * Until it listens, its libraries read files that differ from machine to machine. */
REPLACES int memcmp(const void *a, const void *b, size_t size)
{
    if (is_billing && own_thread != NULL) {
        spend(COMPARISON_COST_NS);
    }
    return REAL(memcmp)(a, b, size);
}

/* What some compilers make of a comparison for equality. */
REPLACES int bcmp(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size);
}

/* Every command copies something, if only its reply. An empty loop in a script does not. */
REPLACES void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    note_progress();
    return REAL(memcpy)(to, from, size);
}

/* A loop that only watches the clock, such as an endless script, pays more for each look, or it
 * would take hours to reach its limit. */
static void pay_for_reading(void)
{
    int64_t excess = MAX(readings_without_progress - CHEAP_READINGS, 0);
    readings_without_progress++;
    spend(MIN((1 + excess) * READING_COST_NS, DEAREST_READING_NS));
}

int64_t monotonic_ns(void)
{
    return shared->clocks.monotonic_ns + shared->clocks.spent_ns;
}

static int64_t wall_us(void)
{
    int64_t spent_us = shared->clocks.spent_ns / 1000;
    return shared->clocks.wall_us + spent_us + spent_us * shared->clocks.drift_ppm / 1000000;
}

static int64_t cpu_us(void)
{
    return shared->clocks.cpu_us + shared->clocks.spent_ns / 1000;
}

static struct timeval timeval_of(int64_t microseconds)
{
    return (struct timeval){microseconds / 1000000, microseconds % 1000000};
}

REPLACES int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!is_held()) {
        return REAL(clock_gettime)(clock, now);
    }
    /* jemalloc reads this one at moments that it draws from its own addresses. */
    if (clock != CLOCK_MONOTONIC_COARSE) {
        pay_for_reading();
    }
    bool is_wall = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    bool is_cpu = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    struct timeval time = timeval_of(is_wall  ? wall_us()
                                     : is_cpu ? cpu_us()
                                              : monotonic_ns() / 1000);
    *now = (struct timespec){time.tv_sec, time.tv_usec * 1000};
    return 0;
}

REPLACES int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    struct timespec exact;
    if (zone != NULL) {
        *(struct timezone *)zone = (struct timezone){0};
    }
    clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}

REPLACES time_t time(time_t *copy)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (copy != NULL) {
        *copy = exact.tv_sec;
    }
    return exact.tv_sec;
}

REPLACES clock_t clock(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / 1000;
}

REPLACES int getrusage(__rusage_who_t who, struct rusage *usage)
{
    if (!is_held()) {
        return REAL(getrusage)(who, usage);
    }
    *usage = (struct rusage){.ru_utime = timeval_of(who == RUSAGE_CHILDREN ? 0 : cpu_us())};
    return 0;
}

int64_t deadline_after(int64_t seconds, int64_t nanoseconds)
{
    return monotonic_ns() + MIN(MAX(seconds, -1), LONGEST_SLEEP_SECONDS) * BILLION + nanoseconds;
}

/* A condition variable does not say which clock it uses, but the two are decades apart. */
int64_t deadline_at(const struct timespec *time)
{
    struct timeval wall = timeval_of(wall_us());
    struct timeval uptime = timeval_of(monotonic_ns() / 1000);
    struct timeval now = time->tv_sec > (wall.tv_sec + uptime.tv_sec) / 2 ? wall : uptime;
    return deadline_after(time->tv_sec - now.tv_sec, time->tv_nsec - now.tv_usec * 1000);
}

REPLACES int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                             struct timespec *left)
{
    if (!is_held()) {
        return REAL(clock_nanosleep)(clock, flags, time, left);
    }
    spend(READING_COST_NS);
    sleep_until((flags & TIMER_ABSTIME) != 0 ? deadline_at(time)
                                             : deadline_after(time->tv_sec, time->tv_nsec));
    end_if_cancelled();
    return 0;
}

REPLACES int nanosleep(const struct timespec *duration, struct timespec *left)
{
    int code = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
    return code == 0 ? 0 : fail_with(code);
}

REPLACES int usleep(useconds_t duration_us)
{
    struct timeval duration = timeval_of(duration_us);
    return nanosleep(&(struct timespec){duration.tv_sec, duration.tv_usec * 1000}, NULL);
}

REPLACES unsigned sleep(unsigned seconds)
{
    struct timespec left = {0};
    nanosleep(&(struct timespec){.tv_sec = seconds}, &left);
    return (unsigned)left.tv_sec;
}

REPLACES int sched_yield(void)
{
    return is_held() ? nanosleep(&(struct timespec){.tv_nsec = YIELD_NS}, NULL)
                     : REAL(sched_yield)();
}
