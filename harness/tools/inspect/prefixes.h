/*
 * The prefixes of key names, as a tree of bounded size: "cache:" is the parent of "cache:page:".
 * A prefix ends with punctuation, and stops before the first part that looks like an ID.
 */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"
#include "base/slice.h"

enum {
    NO_PREFIX = 0, /* the root, whose text is empty */
    MOST_PREFIXES = 1 << 16,
};

struct prefix {
    char *text; /* printable */
    size_t parent;
    size_t children;
};

/* All zeroes is an empty tree. */
struct prefixes {
    ARRAY(struct prefix) list; /* parents come before their children */
    json_t *indexes;           /* by the raw bytes */
};

struct prefix_share {
    const char *text; /* borrowed from the tree */
    uint64_t count;
};

typedef ARRAY(struct prefix_share) prefix_shares;

/* The longest prefix of the name for which the tree has room. A name always gives the same one. */
size_t prefixes_find(struct prefixes *prefixes, struct slice name);
/* The prefixes that each make up a twentieth of the whole or more, largest first. `counts` says how
 * often prefixes_find gave each one, and is used up. */
prefix_shares prefixes_summarize(const struct prefixes *prefixes, uint64_t *counts);
void prefixes_free(struct prefixes *prefixes);
