#include "proto/backlog.h"

#include "base/contract.h"

/* Blocks begin at multiples of this offset. */
enum {
    BLOCK_SIZE = 64 * 1024
};

static size_t block_index(const struct backlog *backlog, int64_t offset)
{
    return (size_t)(offset / BLOCK_SIZE - backlog->start / BLOCK_SIZE);
}

void backlog_reset(struct backlog *backlog, int64_t offset)
{
    REQUIRE(offset >= 0);
    ARRAY_EACH(block, &backlog->blocks) {
        free(*block);
    }
    ARRAY_FREE(&backlog->blocks);
    backlog->start = backlog->end = offset;
}

void backlog_append(struct backlog *backlog, struct slice bytes)
{
    while (bytes.length > 0) {
        if (block_index(backlog, backlog->end) == backlog->blocks.count) {
            ARRAY_PUSH(&backlog->blocks, allocate(BLOCK_SIZE));
        }
        size_t used = (size_t)(backlog->end % BLOCK_SIZE);
        size_t count = MIN(bytes.length, BLOCK_SIZE - used);
        memcpy(*ARRAY_LAST(&backlog->blocks) + used, bytes.data, count);
        backlog->end += (int64_t)count;
        bytes = slice_skip(bytes, count);
    }
}

void backlog_trim(struct backlog *backlog, int64_t offset)
{
    if (offset <= backlog->start) {
        return;
    }
    REQUIRE(offset <= backlog->end);
    size_t spent = block_index(backlog, offset);
    backlog->start = offset;
    if (spent > 0) {
        char **blocks = backlog->blocks.items;
        for (size_t i = 0; i < spent; i++) {
            free(blocks[i]);
        }
        backlog->blocks.count -= spent;
        memmove(blocks, blocks + spent, backlog->blocks.count * sizeof *blocks);
    }
}

struct slice backlog_read(const struct backlog *backlog, int64_t offset)
{
    REQUIRE(backlog_reaches(backlog, offset));
    if (offset == backlog->end) {
        return SLICE("");
    }
    int64_t skipped = offset % BLOCK_SIZE;
    return (struct slice){backlog->blocks.items[block_index(backlog, offset)] + skipped,
                          (size_t)MIN(backlog->end - offset, BLOCK_SIZE - skipped)};
}
