/*
 * Gathers small writes into large ones for a sink. After the sink fails, further bytes are
 * dropped, so that a writer need only look at `failed` now and then.
 */
#pragma once

#include "base/buffer.h"
#include "base/host.h"

/* Small enough to stay in the cache between being filled, summed and written. */
#define OUTPUT_BATCH (128 * KIB)

/* Set `sink` and zero the rest. */
struct output {
    struct sink *sink;
    struct buffer pending; /* may be appended to directly */
    uint64_t checksum;     /* the RDB checksum of what has been flushed */
    bool failed;
    struct error error;
};

void output_flush(struct output *output);
void output_write_through(struct output *output, struct slice bytes);
/* Flushes and frees. False if any write failed. */
bool output_finish(struct output *output, struct error *error);

static inline void output_flush_if_full(struct output *output)
{
    if (output->pending.length >= OUTPUT_BATCH) {
        output_flush(output);
    }
}

static inline void output_append(struct output *output, struct slice bytes)
{
    if (bytes.length >= OUTPUT_BATCH) {
        output_write_through(output, bytes);
    } else {
        buffer_append(&output->pending, bytes);
        output_flush_if_full(output);
    }
}

struct buffer_sink {
    struct sink sink;
    struct buffer *buffer;
};

struct file_sink {
    struct sink sink;
    struct file *file;
};

struct buffer_sink buffer_sink(struct buffer *buffer);
struct file_sink file_sink(struct file *file);
