/*
 * Draws one form of a command from its syntax, as docs/commands.md writes it: `[a]` may be left
 * out, `<a|b>` is a choice, and `[a ...]` repeats.
 */
#pragma once

#include "base/random.h"
#include "base/slice.h"

enum {
    SYNTAX_MAX_TERMS = 40
};

/* Each term is a word to send as it is, such as NX or 0, or the name of an argument. */
struct terms {
    struct slice items[SYNTAX_MAX_TERMS];
    size_t count;
};

/* The terms point into `syntax`. */
void syntax_draw(struct terms *terms, const char *syntax, struct random *random);

static inline bool term_is_argument(struct slice term)
{
    return term.data[0] >= 'a' && term.data[0] <= 'z';
}

/* How many of the terms from `first` on are among the `words`, which have spaces between them. */
size_t terms_count(const struct terms *terms, size_t first, const char *words);
