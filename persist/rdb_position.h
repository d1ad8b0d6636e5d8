/* The point in a replication stream at which a snapshot was taken. */
#pragma once

#include "persist/rdb_encoder.h"

enum {
    RDB_ID_LENGTH = 40
};

/* All zeroes is no position. */
struct rdb_position {
    char id[RDB_ID_LENGTH + 1];
    int64_t offset;
    unsigned stream_db;   /* the database that the stream has selected */
    bool lacks_stream_db; /* as in some files of Redis 4; no stream can resume from there */
};

static inline bool rdb_position_is_known(const struct rdb_position *position)
{
    return position->id[0] != '\0' && !position->lacks_stream_db;
}

void rdb_put_position(struct rdb_encoder *encoder, const struct rdb_position *position);

/* Takes in one of a file's properties. Those that are about something else are ignored. */
bool rdb_position_read(struct rdb_position *position, struct slice name, struct slice value,
                       struct error *error);
