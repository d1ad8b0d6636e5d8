/*
 * Fingerprints of stored data, expired or not. They do not depend on encoding, hash seed or order
 * of insertion. They are not Redis's digests, and not proof against a forger.
 */
#pragma once

#include "store/dataset.h"

struct digest {
    uint64_t lanes[3];
};

enum digest_scope {
    DIGEST_DATA,      /* as DEBUG DIGEST: whether there is a deadline counts, but not when it is */
    DIGEST_DEADLINES, /* the deadlines of keys and fields count too */
};

enum {
    DIGEST_TEXT_SIZE = 41
};

/* The type and the value, with a hash's field deadlines or a stream's groups. The key and its
 * deadline play no part. */
struct digest digest_of_value(const struct entry *entry, enum digest_scope scope);
/* Every database. All zeroes when they are empty. */
struct digest digest_of_dataset(const struct dataset *dataset, enum digest_scope scope);

static inline bool digest_equal(struct digest a, struct digest b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Writes 40 hexadecimal digits and a NUL. */
struct slice digest_format(char text[DIGEST_TEXT_SIZE], struct digest digest);
