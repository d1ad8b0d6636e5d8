#include "persist/deadline_queue.h"

enum {
    /* More would be quicker still, but a flush holds up the loop. */
    QUEUE_LIMIT = 256 * 1024,
    DIGIT_BITS = 8,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    PREFETCH_DISTANCE = 16,
};

static size_t digit_of(const struct queued_deadline *item, unsigned shift)
{
    return ((uint64_t)item->deadline.ms >> shift) % DIGIT_VALUES;
}

static void sort_by_digit(const struct queued_deadline *from, struct queued_deadline *to,
                          size_t count, unsigned shift)
{
    size_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[digit_of(&from[i], shift) + 1]++;
    }
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[digit_of(&from[i], shift)]++] = from[i];
    }
}

/* A radix sort on the digits that differ. The result lies in either array. */
static const struct queued_deadline *sort(struct deadline_queue *queue)
{
    size_t count = queue->waiting.count;
    struct queued_deadline *from = queue->waiting.items;
    struct queued_deadline *to = ARRAY_RESERVE(&queue->scratch, count);
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        differences |= (uint64_t)(from[i].deadline.ms ^ from[0].deadline.ms);
    }
    for (unsigned shift = 0; differences != 0; shift += DIGIT_BITS, differences >>= DIGIT_BITS) {
        sort_by_digit(from, to, count, shift);
        struct queued_deadline *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

void deadline_queue_flush(struct deadline_queue *queue)
{
    size_t count = queue->waiting.count;
    const struct queued_deadline *sorted = sort(queue);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(sorted[MIN(i + PREFETCH_DISTANCE, count - 1)].entry);
        database_set_deadline(queue->database, sorted[i].entry, sorted[i].deadline);
    }
    queue->waiting.count = 0;
}

void deadline_queue_add(struct deadline_queue *queue, struct database *database,
                        struct entry *entry, struct wall_time deadline)
{
    if (database != queue->database || queue->waiting.count == QUEUE_LIMIT) {
        deadline_queue_flush(queue);
        queue->database = database;
    }
    ARRAY_PUSH(&queue->waiting, (struct queued_deadline){deadline, entry});
}

void deadline_queue_free(struct deadline_queue *queue)
{
    ARRAY_FREE(&queue->waiting);
    ARRAY_FREE(&queue->scratch);
}
