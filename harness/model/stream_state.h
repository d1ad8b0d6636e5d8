/* What a stream holds. */
#pragma once

#include <endian.h>

#include "harness/model/elements.h"

struct entry_id {
    uint64_t ms;
    uint64_t sequence;
};

enum {
    PACKED_ID_SIZE = 16
};

struct stream_entry {
    struct element element; /* the packed ID */
    size_t count;
    struct slice fields[]; /* each followed by its value */
};

/* An entry that a consumer was given and has not acknowledged. */
struct pending_entry {
    struct element element; /* the packed ID, and the consumer as its value */
    struct range deliveries;
    struct range delivered_ms;
};

struct consumer_group {
    struct element element; /* its name */
    struct entry_id last;
    const struct rope *pending;
    uint64_t
        owners_hash; /* of who has which entry, which unlike the rest a replica is sure to share */
};

struct stream_state {
    struct entry_id last;
    /* A trim with ~ takes out any number of the oldest entries, up to this many. */
    size_t doubtful;
    const struct rope *groups;
};

/* Bytes that sort as the IDs do. */
static inline struct slice entry_id_pack(struct entry_id id, char bytes[PACKED_ID_SIZE])
{
    uint64_t halves[] = {htobe64(id.ms), htobe64(id.sequence)};
    memcpy(bytes, halves, PACKED_ID_SIZE);
    return (struct slice){bytes, PACKED_ID_SIZE};
}

static inline struct entry_id entry_id_unpack(struct slice packed)
{
    uint64_t halves[2];
    memcpy(halves, packed.data, PACKED_ID_SIZE);
    return (struct entry_id){be64toh(halves[0]), be64toh(halves[1])};
}

static inline int entry_id_compare(struct entry_id a, struct entry_id b)
{
    return a.ms != b.ms ? COMPARE(a.ms, b.ms) : COMPARE(a.sequence, b.sequence);
}
