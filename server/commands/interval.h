/* The three ways to name a run of a sorted set's members, and the ranks that each comes to. */
#pragma once

#include "server/call.h"
#include "server/commands/range.h"

enum interval_kind {
    BY_RANK,
    BY_SCORE,
    BY_NAME,
};

struct bound {
    int64_t rank;
    double score;
    struct slice name;
    int infinity; /* -1 or 1 for a name's "-" or "+" */
    bool is_open;
};

struct interval {
    enum interval_kind kind;
    bool is_reversed; /* ranks count from the highest, and the other bounds come highest first */
    struct bound bounds[2];
};

/* Set `kind` and `is_reversed` first. Reads two arguments, and replies with an error if false. */
bool interval_read(struct call *call, size_t at, struct interval *interval);
/* Counted from the lowest member, even if it is reversed. */
struct range interval_ranks(const struct interval *interval, struct view view);
