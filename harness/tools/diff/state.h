/* One key as one node has it, and what a difference between two such states amounts to. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"

enum {
    NO_DEADLINE = -1,
    TYPE_NAME_SIZE = 24,
    ESTIMATE_ERROR_MS = 50, /* of a deadline that was worked out from a TTL */
};

/* A field of a hash, or a member of a set or sorted set. */
struct element {
    struct slice name;
    uint64_t digest; /* of its value or score */
    int64_t deadline_ms;
};

struct key_state {
    char type[TYPE_NAME_SIZE]; /* "" if the key is missing */
    int64_t deadline_ms;
    bool is_estimated;              /* the deadline was worked out from a TTL */
    uint64_t digest;                /* of a value that is not held as elements */
    ARRAY(struct element) elements; /* by name */
    /* The node's clock before and after the key was read. */
    int64_t before_ms;
    int64_t after_ms;
};

/* From worst to best. */
enum difference {
    DIFFERENCE_DIVERGED,
    DIFFERENCE_BEHIND,   /* undecided: a replica did not catch up */
    DIFFERENCE_CHANGING, /* undecided: the key would not stay still */
    DIFFERENCE_SKEW,     /* expired by one node's clock and not by the other's */
    DIFFERENCE_HIDDEN,   /* expired, and still stored */
    DIFFERENCE_LAG,      /* it was gone when the key was read again */
    DIFFERENCE_NONE,
};

/* Judges one reading of each node: diverged, skew or none. Appends what differs to
 * `detail`, which may be NULL, calling the nodes A and B. */
enum difference states_compare(const struct key_state *a, const struct key_state *b,
                               struct buffer *detail);

/* Appends the distance between two deadlines. */
void append_gap(struct buffer *out, int64_t from_ms, int64_t to_ms);

/* Equal for two readings between which the key did not change. */
uint64_t state_fingerprint(const struct key_state *state);

/* Sorts the elements, and drops those that a scan returned twice. */
void state_settle(struct key_state *state);
