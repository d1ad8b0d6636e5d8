/* Writes the RDB format's numbers and strings to an output. */
#pragma once

#include <endian.h>

#include "persist/compress.h"
#include "persist/output.h"
#include "persist/rdb_format.h"

/* Set `output` and `compresses`, and zero the rest. */
struct rdb_encoder {
    struct output *output;
    bool compresses;
    bool is_for_old_redis; /* may be set: see struct listpack */
    struct compressor *compressor;
    struct buffer compressed;
};

void rdb_encoder_free(struct rdb_encoder *encoder);

static inline void rdb_put_byte(struct rdb_encoder *encoder, unsigned byte)
{
    buffer_append_byte(&encoder->output->pending, (char)byte);
}

/* Little-endian, `size` bytes wide, from 1 to 8. */
static inline void rdb_put_fixed(struct rdb_encoder *encoder, uint64_t number, size_t size)
{
    uint64_t little = htole64(number);
    buffer_append(&encoder->output->pending, (struct slice){(const char *)&little, size});
}

/* The stream can set a deadline before 1970, and -1 would read as none. */
static inline uint64_t rdb_stored_deadline(struct wall_time deadline)
{
    return (uint64_t)MAX(deadline.ms, 0);
}

void rdb_put_length(struct rdb_encoder *encoder, uint64_t length);
void rdb_put_string(struct rdb_encoder *encoder, struct slice string);
void rdb_put_score(struct rdb_encoder *encoder, double score);

void rdb_put_header(struct rdb_encoder *encoder, enum rdb_version version);
void rdb_put_property(struct rdb_encoder *encoder, const char *name, struct slice value);
void rdb_put_integer_property(struct rdb_encoder *encoder, const char *name, int64_t value);
/* The checksum of all that the output has been given. */
void rdb_put_checksum(struct rdb_encoder *encoder);
