/* Holds two dumps against each other, row by row. */
#pragma once

#include "harness/check/checking.h"

struct dump_pair {
    struct checking *checking;
    const struct history_dump *dumps[2];
    /* Whether that key, which may be NO_KEY, must be the same in both. */
    bool (*covers)(const struct dump_pair *pair, int key);
    bool has_details;  /* so must a stream's counters, consumers and counts of deliveries */
    int64_t reaped_by; /* what was due by then may be missing from either; or INT64_MIN */

    /* For the findings. A phrase would not outlast the first. */
    enum check_id check;
    const char *premise; /* why they should agree */
    const char *names[2];
};

void dump_pair_compare(const struct dump_pair *pair);
