/* Runs a unit through the model, on given values and with given assumptions about time. */
#pragma once

#include "harness/check/checking.h"

enum time_view {
    BY_OWN_CLOCK,
    BY_ANY_PRIMARY, /* also, a primary may have reaped it by its clock, and passed that on */
    BY_TRUE_TIME,   /* as if no node's clock had ever been wrong */
    AS_IF_ALIVE,    /* nothing is due or evicted */
};

struct attempt {
    struct checking *checking;
    struct unit *unit;
    enum time_view view;
    enum model_fate allowed; /* whatever the time; may be 0 */
    bool ignores_replies;
    bool ignores_ttl_replies;
    /* Gives what any other key holds, which a script may reach. If NULL, that is anything. */
    struct holding (*reach)(void *context, int key);
    void *context;

    /* Results */
    bool is_guess;
    unsigned met;                   /* a set of `enum encounter` */
    struct model_deadline decisive; /* the one that `allowed` overruled by least, in `view` */
};

/* `holdings` has one for each of the unit's keys. */
enum model_status attempt_run(struct attempt *attempt, const struct holding *holdings,
                              model_outcome_visitor *visit, void *context);

/* For each key of a unit, the values that it may have met. All zeroes is an empty one. */
struct candidates {
    holding_array all;
    ARRAY(size_t) ends; /* of each key's among `all` */
    holding_array chosen;
};

static inline void candidates_clear(struct candidates *candidates)
{
    candidates->all.count = candidates->ends.count = 0;
}

/* Call after appending each key's to `all`. */
void candidates_end_key(struct candidates *candidates);
holding_array candidates_of(const struct candidates *candidates, size_t place);
void candidates_free(struct candidates *candidates);

enum fit {
    FITS_NOTHING,
    FITS,
    FIT_UNKNOWN,
};

/* Returns false to hear of no more. */
typedef bool fit_visitor(void *context, const struct holding *chosen);

/*
 * Looks for values that were stored together and explain the unit's replies, the oldest first. The
 * last that it found stay in `chosen`. With `visit` NULL, it stops at the first.
 */
enum fit attempt_fit(struct attempt *attempt, struct candidates *candidates, fit_visitor *visit,
                     void *context);

/* Where the key is among the unit's, or its `key_count` if it is not. */
size_t unit_place_of(const struct facts *facts, const struct unit *unit, int db, struct slice name);
