/* What the keyspace needs to know of a value that is not a string. */
#pragma once

#include <stddef.h>

enum value_type {
    VALUE_STRING,
    VALUE_LIST,
    VALUE_SET,
    VALUE_SORTED_SET,
    VALUE_HASH,
    VALUE_TYPE_COUNT,
};

/* The first member of each collection. */
struct value {
    const struct value_ops *ops;
    size_t billed_bytes; /* its footprint when the database last looked */
};

struct value_ops {
    enum value_type type;
    size_t (*count)(const struct value *value);
    /* In constant time. */
    size_t (*footprint)(const struct value *value);
    struct value *(*copy)(const struct value *value);
    /* May run off the loop. */
    void (*free)(struct value *value);
};

/* As TYPE spells it. */
static inline const char *value_type_name(enum value_type type)
{
    static const char *const names[] = {
        [VALUE_STRING] = "string",   [VALUE_LIST] = "list", [VALUE_SET] = "set",
        [VALUE_SORTED_SET] = "zset", [VALUE_HASH] = "hash",
    };
    return names[type];
}
