/* Counts how often each number occurs, in memory proportional to the distinct ones. */
#pragma once

#include <stdint.h>

#include "base/array.h"

struct tally_row {
    int64_t number;
    uint64_t count;
};

/* All zeroes is an empty one. */
struct name_tally {
    ARRAY(struct tally_row) rows;
    size_t merged; /* how many rows the last merge left */
};

void tally_add(struct name_tally *tally, int64_t number);
/* Leaves one row for each number, in ascending order. */
void tally_merge(struct name_tally *tally);
/* Of a tally that has just been merged. */
uint64_t tally_count_of(const struct name_tally *tally, int64_t number);
