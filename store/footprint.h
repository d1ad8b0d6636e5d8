/* Memory is counted from computed sizes, so that every allocator gives the same figures. */
#pragma once

#include <stddef.h>

/* What a request for `size` bytes is taken to cost: steps of 16, then four steps a doubling. */
static inline size_t footprint_of(size_t size)
{
    size_t step = size <= 128 ? 16 : (size_t)1 << (61 - __builtin_clzll(size - 1));
    return (size + step - 1) & ~(step - 1);
}
