/* Datasets and files for tests of the RDB code. */
#pragma once

#include "persist/rdb_load.h"
#include "persist/rdb_save.h"

#define FIXTURES "tests/fixtures/persistence/"

/* Every type, with and without deadlines, which lie between 1000 and 2000. */
struct dataset *sample_dataset(uint64_t seed, size_t keys, bool with_field_deadlines);

/* The caller frees the result. */
struct buffer sample_file(const char *path);
struct buffer sample_saved(const struct dataset *dataset, struct rdb_save_options options);

struct loaded {
    struct dataset *dataset; /* NULL after an error */
    struct rdb_load_summary summary;
    struct error error;
};

/* Feeds `bytes` in pieces of `piece` bytes. Options that are 0 get defaults. */
struct loaded sample_load(struct slice bytes, size_t piece, struct rdb_load_options options);

bool same_data(const struct dataset *a, const struct dataset *b);

/* "value@deadline", or "name=value@deadline name:score ..." in the collection's order, or
 * "missing". Valid until the next call. */
const char *sample_describe(const struct dataset *dataset, unsigned db, const char *key);
