/* Goes through what a snapshot is to hold of one database. */
#pragma once

#include "persist/rdb_entry.h"
#include "persist/rdb_save.h"

struct snapshot_walk {
    const struct rdb_save_options *options;
    struct wall_time horizon;
    struct table_walk keys;
    size_t items;
};

struct snapshot_walk snapshot_walk(const struct database *database,
                                   const struct rdb_save_options *options);
/* Bills the host when it ends. */
bool snapshot_walk_next(struct snapshot_walk *walk, struct visible_entry *visible);
