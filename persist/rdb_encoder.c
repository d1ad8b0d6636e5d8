#include "persist/rdb_encoder.h"

#include "base/alloc.h"
#include "base/number.h"

enum {
    MAX_INT32_DIGITS = 11,
    MIN_COMPRESSED_STRING = 21,
    MIN_SAVING = 4, /* what the longer prefix of a compressed string can cost */
};

void rdb_encoder_free(struct rdb_encoder *encoder)
{
    free(encoder->compressor);
    buffer_free(&encoder->compressed);
}

void rdb_put_length(struct rdb_encoder *encoder, uint64_t length)
{
    if (length < RDB_LENGTH_14_BITS) {
        rdb_put_byte(encoder, (unsigned)length);
    } else if (length < 1 << 14) {
        rdb_put_fixed(encoder, __builtin_bswap16((uint16_t)(RDB_LENGTH_14_BITS << 8 | length)), 2);
    } else if (length <= UINT32_MAX) {
        rdb_put_byte(encoder, RDB_LENGTH_32_BITS);
        rdb_put_fixed(encoder, __builtin_bswap32((uint32_t)length), 4);
    } else {
        rdb_put_byte(encoder, RDB_LENGTH_64_BITS);
        rdb_put_fixed(encoder, __builtin_bswap64(length), 8);
    }
}

static bool put_as_integer(struct rdb_encoder *encoder, struct slice string)
{
    int64_t number;
    if (!parse_int64(string, &number) || number != (int32_t)number) {
        return false;
    }
    unsigned width = number == (int8_t)number ? 0 : number == (int16_t)number ? 1 : 2;
    rdb_put_byte(encoder, RDB_STRING_INT8 + width);
    rdb_put_fixed(encoder, (uint64_t)number, (size_t)1 << width);
    return true;
}

static bool put_compressed(struct rdb_encoder *encoder, struct slice string)
{
    if (encoder->compressor == NULL) {
        encoder->compressor = NEW(struct compressor);
    }
    size_t room = string.length - MIN_SAVING;
    char *compressed = buffer_reserve(&encoder->compressed, room);
    size_t size = compress_lzf(encoder->compressor, string, compressed, room);
    if (size == 0) {
        return false;
    }
    rdb_put_byte(encoder, RDB_STRING_LZF);
    rdb_put_length(encoder, size);
    rdb_put_length(encoder, string.length);
    output_append(encoder->output, (struct slice){compressed, size});
    return true;
}

void rdb_put_string(struct rdb_encoder *encoder, struct slice string)
{
    if (string.length <= MAX_INT32_DIGITS && put_as_integer(encoder, string)) {
        output_flush_if_full(encoder->output);
        return;
    }
    if (encoder->compresses && string.length >= MIN_COMPRESSED_STRING &&
        put_compressed(encoder, string)) {
        return;
    }
    rdb_put_length(encoder, string.length);
    output_append(encoder->output, string);
}

void rdb_put_score(struct rdb_encoder *encoder, double score)
{
    uint64_t bits;
    memcpy(&bits, &score, sizeof bits);
    rdb_put_fixed(encoder, bits, sizeof bits);
}

void rdb_put_header(struct rdb_encoder *encoder, enum rdb_version version)
{
    buffer_printf(&encoder->output->pending,
                  version == RDB_VERSION_VALKEY ? "VALKEY%03d" : "REDIS%04d", (int)version);
}

void rdb_put_property(struct rdb_encoder *encoder, const char *name, struct slice value)
{
    rdb_put_byte(encoder, RDB_OPCODE_PROPERTY);
    rdb_put_string(encoder, slice_of(name));
    rdb_put_string(encoder, value);
}

void rdb_put_integer_property(struct rdb_encoder *encoder, const char *name, int64_t value)
{
    char text[NUMBER_TEXT_SIZE];
    rdb_put_property(encoder, name, format_int64(text, value));
}

void rdb_put_checksum(struct rdb_encoder *encoder)
{
    output_flush(encoder->output);
    rdb_put_fixed(encoder, encoder->output->checksum, RDB_CHECKSUM_SIZE);
}
