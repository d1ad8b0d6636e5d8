/*
 * Holds back the deadlines of loaded keys, and sets them in rising order. A file lists keys in no
 * order, and each would otherwise miss the cache at every level of the deadline index.
 */
#pragma once

#include "store/database.h"

struct queued_deadline {
    struct wall_time deadline;
    struct entry *entry;
};

/* All zeroes is an empty one. */
struct deadline_queue {
    struct database *database;
    ARRAY(struct queued_deadline) waiting;
    ARRAY(struct queued_deadline) scratch;
};

/* The entry must be in `database`, and stay there until the queue is flushed. */
void deadline_queue_add(struct deadline_queue *queue, struct database *database,
                        struct entry *entry, struct wall_time deadline);
void deadline_queue_flush(struct deadline_queue *queue);
void deadline_queue_free(struct deadline_queue *queue);
