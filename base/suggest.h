/*
 * Finds the valid name that a typo was probably meant to be.
 *
 *     struct suggestion suggestion = {.typed = name};
 *     for (each valid name) suggestion_consider(&suggestion, valid);
 *     return error_suggest(error, &suggestion, "directive");
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

struct suggestion {
    struct slice typed;
    const char *nearest; /* NULL while nothing is close */
    size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);

/* Sets "unknown <noun> 'typed'; did you mean 'nearest'?" and returns false. */
bool error_suggest(struct error *error, const struct suggestion *suggestion, const char *noun);
