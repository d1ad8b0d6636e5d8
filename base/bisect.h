#pragma once

#include <stddef.h>

/*
 * Binary search, as a statement. `is_before` is an expression in `index` that holds for the first
 * few of `count` items and for none after them. Leaves in `index` how many it holds for.
 *
 *     size_t i;
 *     BISECT(i, acks.count, acks.items[i].time < now);
 */
#define BISECT(index, count, is_before)                                                            \
    for (size_t low_ = 0, high_ = (count); (index) = low_ + (high_ - low_) / 2, low_ < high_;)     \
    (is_before) ? (low_ = (index) + 1) : (high_ = (index))
