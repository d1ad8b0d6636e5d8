/* What an RDB holds, in one form whatever its version and encodings. */
#pragma once

#include <stdint.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/slice.h"

enum rdb_kind {
    RDB_STRING,
    RDB_LIST,
    RDB_SET,
    RDB_ZSET,
    RDB_HASH,
    /* The values of the remaining kinds yield no elements. */
    RDB_STREAM,
    RDB_ARRAY,
    RDB_MODULE,
    RDB_KIND_COUNT,
};

/* What a file holds besides keys, and Lapse walks over. */
enum rdb_extra {
    RDB_FUNCTION_LIBRARY,
    RDB_MODULE_DATA,
    RDB_EXTRA_COUNT,
};

struct rdb_key {
    uint64_t database;
    struct slice name;
    enum rdb_kind kind;
    bool has_deadline;
    struct wall_time deadline;
    struct slice string; /* the value, if that is its kind */
};

struct rdb_element {
    struct slice member; /* or a hash's field */
    struct slice value;  /* of a field */
    double score;
    bool has_deadline; /* of a field */
    struct wall_time deadline;
};

/*
 * Embed one in the state that it works on. Any function may be NULL, and one that returns false
 * stops the reading. A key stays valid to its end_key, and other slices during the call. Duplicates
 * are not looked for, and a collection may be empty.
 */
struct rdb_visitor {
    bool (*property)(struct rdb_visitor *visitor, struct slice name, struct slice value,
                     struct error *error);
    bool (*extra)(struct rdb_visitor *visitor, enum rdb_extra extra, struct error *error);

    /* Gives the memory that a long string is read into, to save a copy. begin_key follows. */
    char *(*place_string)(struct rdb_visitor *visitor, const struct rdb_key *key, size_t length);
    bool (*begin_key)(struct rdb_visitor *visitor, const struct rdb_key *key, struct error *error);
    bool (*element)(struct rdb_visitor *visitor, const struct rdb_element *element,
                    struct error *error);
    /* `size` is what the key took in the file. */
    bool (*end_key)(struct rdb_visitor *visitor, const struct rdb_key *key, uint64_t size,
                    struct error *error);

    /* A stream is walked over, unless begin_key puts a new one here for the reader to fill. */
    struct stream_value *stream;
    const struct encoding_limits *limits; /* for that stream */

    bool hides_keys; /* errors do not name them */
};

/* As the TYPE command spells it. */
const char *rdb_kind_name(enum rdb_kind kind);
