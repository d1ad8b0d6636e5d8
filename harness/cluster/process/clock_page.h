/* The memory through which the harness sets the clock of a process that has the library loaded. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define CLOCK_LIBRARY_NAME "liblapse-clock.so"
/* Holds the path of the file to map. */
#define CLOCK_PAGE_VARIABLE "LAPSE_CLOCK"
/* As it shows among the mappings of a process. */
#define CLOCK_PAGE_NAME "lapse-clock-page"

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
