/* Finds the seconds in which far more keys, or hash fields, fall due than in those around them. */
#pragma once

#include "base/clock.h"
#include "harness/tools/inspect/prefixes.h"
#include "harness/tools/inspect/tally.h"

struct burst {
    struct wall_time start;
    uint64_t keys;
    uint64_t fields;
    prefix_shares prefixes; /* a field counts under the name of its hash */
};

/* All zeroes is ready for use. */
struct bursts {
    struct name_tally keys; /* by second */
    struct name_tally fields;
    struct name_tally by_prefix; /* both, by second and prefix in one number */
    struct prefixes prefixes;
    ARRAY(struct burst) list; /* once finished: the ten largest, in that order */
};

void bursts_add(struct bursts *bursts, struct slice key, bool is_field, struct wall_time deadline);
void bursts_finish(struct bursts *bursts);
void bursts_free(struct bursts *bursts);
