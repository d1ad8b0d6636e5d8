/* The recent bytes of the replication stream, by offset. Every replica link reads from this one
 * copy. All zeroes is an empty backlog at offset 0. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"

struct backlog_block {
    char *bytes;
    /* If it is part of a buffer that was taken over: that buffer, which its last block frees. */
    struct buffer *source;
};

struct backlog {
    int64_t start; /* it holds the bytes from `start` up to `end` */
    int64_t end;
    ARRAY(struct backlog_block) blocks;
};

/* Frees the bytes, and goes on from `offset`. */
void backlog_reset(struct backlog *backlog, int64_t offset);
void backlog_append(struct backlog *backlog, struct slice bytes);
/* The same, but it takes a large buffer over and leaves it empty, so as not to hold a copy. */
void backlog_take(struct backlog *backlog, struct buffer *bytes);
/* Forgets what lies before `offset`. */
void backlog_trim(struct backlog *backlog, int64_t offset);

static inline bool backlog_reaches(const struct backlog *backlog, int64_t offset)
{
    return offset >= backlog->start && offset <= backlog->end;
}

/* The contiguous bytes that follow `offset`, which it must reach. Empty only at the end. */
struct slice backlog_read(const struct backlog *backlog, int64_t offset);
