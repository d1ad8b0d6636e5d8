/* Writes a stream in the layout of an RDB version. */
#pragma once

#include "persist/rdb_encoder.h"
#include "store/stream_value.h"

/* The oldest version that holds all that replicas share. */
enum rdb_version rdb_stream_version(const struct stream_value *stream);
enum rdb_type rdb_stream_type(enum rdb_version version);

void rdb_put_stream(struct rdb_encoder *encoder, const struct stream_value *stream,
                    enum rdb_version version);
/* Before its key: a property, which other servers ignore, with what that version leaves out. */
void rdb_put_stream_extras(struct rdb_encoder *encoder, const struct stream_value *stream,
                           enum rdb_version version);
