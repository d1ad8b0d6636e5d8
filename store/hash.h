/*
 * Changes to a hash, whose fields may have deadlines. Read it through store/view.h.
 *
 * These functions see every stored field: the keyspace has applied the expiry policy already.
 * Their slices must not point into the hash.
 */
#pragma once

#include "store/view.h"

/* The latest deadline that Redis accepts for a field. A Valkey primary may send a later one. */
#define FIELD_MAX_DEADLINE_MS ((INT64_C(1) << 46) - 1)

struct value *hash_new(uint64_t seed);

/* Stores the name, value and deadline (or lack of one) of `field`. True if the name is new. */
bool hash_put(struct value *hash, const struct member *field, const struct encoding_limits *limits);
/* False if it was absent. */
bool hash_remove(struct value *hash, struct slice name);

/* These two need a field that exists. */
void hash_set_deadline(struct value *hash, struct slice name, struct wall_time deadline);
void hash_clear_deadline(struct value *hash, struct slice name);

/* How many fields have a deadline. */
size_t hash_deadline_count(const struct value *hash);

enum {
    HASH_EXPIRED_BATCH = 48
};

/* Lists up to a batch of the fields that have expired by `now`. */
size_t hash_list_expired(const struct value *hash, struct wall_time now,
                         struct slice names[HASH_EXPIRED_BATCH]);
/* Makes next_deadline exact. */
void hash_refresh_next_deadline(struct value *hash);
