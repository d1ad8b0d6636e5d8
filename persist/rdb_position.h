/* The point in a replication stream at which a snapshot was taken, as a file's properties. */
#pragma once

#include "persist/rdb_encoder.h"
#include "proto/position.h"

/* What a file has said so far. All zeroes is nothing. */
struct rdb_position {
    struct replication_position at;
    bool lacks_db; /* as in some files of Redis 4; no stream can resume from there */
};

static inline bool rdb_position_is_known(const struct rdb_position *position)
{
    return position->at.id.text[0] != '\0' && !position->lacks_db;
}

/* Writes nothing for a position with no ID. */
void rdb_put_position(struct rdb_encoder *encoder, const struct replication_position *position);

/* Takes in one of a file's properties. Those that are about something else are ignored. */
bool rdb_position_read(struct rdb_position *position, struct slice name, struct slice value,
                       struct error *error);
