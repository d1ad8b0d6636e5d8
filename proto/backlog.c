#include "proto/backlog.h"

#include "base/contract.h"

/* Blocks begin at multiples of this offset. */
enum {
    BLOCK_SIZE = 64 * 1024
};

#define SMALLEST_TAKEN MIB

static size_t block_index(const struct backlog *backlog, int64_t offset)
{
    return (size_t)(offset / BLOCK_SIZE - backlog->start / BLOCK_SIZE);
}

/* A source is consumed as its blocks are released, which happens in order. */
static void release(const struct backlog_block *block)
{
    if (block->source == NULL) {
        free(block->bytes);
        return;
    }
    buffer_consume(block->source, BLOCK_SIZE);
    if (block->source->length == 0) {
        buffer_free(block->source);
        free(block->source);
    }
}

void backlog_reset(struct backlog *backlog, int64_t offset)
{
    REQUIRE(offset >= 0);
    ARRAY_EACH(block, &backlog->blocks) {
        release(block);
    }
    ARRAY_FREE(&backlog->blocks);
    backlog->start = backlog->end = offset;
}

void backlog_append(struct backlog *backlog, struct slice bytes)
{
    while (bytes.length > 0) {
        if (block_index(backlog, backlog->end) == backlog->blocks.count) {
            ARRAY_PUSH(&backlog->blocks, (struct backlog_block){.bytes = allocate(BLOCK_SIZE)});
        }
        size_t used = (size_t)(backlog->end % BLOCK_SIZE);
        size_t count = MIN(bytes.length, BLOCK_SIZE - used);
        memcpy(ARRAY_LAST(&backlog->blocks)->bytes + used, bytes.data, count);
        backlog->end += (int64_t)count;
        bytes = slice_skip(bytes, count);
    }
}

void backlog_take(struct backlog *backlog, struct buffer *bytes)
{
    if (bytes->length < SMALLEST_TAKEN) {
        backlog_append(backlog, buffer_slice(bytes));
        return;
    }
    struct buffer *source = NEW(struct buffer);
    *source = *bytes;
    *bytes = (struct buffer){0};
    size_t head = BLOCK_SIZE - (size_t)(backlog->end % BLOCK_SIZE);
    backlog_append(backlog, slice_head(buffer_slice(source), head));
    buffer_consume(source, head);

    size_t whole = source->length - source->length % BLOCK_SIZE;
    for (size_t at = 0; at < whole; at += BLOCK_SIZE) {
        ARRAY_PUSH(&backlog->blocks, (struct backlog_block){source->data + at, source});
    }
    backlog->end += (int64_t)whole;
    backlog_append(backlog, slice_skip(buffer_slice(source), whole));
    buffer_truncate(source, whole);
}

/* The last few blocks of a large buffer should not keep all of it. */
static void copy_remnant(struct backlog *backlog)
{
    const struct buffer *source =
        backlog->blocks.count > 0 ? backlog->blocks.items[0].source : NULL;
    size_t count =
        source != NULL && source->length < source->consumed / 8 ? source->length / BLOCK_SIZE : 0;
    for (size_t i = 0; i < count; i++) {
        struct backlog_block *block = &backlog->blocks.items[i];
        char *copy = memcpy(allocate(BLOCK_SIZE), block->bytes, BLOCK_SIZE);
        release(block);
        *block = (struct backlog_block){.bytes = copy};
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
        struct backlog_block *blocks = backlog->blocks.items;
        for (size_t i = 0; i < spent; i++) {
            release(&blocks[i]);
        }
        backlog->blocks.count -= spent;
        memmove(blocks, blocks + spent, backlog->blocks.count * sizeof *blocks);
        copy_remnant(backlog);
    }
}

struct slice backlog_read(const struct backlog *backlog, int64_t offset)
{
    REQUIRE(backlog_reaches(backlog, offset));
    if (offset == backlog->end) {
        return SLICE("");
    }
    int64_t skipped = offset % BLOCK_SIZE;
    return (struct slice){backlog->blocks.items[block_index(backlog, offset)].bytes + skipped,
                          (size_t)MIN(backlog->end - offset, BLOCK_SIZE - skipped)};
}
