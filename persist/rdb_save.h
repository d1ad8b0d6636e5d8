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
    enum rdb_dialect dialect; /* whose version to write if hash fields have deadlines */
    /* Whether the counters of streams are worth version 10, which Redis 6.2 cannot load. Otherwise
     * they go where only Lapse looks. */
    bool shows_stream_counters;
    bool is_for_old_redis; /* 7.0 or earlier */
    bool compresses;
    bool omits_checksum;
    bool is_aof_base;
};

/* Changes nothing, so it can be a snapshot's write function. */
bool rdb_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error);
