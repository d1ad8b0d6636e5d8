/* The kinds of workload. harness/run/activity.h starts and stops one. */
#pragma once

#include "harness/scenario/scenario.h"

enum {
    WORKLOAD_KIND_COUNT = WORKLOAD_MIXED + 1,
    WORKLOAD_MAX_CLIENTS = 1000,
};

/* "lock" */
const char *workload_name(enum workload_kind kind);
