/* A YAML file as a tree of text, with the line of every part. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

enum {
    DOCUMENT_MAX_DEPTH = 16
};

enum item_kind {
    ITEM_SCALAR,
    ITEM_LIST,
    ITEM_MAP,
};

struct item {
    enum item_kind kind;
    int line;
    struct slice text; /* of a scalar; a NUL follows it */
    bool is_quoted;
    struct item *items; /* a map's keys, which are scalars, alternate with its values */
    size_t count;
};

/* Refuses aliases, tags, repeated keys and a second document, all of which hide mistakes.
 * Errors start with "path:line". Free `root` even on failure. */
bool document_parse(struct item *root, const char *path, struct slice yaml, struct error *error);
void item_free(struct item *item);

/* Whether it is YAML's null: nothing at all, ~ or null. */
bool item_is_null(const struct item *item);
/* The value under `key`, in any letter case, or NULL. */
const struct item *item_find(const struct item *map, const char *key);
