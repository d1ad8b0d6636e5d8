/* One key as a client of one node sees it. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/slice.h"

enum {
    NO_DEADLINE = -1,
    TYPE_NAME_SIZE = 24,
    LONGEST_KEPT_TEXT = 32,
};

/* A field of a hash, a member of a set or sorted set, or a fact about a stream's groups. */
struct element {
    struct slice name;
    uint64_t digest;   /* of its value or score */
    struct slice text; /* the value too, if it is short and the reader keeps texts */
    int64_t deadline_ms;
    bool is_unknown; /* this server does not tell its value */
};

struct key_state {
    struct slice key;
    char type[TYPE_NAME_SIZE]; /* "" if the key is missing */
    int64_t deadline_ms;
    int64_t error_ms;               /* of a deadline that was worked out from a TTL; else 0 */
    uint64_t digest;                /* of what is not held as elements */
    struct slice text;              /* of a string, as for an element */
    ARRAY(struct element) elements; /* by name */
    /* Its type is unknown. Equal digests then show equal values, unless they are 0, and unequal
     * ones show nothing. */
    bool is_opaque;
    int pages; /* how many commands read its value */
    /* The node's clock before and after the key was read. */
    int64_t before_ms;
    int64_t after_ms;
};
