/* Writes Redis's listpack, the only form in which an RDB can hold the entries of a stream. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* All zeroes is one that is ready to begin. Free `bytes` after the last. */
struct listpack {
    struct buffer bytes;
    size_t count;
    /* Up to 7.0, Redis takes a size such as 2^14 - 1 to have a group of zeroes before it. Redis 8.8
     * and Valkey 9.1 do not, and neither kind can read what the other expects. */
    bool pads_full_sizes;
};

void listpack_begin(struct listpack *listpack);
void listpack_add_integer(struct listpack *listpack, int64_t number);
void listpack_add_string(struct listpack *listpack, struct slice string);
/* Valid until the next begins. */
struct slice listpack_finish(struct listpack *listpack);
