/* Redis's inclusive ranges, in which a negative index counts from the end. */
#pragma once

#include <stdint.h>

#include "base/macros.h"

struct range {
    size_t first; /* 0 when the range is empty */
    size_t count;
};

static inline struct range range_of_items(int64_t start, int64_t end, size_t item_count)
{
    int64_t count = (int64_t)item_count;
    start = start < 0 ? MAX(start + count, 0) : start;
    end = end < 0 ? end + count : MIN(end, count - 1);
    return start > end ? (struct range){0}
                       : (struct range){(size_t)start, (size_t)(end - start + 1)};
}

/* In a string, an end that lies before the first byte means the first byte. */
static inline struct range range_of_string(int64_t start, int64_t end, size_t length)
{
    if (start < 0 && start > end) {
        return (struct range){0};
    }
    return range_of_items(start, end < -(int64_t)length ? 0 : end, length);
}
