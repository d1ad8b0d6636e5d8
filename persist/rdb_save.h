/* Writes a dataset as an RDB. */
#pragma once

#include "persist/policy.h"
#include "persist/rdb_position.h"
#include "store/dataset.h"

struct rdb_save_options {
    struct host *host; /* billed for the work; may be NULL */
    /* Normally snapshot_policy. Under a row that hides, what has expired by `now` is left out. */
    const struct expiry_policy *policy;
    struct wall_time now;
    struct replication_position position;
    /* Whose version to write if hash fields have deadlines. Otherwise it is 9, which all read. */
    enum rdb_dialect dialect;
    bool compresses;
    bool omits_checksum;
    bool is_aof_base;
};

/* Changes nothing, so it can be a snapshot's write function. */
bool rdb_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error);
