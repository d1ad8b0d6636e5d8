/* What a difference between the states of a key on two nodes amounts to. */
#pragma once

#include "base/buffer.h"
#include "harness/wire/key_state.h"

/* A server too old to tell a deadline also sends its replicas TTLs, which arrive a little later. */
enum {
    ESTIMATE_ERROR_MS = 50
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

/* Whether both nodes have the key, and nothing shows whether its values are equal. */
bool states_hide_values(const struct key_state *a, const struct key_state *b);
