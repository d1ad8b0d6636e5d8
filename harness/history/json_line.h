/*
 * Parses one line of JSON into a flat array that is used again for the next line. It accepts what
 * Jansson accepts, which allocates and hashes every value and is too slow for long histories.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"

enum item_type {
    ITEM_NULL,
    ITEM_FALSE,
    ITEM_TRUE,
    ITEM_INTEGER,
    ITEM_REAL, /* its value is not kept */
    ITEM_STRING,
    ITEM_ARRAY,
    ITEM_OBJECT,
};

/* A value. Those that it holds follow it in the array. */
struct json_item {
    enum item_type type;
    size_t extent;     /* itself and all within it, in items */
    size_t count;      /* of its elements or members */
    struct slice name; /* if it is a member; a NUL follows it */
    struct slice text; /* of a string; likewise */
    int64_t integer;
};

/* All zeroes is ready for use. */
struct json_line {
    struct buffer text;
    ARRAY(struct json_item) items;
};

/* NULL if it is not JSON, repeats a member, or has a number that does not fit in 64 bits. The
 * result is valid until the next call. */
const struct json_item *json_line_parse(struct json_line *line, struct slice text);
void json_line_free(struct json_line *line);

/* Declares `item` as each element or member in turn. */
#define ITEM_EACH(item, parent)                                                                    \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */                                 \
    for (const struct json_item *item = (parent) + 1; (item) < (parent) + (parent)->extent;        \
         (item) += (item)->extent)

/* These two take NULL for a value that is missing. */
static inline bool item_is(const struct json_item *item, enum item_type type)
{
    return item != NULL && item->type == type;
}

static inline const struct json_item *item_member(const struct json_item *object, const char *name)
{
    size_t length = strlen(name);
    if (item_is(object, ITEM_OBJECT)) {
        ITEM_EACH(member, object) {
            if (member->name.length == length && member->name.data[0] == name[0] &&
                memcmp(member->name.data, name, length) == 0) {
                return member;
            }
        }
    }
    return NULL;
}
