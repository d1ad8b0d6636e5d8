/* The numbers that make up the RDB format. docs/persistence.md lists who writes which. */
#pragma once

#include <isa-l/crc64.h>
#include <stdint.h>

#include "base/slice.h"

enum rdb_version {
    RDB_VERSION_FIRST_CHECKSUM = 5,
    RDB_VERSION_PORTABLE = 9,
    RDB_VERSION_STREAM_COUNTERS = 10,
    RDB_VERSION_FIELD_TTLS = 12,
    RDB_VERSION_NEWEST_REDIS = 14,
    RDB_VERSION_VALKEY = 80,
};

/* Past version 11 the two vendors give the same numbers different meanings. */
enum rdb_dialect {
    RDB_DIALECT_REDIS,
    RDB_DIALECT_VALKEY,
};

enum rdb_type {
    RDB_TYPE_STRING = 0,
    RDB_TYPE_LIST = 1,
    RDB_TYPE_SET = 2,
    RDB_TYPE_ZSET_TEXT_SCORES = 3,
    RDB_TYPE_HASH = 4,
    RDB_TYPE_ZSET = 5,
    RDB_TYPE_MODULE = 7,
    RDB_TYPE_HASH_ZIPMAP = 9,
    RDB_TYPE_LIST_ZIPLIST = 10,
    RDB_TYPE_SET_INTSET = 11,
    RDB_TYPE_ZSET_ZIPLIST = 12,
    RDB_TYPE_HASH_ZIPLIST = 13,
    RDB_TYPE_LIST_OF_ZIPLISTS = 14,
    RDB_TYPE_STREAM_1 = 15,
    RDB_TYPE_HASH_LISTPACK = 16,
    RDB_TYPE_ZSET_LISTPACK = 17,
    RDB_TYPE_LIST_OF_LISTPACKS = 18,
    RDB_TYPE_STREAM_2 = 19,
    RDB_TYPE_SET_LISTPACK = 20,
    RDB_TYPE_STREAM_3 = 21,
    RDB_TYPE_VALKEY_HASH_TTLS = 22,
    RDB_TYPE_HASH_TTLS_DRAFT = 22,
    RDB_TYPE_HASH_LISTPACK_TTLS_DRAFT = 23,
    RDB_TYPE_HASH_TTLS = 24,
    RDB_TYPE_HASH_LISTPACK_TTLS = 25,
    RDB_TYPE_STREAM_4 = 26,
    RDB_TYPE_STREAM_5 = 27,
    RDB_TYPE_ARRAY = 28,
};

enum rdb_opcode {
    RDB_OPCODE_KEY_METADATA = 0xf3,
    RDB_OPCODE_VALKEY_SLOT_IMPORT = 0xf3,
    RDB_OPCODE_SLOT_SIZES = 0xf4,
    RDB_OPCODE_FUNCTION = 0xf5,
    RDB_OPCODE_MODULE_DATA = 0xf7,
    RDB_OPCODE_IDLE = 0xf8,
    RDB_OPCODE_FREQUENCY = 0xf9,
    RDB_OPCODE_PROPERTY = 0xfa,
    RDB_OPCODE_DATABASE_SIZE = 0xfb,
    RDB_OPCODE_DEADLINE_MS = 0xfc,
    RDB_OPCODE_DEADLINE_SECONDS = 0xfd,
    RDB_OPCODE_DATABASE = 0xfe,
    RDB_OPCODE_END = 0xff,
};

/* The first byte of a length. From RDB_STRING_INT8 on, it opens an encoded string instead. */
enum rdb_prefix {
    RDB_LENGTH_14_BITS = 0x40,
    RDB_LENGTH_32_BITS = 0x80,
    RDB_LENGTH_64_BITS = 0x81,
    RDB_STRING_INT8 = 0xc0,
    RDB_STRING_INT16 = 0xc1,
    RDB_STRING_INT32 = 0xc2,
    RDB_STRING_LZF = 0xc3,
};

/* The flags of an entry in a node of a stream. */
enum {
    RDB_ENTRY_IS_DELETED = 1,
    RDB_ENTRY_SHARES_NAMES = 2,
};

/* Lapse's own properties, which belong to the key that follows them. */
#define RDB_LOCAL_KEY "lapse-local"
#define RDB_STREAM_EXTRAS "lapse-stream"

enum {
    RDB_HEADER_SIZE = 9,
    RDB_CHECKSUM_SIZE = 8,
    RDB_PAYLOAD_VERSION_SIZE = 2,
};

/* Where a deadline is stored as a signed number, this stands for none. */
#define RDB_NO_DEADLINE INT64_C(-1)

static inline enum rdb_dialect rdb_dialect_of(unsigned version)
{
    return version == RDB_VERSION_VALKEY ? RDB_DIALECT_VALKEY : RDB_DIALECT_REDIS;
}

/* Continues a checksum that started from 0. ISA-L inverts it before and after; Redis does not. */
static inline uint64_t rdb_checksum(uint64_t so_far, struct slice bytes)
{
    return ~crc64_jones_refl(~so_far, (const unsigned char *)bytes.data, bytes.length);
}
