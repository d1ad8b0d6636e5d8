/* The library that moves real servers' clocks, loaded into the test itself. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#include "harness/cluster/process/clock_page.h"
#include "host/files.h"
#include "tests/support/shell.h"

SHELL_SUITE(clock_library);

#define HOUR_US INT64_C(3600000000)

/* A wait that ends early makes its thread spin, and one that ends an hour late times the test out.
 */
static void assert_waits_until_deadline(int64_t offset_us, clockid_t clock)
{
    struct clock_page page = {.settings[0].offset_us = offset_us};
    cr_assert(
        file_save("page", (struct slice){(const char *)&page, sizeof page}, &(struct error){0}));
    setenv(CLOCK_PAGE_VARIABLE, "page", 1);
    void *library = dlopen(textf("%s/" CLOCK_LIBRARY_NAME, getenv("LAPSE_BUILD")), RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    __typeof__(clock_gettime) *read_clock = dlsym(library, "clock_gettime");
    __typeof__(pthread_cond_timedwait) *wait = dlsym(library, "pthread_cond_timedwait");

    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_init(&condition, &attributes);
    struct timespec deadline;
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    cr_assert_lt(llabs(now.tv_sec - time(NULL) - offset_us / 1000000), 60,
                 "the clock is not moved");
    read_clock(clock, &deadline);
    deadline = (struct timespec){deadline.tv_sec + 1, 0};
    pthread_mutex_lock(&mutex);
    while (wait(&condition, &mutex, &deadline) != ETIMEDOUT) {
    }
    read_clock(clock, &now);
    cr_assert_geq(now.tv_sec, deadline.tv_sec);
}

Test(clock_library, a_timed_wait_follows_a_slow_clock, .timeout = 60)
{
    assert_waits_until_deadline(-HOUR_US, CLOCK_REALTIME);
}

Test(clock_library, a_timed_wait_follows_a_fast_clock, .timeout = 60)
{
    assert_waits_until_deadline(HOUR_US, CLOCK_REALTIME);
}

Test(clock_library, a_wait_on_the_monotonic_clock_is_left_alone, .timeout = 60)
{
    assert_waits_until_deadline(HOUR_US, CLOCK_MONOTONIC);
}
