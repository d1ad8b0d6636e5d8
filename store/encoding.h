/* When a collection outgrows its compact form: Redis's *-max-listpack-* directives. */
#pragma once

#include <stdint.h>

struct encoding_limits {
    int64_t hash_max_listpack_entries;
    int64_t hash_max_listpack_value;
    int64_t list_max_listpack_size; /* elements in a chunk, or -1 to -5 for 4 to 64 KiB */
    int64_t set_max_intset_entries;
    int64_t set_max_listpack_entries;
    int64_t set_max_listpack_value;
    int64_t zset_max_listpack_entries;
    int64_t zset_max_listpack_value;
    int64_t stream_node_max_entries; /* for these two, 0 means no limit */
    int64_t stream_node_max_bytes;
};

extern const struct encoding_limits default_encoding_limits;

/* Named after the Redis encodings whose limits they follow. The layouts are our own. */
enum encoding {
    ENCODING_LISTPACK,
    ENCODING_LISTPACK_WITH_DEADLINES,
    ENCODING_INTSET,
    ENCODING_HASHTABLE,
    ENCODING_SKIPLIST,
    ENCODING_QUICKLIST,
    ENCODING_STREAM,
};

/* As OBJECT ENCODING spells it. */
const char *encoding_name(enum encoding encoding);
