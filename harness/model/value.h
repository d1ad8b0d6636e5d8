/*
 * What one key holds, as far as that is known. A value never changes once it is made, and shares
 * its elements with the one that it was made from, so keeping every version of a key is cheap.
 * NULL stands for a key that is not stored.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* Both ends are included. */
struct range {
    int64_t low;
    int64_t high;
};

/* Having no deadline sorts last, as it does for EXPIRE's GT and LT. */
#define NO_DEADLINE INT64_MAX
#define FAR_AWAY (INT64_MAX / 4)

struct model_deadline {
    struct range ms;    /* Unix time. It reaches NO_DEADLINE if there may be none */
    const void *origin; /* of the request that set it; NULL if that is not known */
    bool is_relative;   /* it was counted from that node's clock */
};

enum model_type {
    MODEL_ANY_TYPE, /* only of opaque values */
    MODEL_STRING,
    MODEL_HASH,
    MODEL_LIST,
    MODEL_SET,
    MODEL_SORTED_SET,
    MODEL_STREAM,
};

struct model_elements;

struct model_value {
    enum model_type type;
    bool is_opaque;     /* its contents are not known */
    bool may_be_absent; /* only of opaque values */
    struct model_deadline deadline;
    struct slice bytes;                    /* of a string */
    const struct model_elements *elements; /* of any other type */
};

/* Stands for every value, and for none. */
const struct model_value *model_anything(void);
/* "string", "zset": as TYPE replies. */
const char *model_type_name(enum model_type type);

/* Also true of NULL, and of a hash that has only fields that are due. */
bool model_value_may_be_absent(const struct model_value *value);
/* Whether it is a hash in which a server may still store fields that have expired. */
bool model_value_may_hide_fields(const struct model_value *value);
/* Whether whatever fits `narrow` fits `wide`, with deadlines of the same origins. It takes constant
 * time for collections. */
bool model_value_covers(const struct model_value *wide, const struct model_value *narrow);
/* The same for two values that cover each other. */
uint64_t model_value_hash(const struct model_value *value);

/*
 * Whether `copy` can be what a replica stores for `original`: equal contents and deadlines that
 * overlap, except that the key, or fields of it, may be gone from either if they can have been due
 * by `due_by_ms`. What replication does not carry, such as a consumer's idle time, is ignored.
 */
bool model_value_matches(const struct model_value *original, const struct model_value *copy,
                         int64_t due_by_ms);
/* For two that match: whether their oldest pending entries can have been delivered as often. */
bool model_deliveries_match(const struct model_value *original, const struct model_value *copy);

/* The soonest deadline of the key or of any of its fields, or NULL if there is surely none. */
const struct model_deadline *model_value_first_deadline(const struct model_value *value);
/* By its own deadline, or by those of all its fields. */
bool model_value_is_surely_due(const struct model_value *value, int64_t clock_ms);

/* Appends a short printable phrase: `v1`, `the list [a, b, ... 7 more]`, `nothing`. */
void model_value_describe(struct buffer *out, const struct model_value *value);
/*
 * Appends the elements that `value` has and `other` lacks or has otherwise, the first few by name:
 * `j4 and j5`, `field f`. Returns how many there are: 0 unless `value` is a known collection and
 * `other` is NULL or one of the same type.
 */
size_t model_value_describe_extra(struct buffer *out, const struct model_value *value,
                                  const struct model_value *other);
/* Whether the string, or a field, value or element of the collection, is `bytes`. */
bool model_value_holds(const struct model_value *value, struct slice bytes);
