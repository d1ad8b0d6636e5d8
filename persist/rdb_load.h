/* Fills a new dataset from an RDB, as its bytes arrive. */
#pragma once

#include "base/log.h"
#include "persist/policy.h"
#include "persist/rdb_position.h"
#include "proto/parse.h"
#include "store/dataset.h"

struct rdb_load_options {
    struct host *host;     /* billed for the work; may be NULL */
    const struct log *log; /* told of unsupported data that is skipped; may be NULL */
    unsigned database_count;
    uint64_t hash_seed;
    const struct encoding_limits *limits; /* NULL for the defaults */
    /* The most bytes that the RDB can take, or 0 if that is not known. With it, one that is cut
     * short is PARSE_INVALID instead of PARSE_INCOMPLETE. */
    uint64_t size;
    bool skips_unsupported;

    /* Under a row that reaps or hides, what has expired by `now` is dropped. */
    const struct expiry_policy *policy;
    struct wall_time now;
    /* Told of what a row that reaps has dropped; may be NULL. `field` is NULL for a whole key. The
     * load may still fail afterwards. */
    void (*dropped)(void *context, unsigned db, struct slice key, const struct slice *field);
    void *context;
};

struct rdb_load_summary {
    struct rdb_position position;
    uint64_t keys_loaded;
    uint64_t keys_expired;
    uint64_t skipped; /* keys, function libraries and module data */
};

struct rdb_loader;

struct rdb_loader *rdb_loader_new(const struct rdb_load_options *options);
/* Frees the dataset too, unless it was taken. Accepts NULL. May run off the loop. */
void rdb_loader_free(struct rdb_loader *loader);

/* Consumes what it can, and nothing past the RDB's end. The work is in proportion to the bytes
 * given. Errors name the offset, the key and the cause. For unsupported data the code is ENOTSUP.
 */
enum parse_status rdb_loader_feed(struct rdb_loader *loader, struct buffer *input,
                                  struct error *error);

/* So far. */
const struct rdb_load_summary *rdb_loader_summary(const struct rdb_loader *loader);

/* After PARSE_DONE, gives the dataset to the caller. */
struct dataset *rdb_loader_take_dataset(struct rdb_loader *loader);
