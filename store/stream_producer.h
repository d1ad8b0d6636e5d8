/*
 * Receipts by which a stream knows a message that its producer sends again (XADD with IDMP).
 *
 * A receipt stops counting when the clock leaves its window. It is removed only when the stream's
 * own IDs do, so every node removes it at the same offset.
 */
#pragma once

#include "base/list.h"
#include "store/name_tree.h"
#include "store/stream_value.h"

enum {
    DEFAULT_WINDOW_SECONDS = 100,
    DEFAULT_WINDOW_SIZE = 100,
    LONGEST_WINDOW_SECONDS = 86400,
    LARGEST_WINDOW_SIZE = 10000,
};

struct stream_producer {
    struct named named;
    struct tree receipts;
    struct list by_age; /* never empty */
};

struct receipt {
    struct named named; /* what the producer calls the message */
    struct list_link in_age;
    struct stream_id id;
};

/* NULL when there is none. */
const struct receipt *receipt_find(const struct stream_value *stream, struct slice producer,
                                   struct slice message);
/* In place of any other for that message, and of the producer's oldest if it has too many. */
void receipt_add(struct stream_value *stream, struct slice producer, struct slice message,
                 struct stream_id id);

static inline bool receipt_counts(const struct stream_value *stream, const struct receipt *receipt,
                                  uint64_t now_ms)
{
    return now_ms < receipt->id.ms ||
           now_ms - receipt->id.ms < (uint64_t)stream->producers.window_seconds * 1000;
}

/* After each new entry: removes the old receipts of one producer, taking them in turn. */
void stream_producers_prune(struct stream_value *stream);
void stream_producers_clear(struct stream_value *stream);
void stream_producers_copy(const struct stream_value *from, struct stream_value *to);
