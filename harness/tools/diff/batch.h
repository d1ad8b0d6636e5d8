/* Reads keys as a client sees them, many at a time and large values a page at a time. */
#pragma once

#include "harness/tools/diff/listing.h"
#include "harness/tools/diff/state.h"

/* A state for each key of a list. All zeroes is an empty one. */
struct batch {
    struct key_state *states;
    size_t count;
    struct arena arena;
};

/* Free the batch even on failure. */
bool side_read(struct side *side, const struct key_list *keys, struct batch *batch,
               struct error *error);
void batch_free(struct batch *batch);

/* Whether values of this type are compared, and not only their presence and deadlines. */
bool type_is_readable(const char *type);
