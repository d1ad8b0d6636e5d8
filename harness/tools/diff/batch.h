/* Reads keys, or function libraries, from one of the two nodes. */
#pragma once

#include "harness/tools/diff/listing.h"
#include "harness/tools/diff/state.h"

/* The `db` of a list whose names are those of function libraries. */
enum {
    LIBRARIES = -2
};

/* Free the batch even on failure. */
bool side_read(struct side *side, const struct key_list *keys, struct batch *batch,
               struct error *error);

/* Adds the names of the node's libraries. `is_refused` is set if it has some way to list them, and
 * does not allow that. */
bool side_list_libraries(struct side *side, struct key_list *names, bool *is_refused,
                         struct error *error);
