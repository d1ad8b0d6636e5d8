/*
 * Preloaded into a server or a user's program to shift its wall clock. Monotonic clocks are left
 * alone, as a real clock step leaves them. An allocator may ask the time before any constructor has
 * run, so until then the system call answers directly.
 *
 * libfaketime would not do: it hangs some builds of Redis, and moves monotonic time too.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "harness/cluster/process/clock_page.h"

#define BILLION INT64_C(1000000000)
/* A later deadline stands for never, and would overflow in nanoseconds. */
#define LATEST_SECOND (INT64_MAX / BILLION / 2)

static int ask_kernel(clockid_t clock, struct timespec *now)
{
    return (int)syscall(SYS_clock_gettime, clock, now);
}

static int (*true_clock)(clockid_t, struct timespec *) = ask_kernel;
static void *true_clockwait;
static struct clock_page *page;

__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv(CLOCK_PAGE_VARIABLE);
    *(void **)&true_clock = dlsym(RTLD_NEXT, "clock_gettime");
    true_clockwait = dlsym(RTLD_NEXT, "pthread_cond_clockwait");
    int file = path != NULL ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        void *mapped = mmap(NULL, sizeof *page, PROT_READ, MAP_SHARED, file, 0);
        page = mapped == MAP_FAILED ? NULL : mapped;
        close(file);
    }
}

static int64_t shift_ns(int64_t true_ns)
{
    uint64_t generation;
    int64_t shift_us;
    do {
        generation = page->generation;
        struct clock_setting *setting = &page->settings[generation % 2];
        int64_t elapsed_us = true_ns / 1000 - setting->since_us;
        shift_us =
            setting->offset_us + (int64_t)((double)elapsed_us * (double)setting->drift_ppm / 1e6);
    } while (generation != page->generation);
    return shift_us * 1000;
}

static int read_shifted(clockid_t clock, struct timespec *now)
{
    int result = true_clock(clock, now);
    if (result == 0 && page != NULL &&
        (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        int64_t ns = now->tv_sec * BILLION + now->tv_nsec;
        ns += shift_ns(ns);
        *now = (struct timespec){ns / BILLION, ns % BILLION};
    }
    return result;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    return read_shifted(clock, now);
}

int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    struct timespec exact;
    if (zone != NULL) {
        syscall(SYS_gettimeofday, NULL, zone);
    }
    int result = clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}

time_t time(time_t *copy)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (copy != NULL) {
        *copy = exact.tv_sec;
    }
    return exact.tv_sec;
}

/* A deadline on the shifted clock, as the kernel must be given it. */
static struct timespec true_deadline(clockid_t clock, const struct timespec *deadline)
{
    if (page == NULL || clock != CLOCK_REALTIME || deadline->tv_sec > LATEST_SECOND) {
        return *deadline;
    }
    struct timespec now;
    true_clock(CLOCK_REALTIME, &now);
    int64_t now_ns = now.tv_sec * BILLION + now.tv_nsec;
    int64_t wait_ns = deadline->tv_sec * BILLION + deadline->tv_nsec - now_ns - shift_ns(now_ns);
    int64_t ns = now_ns + (wait_ns > 0 ? wait_ns : 0);
    return (struct timespec){ns / BILLION, ns % BILLION};
}

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                      const struct timespec *deadline)
{
    int (*wait)(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);
    *(void **)&wait =
        true_clockwait != NULL ? true_clockwait : dlsym(RTLD_NEXT, "pthread_cond_clockwait");
    struct timespec limit = true_deadline(clock, deadline);
    return wait(condition, mutex, clock, &limit);
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           clockid_t clock, const struct timespec *restrict deadline)
{
    return wait_until(condition, mutex, clock, deadline);
}

/* No call tells which clock a condition was made for, but its deadline is near that one's time. */
int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline)
{
    struct timespec wall;
    struct timespec steady;
    read_shifted(CLOCK_REALTIME, &wall);
    read_shifted(CLOCK_MONOTONIC, &steady);
    bool is_wall = labs(deadline->tv_sec - wall.tv_sec) < labs(deadline->tv_sec - steady.tv_sec);
    return wait_until(condition, mutex, is_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
