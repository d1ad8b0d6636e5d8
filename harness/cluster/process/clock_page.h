/* The memory through which the harness sets the clock of a process that has the library loaded. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define CLOCK_LIBRARY_NAME "liblapse-clock.so"
/* Holds the number of an inherited descriptor to map. */
#define CLOCK_PAGE_VARIABLE "LAPSE_CLOCK_FD"

struct clock_setting {
    _Atomic int64_t since_us; /* in true Unix time */
    _Atomic int64_t offset_us;
    _Atomic int64_t drift_ppm;
};

/* The writer fills the setting that is not in use and then counts up, so no reader ever waits. */
struct clock_page {
    _Atomic uint64_t generation;
    struct clock_setting settings[2];
};
