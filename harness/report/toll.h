/* What faults cost the clients that wrote, in words. */
#pragma once

#include "base/buffer.h"
#include "harness/check/check.h"

enum toll_part {
    TOLL_UNAVAILABLE,
    TOLL_LOST,
    TOLL_PART_COUNT,
};

extern const char *const toll_titles[TOLL_PART_COUNT];

static inline bool toll_is_nil(const struct write_toll *toll)
{
    return toll->lost == 0 && toll->unavailable_us == 0;
}

/* "2.1 s", or "12 of 1,400". */
void toll_describe_part(struct buffer *out, const struct write_toll *toll, enum toll_part part);
/* Both, as a sentence. */
void toll_describe(struct buffer *out, const struct write_toll *toll);
