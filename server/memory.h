/* What a node's memory holds, and keeping its data within `maxmemory`. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct node;

/* Computed sizes, in bytes. Only `dataset` counts against maxmemory: were buffers counted, each
 * eviction's DEL could cause the next. */
struct memory_use {
    size_t dataset;
    size_t being_freed;
    size_t backlog;
    size_t replica_links;
    size_t clients;
    size_t aof_buffer;
    size_t scripts;
    size_t total;
};

struct memory {
    bool is_full;     /* over the limit, with nothing left that may be evicted */
    bool is_evicting; /* over the limit, and the last slice ran out of time */
    size_t peak_dataset;
    uint64_t changes_at_peak_check;
};

struct memory_use memory_measure(const struct node *node);

/* Between units: evicts a slice if need be, and updates node->memory. */
void memory_make_room(struct node *node);
void memory_end_turn(struct node *node);

/* For the table of directives. */
bool memory_apply_settings(struct node *node, struct error *error);
