/* Sums up the keys of an RDB as they go by, without keeping them. */
#pragma once

#include "harness/tools/inspect/bursts.h"
#include "persist/rdb_position.h"
#include "persist/rdb_visitor.h"

enum {
    CENSUS_TOP = 10,       /* the length of each ranking */
    CENSUS_MAX_NAME = 100, /* bytes kept of a key's name */
    TTL_BAND_COUNT = 9,
};

/* One bar of the histogram: the keys with less than `below_ms` to live that no earlier bar has. */
struct ttl_band {
    const char *label;
    int64_t below_ms;
};

extern const struct ttl_band ttl_bands[TTL_BAND_COUNT];

struct kind_total {
    uint64_t keys;
    uint64_t with_ttl;
    uint64_t bytes;
};

struct big_key {
    char name[CENSUS_MAX_NAME];
    size_t name_length; /* all of it, kept or not */
    uint64_t database;
    enum rdb_kind kind;
    uint64_t bytes;
    uint64_t elements;
    struct wall_time deadline;
};

/* The biggest first. */
struct ranking {
    struct big_key keys[CENSUS_TOP];
    size_t count;
};

struct census {
    struct rdb_visitor visitor;
    struct wall_time at; /* from which TTLs are measured */
    bool at_creation;    /* take `at` from the file */

    struct buffer writer; /* such as "Redis 7.0.15" */
    bool has_creation_time;
    struct wall_time created;
    struct rdb_position position;

    struct kind_total all;
    struct kind_total kinds[RDB_KIND_COUNT];
    uint64_t extras[RDB_EXTRA_COUNT];
    struct name_tally databases;
    uint64_t ttl_histogram[TTL_BAND_COUNT];
    struct ranking biggest_with_ttl;
    struct ranking biggest_without_ttl;
    uint64_t expired_keys; /* hashes with no live field included */
    uint64_t fields_with_ttl;
    uint64_t expired_fields; /* of keys whose own deadline has not passed */
    struct bursts bursts;

    struct {
        struct rdb_key key;
        uint64_t elements;
        uint64_t expired_fields;
    } current;
};

/* Then let a reader feed `visitor`. */
void census_begin(struct census *census, struct wall_time at, bool at_creation);
/* Finds the bursts, and puts the databases in order. */
void census_finish(struct census *census);
void census_free(struct census *census);

/* Made safe to print, with "..." where it was cut. */
void big_key_append_name(struct buffer *out, const struct big_key *key);
