/* What the system tells a process: the date, entropy and its use of resources. */
#include <stdio.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/contract.h"
#include "base/number.h"
#include "host/internal.h"
#include "host/system_host.h"

/* Through the C library, where the harness's preloaded clock can bend it. */
int64_t system_wall_micros(struct host *host)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000 + system_host_of(host)->wall_offset_us;
}

int64_t system_host_set_date(struct host *host, int64_t date_us)
{
    return system_host_of(host)->wall_offset_us += date_us - system_wall_micros(host);
}

void system_entropy(struct host *host, void *bytes, size_t count)
{
    (void)host;
    enum {
        MOST_AT_ONCE = 256
    };
    for (size_t done = 0; done < count; done += MOST_AT_ONCE) {
        int outcome = getentropy((char *)bytes + done, MIN(count - done, (size_t)MOST_AT_ONCE));
        REQUIRE(outcome == 0);
    }
}

static uint64_t resident_bytes(struct host *host)
{
    struct buffer statm = {0};
    struct error ignored;
    uint64_t pages = 0;
    if (disk_read_file(host, "/proc/self/statm", KIB, &statm, &ignored)) {
        struct slice fields = buffer_slice(&statm);
        slice_take_until(&fields, ' ');
        parse_uint64(slice_take_until(&fields, ' '), &pages);
    }
    buffer_free(&statm);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

struct host_usage system_usage(struct host *host)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (struct host_usage){
        .process_id = getpid(),
        .resident_bytes = resident_bytes(host),
        .user_cpu_us = usage.ru_utime.tv_sec * SECOND + usage.ru_utime.tv_usec,
        .system_cpu_us = usage.ru_stime.tv_sec * SECOND + usage.ru_stime.tv_usec,
    };
}
