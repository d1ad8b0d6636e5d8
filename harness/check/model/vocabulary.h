/*
 * The values that replies show a cell to have had, or that commands compare it with. No reply can
 * tell the other values apart, so the model treats them as one. That keeps the orders of appends
 * that nobody read from multiplying.
 */
#pragma once

#include "base/array.h"
#include "harness/check/model/access.h"

struct vocabulary {
    ARRAY(struct slice) values; /* sorted */
    bool lengths_matter;
    bool numbers_matter;
};

/* Replaces the contents, and sets `is_unseen` in the accesses. */
void vocabulary_build(struct vocabulary *vocabulary, struct access *const *accesses, size_t count);
/* Finds `head` followed by `tail` at the start of some value. */
bool vocabulary_find(const struct vocabulary *vocabulary, struct slice head, struct slice tail,
                     struct slice *found);
void vocabulary_free(struct vocabulary *vocabulary);
