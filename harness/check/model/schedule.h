/* The accesses of one search, as a sequence of openings and closings. */
#pragma once

#include "base/array.h"
#include "harness/check/model/access.h"

struct item {
    const struct access *access;
    bool is_optional; /* a write that may have run elsewhere, or never */
    /* The schedule's: */
    bool writes;
    bool is_alone; /* a read that no write overlaps */
    size_t slot;   /* which no other item has while this one is open */
    size_t rank;   /* of its closing; SIZE_MAX if it never closes */
};

struct point {
    int64_t time;
    bool closes;
    struct item *item;
};

struct schedule {
    ARRAY(struct item) items; /* the caller's to fill */
    ARRAY(struct point) points;
    size_t slots;
    /* Every reply that tells anything shows the whole value, and no write depends on one. */
    bool is_plain;
    bool is_timeless; /* no access states a deadline */
};

void schedule_arrange(struct schedule *schedule);
void schedule_free(struct schedule *schedule);
