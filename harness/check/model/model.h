/*
 * The rules of one cell. Times and deadlines are ranges, and the model allows whatever any point
 * in them allows, so what it rejects cannot have happened.
 */
#pragma once

#include "harness/check/facts/clock.h"
#include "harness/check/model/state.h"
#include "harness/check/model/vocabulary.h"

enum expiry {
    EXPIRY_IGNORED, /* as by the replication stream */
    EXPIRY_HIDES,   /* a miss proves nothing about later reads */
    EXPIRY_REAPS,
};

/* What may go missing for reasons that the history does not show, such as eviction. */
enum loss {
    LOSES_NOTHING,
    LOSES_VOLATILE,
    LOSES_ANYTHING,
};

struct model {
    const struct vocabulary *vocabulary;
    enum expiry expiry;
    enum loss loss;
    bool hashes_may_empty; /* as their fields expire */
    /* Of a node that reaps and whose clock steps back: it may have been ahead earlier. Or NULL. */
    const struct clock *unsteady_clock;
};

enum {
    MODEL_MOST_RESULTS = 4
};

/* Writes the states that the access may leave, and returns how many: none if it cannot follow. */
size_t model_step(const struct model *model, const struct state *before,
                  const struct access *access, struct state *after);
/* The same, joined into one state. False leaves it alone. */
bool model_advance(const struct model *model, struct state *state, const struct access *access);
bool model_allows(const struct model *model, const struct state *state,
                  const struct access *access);

/* Whether it is allowed only if the cell outlived its deadline. */
bool model_finds_late(const struct model *model, const struct state *state,
                      const struct access *access);
/* Whether it would be allowed if the cell were absent. */
bool model_finds_missing(const struct model *model, const struct access *access);
