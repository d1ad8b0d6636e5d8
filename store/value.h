/* What the keyspace needs to know of a value that is not a string. */
#pragma once

#include <stddef.h>

#include "base/clock.h"
#include "store/encoding.h"

#define NO_NEXT_DEADLINE ((struct wall_time){INT64_MAX})

enum value_type {
    VALUE_STRING,
    VALUE_LIST,
    VALUE_SET,
    VALUE_SORTED_SET,
    VALUE_HASH,
    VALUE_STREAM,
    VALUE_TYPE_COUNT,
};

/* The first member of each collection. */
struct value {
    const struct value_ops *ops;
    enum encoding encoding;
    /* No member has an earlier deadline. Removals may leave it early. */
    struct wall_time next_deadline;
    size_t billed_bytes; /* its footprint when the database last looked */
    struct entry *alarm; /* the database's note of next_deadline, or NULL */
};

struct member;
struct member_walk;

struct value_ops {
    enum value_type type;
    size_t (*count)(const struct value *value);
    /* In constant time. */
    size_t (*footprint)(const struct value *value);
    /* The next stored member, whether or not it has expired. NULL for a stream. */
    bool (*next)(struct member_walk *walk, struct member *member);
    struct value *(*copy)(const struct value *value);
    /* May run off the loop. */
    void (*free)(struct value *value);
};

static inline size_t value_count(const struct value *value)
{
    return value->ops->count(value);
}

/* Whether it is empty, and so cannot be stored. A stream outlives its entries. */
static inline bool value_is_void(const struct value *value)
{
    return value->ops->type != VALUE_STREAM && value_count(value) == 0;
}

/* For a value that no entry owns. Accepts NULL. */
static inline void value_free(struct value *value)
{
    if (value != NULL) {
        value->ops->free(value);
    }
}

/* As TYPE spells it. */
static inline const char *value_type_name(enum value_type type)
{
    static const char *const names[] = {
        [VALUE_STRING] = "string",   [VALUE_LIST] = "list", [VALUE_SET] = "set",
        [VALUE_SORTED_SET] = "zset", [VALUE_HASH] = "hash", [VALUE_STREAM] = "stream",
    };
    return names[type];
}
