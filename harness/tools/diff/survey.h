/*
 * Compares two live nodes. A first pass over every key finds suspects. Those are read again, each
 * time after both nodes have reached one replication offset, until each is explained or has
 * stayed different for long enough to rule out lag.
 */
#pragma once

#include "harness/tools/diff/batch.h"

enum {
    SIDES = 2
};

static inline char side_letter(size_t side)
{
    return side == 0 ? 'A' : 'B';
}

struct suspect {
    int db;
    struct slice key;
    enum difference difference; /* as last read, until `is_settled` */
    bool is_settled;
    int steady_readings; /* in a row, after the first */
    uint64_t fingerprints[SIDES];
    const char *detail;
};

struct survey {
    /* Set by the caller. */
    struct side sides[SIDES];
    const char *pattern;
    int db;          /* or EVERY_DB */
    int64_t wait_us; /* for a replica to catch up */

    bool share_history; /* the nodes have one replication ID */
    int64_t compared;   /* keys that either node showed */
    int64_t unreadable; /* of those, how many have values that could not be compared */
    bool are_libraries_refused;
    int64_t hidden[SIDES]; /* stored and not shown, or -1 if that is not known */
    size_t counts[DIFFERENCE_NONE];
    ARRAY(struct suspect) suspects; /* worst first, once the survey is over */
    struct arena arena;
};

/* The sides must be open. */
bool survey_run(struct survey *survey, struct error *error);
/* Closes the sides too. */
void survey_free(struct survey *survey);

/* The second half of survey_run. `offsets` are the nodes' from before the first pass. */
bool survey_settle(struct survey *survey, const int64_t offsets[SIDES], struct error *error);
